import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { onFile } from '../file-errors';

/** Replaces a file whole or not at all. It keeps its owner and its permissions, and a link stays a link. */
export function writeFile(path: string, data: Buffer, modeIfNew?: number): void {
  writeFiles(new Map([[path, data]]), modeIfNew);
}

/** Replaces all the files or none. */
export function writeFiles(files: ReadonlyMap<string, Buffer>, modeIfNew?: number): void {
  const temporaries: string[] = [];
  /** Does all that can be done without touching the file, and returns the step that replaces it. */
  const stage = (path: string, data: Buffer, old?: fs.Stats) => {
    const temporary = join(dirname(path), `.safe-order-${randomUUID()}.tmp`);
    const mode = old?.mode ?? modeIfNew;
    temporaries.push(temporary);
    fs.writeFileSync(temporary, data, { flag: 'wx', mode, flush: true });
    // Only root can give a file away. Anybody else keeps the owner by writing in place.
    if (old && !giveTo(old, temporary))
      return () => {
        fs.writeFileSync(path, data, { flush: true });
      };
    // The umask may have taken bits away.
    if (mode !== undefined) fs.chmodSync(temporary, mode);
    return () => {
      fs.renameSync(temporary, path);
    };
  };

  const prepare = (path: string, data: Buffer): Swap[] => {
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    if (!existing) return [{ path, replace: stage(path, data) }];
    if (!existing.isFile()) {
      // A pipe or a device must be written to, not replaced.
      fs.writeFileSync(path, data);
      return [];
    }
    const old = fs.readFileSync(path);
    if (old.equals(data)) return [];
    fs.accessSync(path, fs.constants.W_OK);
    const real = fs.realpathSync(path);
    const restore = files.size > 1 ? stage(real, old, existing) : undefined;
    return [{ path: real, replace: stage(real, data, existing), restore }];
  };

  try {
    swapAll([...files].flatMap(([path, data]) => onFile('write', path, () => prepare(path, data))));
  } finally {
    for (const temporary of temporaries) if (fs.existsSync(temporary)) fs.rmSync(temporary);
  }
}

interface Swap {
  readonly path: string;
  readonly replace: () => void;
  readonly restore?: () => void;
}

function swapAll(swaps: readonly Swap[]): void {
  for (const [index, { path, replace }] of swaps.entries()) {
    try {
      onFile('write', path, replace);
    } catch (error) {
      for (const { restore } of swaps.slice(0, index)) restore?.();
      throw error;
    }
  }
}

/** Returns whether the file now has that owner and group. */
function giveTo({ uid, gid }: fs.Stats, path: string): boolean {
  try {
    fs.chownSync(path, uid, gid);
    return true;
  } catch {
    return false;
  }
}
