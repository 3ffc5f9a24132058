import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { onFile } from '../../sources/file-errors';

/** Replaces a file whole or not at all. It keeps its permissions, and a link stays a link. */
export function writeFile(path: string, data: Buffer, modeIfNew?: number): void {
  writeFiles(new Map([[path, data]]), modeIfNew);
}

/** Replaces all the files or none. */
export function writeFiles(files: ReadonlyMap<string, Buffer>, modeIfNew?: number): void {
  const temporaries: string[] = [];
  const stage = (beside: string, data: Buffer, mode?: number) => {
    const temporary = join(dirname(beside), `.safe-order-${randomUUID()}.tmp`);
    temporaries.push(temporary);
    fs.writeFileSync(temporary, data, { flag: 'wx', mode, flush: true });
    // The umask may have taken bits away.
    if (mode !== undefined) fs.chmodSync(temporary, mode);
    return temporary;
  };

  const prepare = (path: string, data: Buffer): Swap[] => {
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    if (!existing) return [{ path, next: stage(path, data, modeIfNew) }];
    if (!existing.isFile()) {
      // A pipe or a device must be written to, not replaced.
      fs.writeFileSync(path, data);
      return [];
    }
    const old = fs.readFileSync(path);
    if (old.equals(data)) return [];
    fs.accessSync(path, fs.constants.W_OK);
    const real = fs.realpathSync(path);
    const previous = files.size > 1 ? stage(real, old, existing.mode) : undefined;
    return [{ path: real, next: stage(real, data, existing.mode), previous }];
  };

  try {
    swapAll([...files].flatMap(([path, data]) => onFile('write', path, () => prepare(path, data))));
  } finally {
    for (const temporary of temporaries) if (fs.existsSync(temporary)) fs.rmSync(temporary);
  }
}

/** A file, with its new and its old content written out beside it. */
interface Swap {
  readonly path: string;
  readonly next: string;
  readonly previous?: string;
}

function swapAll(swaps: readonly Swap[]): void {
  for (const [index, { path, next }] of swaps.entries()) {
    try {
      onFile('write', path, () => {
        fs.renameSync(next, path);
      });
    } catch (error) {
      for (const done of swaps.slice(0, index))
        if (done.previous) fs.renameSync(done.previous, done.path);
      throw error;
    }
  }
}
