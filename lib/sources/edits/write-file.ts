import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { onFile } from '../file-errors';

/** Replaces a file whole or not at all. It keeps its permissions, and a link stays a link. */
export function writeFile(path: string, data: Buffer, modeIfNew?: number): void {
  onFile('write', path, () => {
    const existing = fs.statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) {
      // A pipe or a device must be written to, not replaced.
      fs.writeFileSync(path, data);
    } else if (!existing) {
      replace(path, data, modeIfNew);
    } else if (existing.size !== data.length || !fs.readFileSync(path).equals(data)) {
      fs.accessSync(path, fs.constants.W_OK);
      replace(fs.realpathSync(path), data, existing.mode);
    }
  });
}

function replace(path: string, data: Buffer, mode?: number): void {
  const temporary = join(dirname(path), `.safe-order-${randomUUID()}.tmp`);
  const descriptor = fs.openSync(temporary, 'wx', mode);
  try {
    try {
      // The umask may have taken bits away.
      if (mode !== undefined) fs.fchmodSync(descriptor, mode);
      fs.writeFileSync(descriptor, data);
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
    fs.renameSync(temporary, path);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}
