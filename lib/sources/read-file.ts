import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { decode } from 'whatwg-encoding';
import { InputError } from '../terraform/input-error';
import { SourceFile } from '../terraform/syntax/source-file';
import { codeOf, onFile } from './file-errors';
import { type Limit, PLAN_LIMIT, refuseSize } from './limits';
import { explainBinary } from './mistakes';

/** The path that stands for standard input or output. */
export const STANDARD_STREAM = '-';

const PAUSE_MILLISECONDS = 20;

/** Reads UTF-8, or whatever a byte-order mark names. */
export function readFile(path: string, limit: Limit = PLAN_LIMIT): SourceFile {
  const file = decodeFile(path, limit);
  if (file.text.includes('\0')) throw new InputError(explainBinary(file.path, file.text));
  return file;
}

/** The same, without asking whether the result is text. */
export function decodeFile(path: string, limit: Limit): SourceFile {
  const name = path === STANDARD_STREAM ? 'stdin' : path;
  const bytes = onFile('read', name, () => {
    if (path === STANDARD_STREAM) return readAll(0, name, limit);
    const descriptor = openSync(path, 'r');
    try {
      return readAll(descriptor, name, limit);
    } finally {
      closeSync(descriptor);
    }
  });
  return new SourceFile(name, decode(bytes, 'UTF-8'));
}

function readAll(descriptor: number, name: string, limit: Limit): Buffer {
  const stats = fstatSync(descriptor);
  refuseSize(name, stats.size, limit);
  return stats.isFile() ? readFileSync(descriptor) : readPipe(descriptor, name, limit);
}

/** Reads in pieces, because a pipe does not tell its size. */
function readPipe(descriptor: number, name: string, limit: Limit): Buffer {
  const scratch = Buffer.allocUnsafe(2 ** 20);
  const pieces: Buffer[] = [];
  for (let size = 0; ;) {
    const length = readWhenReady(descriptor, scratch);
    if (length === 0) return Buffer.concat(pieces);
    refuseSize(name, (size += length), limit);
    pieces.push(Buffer.from(scratch.subarray(0, length)));
  }
}

function readWhenReady(descriptor: number, into: Buffer): number {
  for (;;) {
    try {
      return readSync(descriptor, into);
    } catch (error) {
      // Windows ends a pipe with an error, and a non-blocking pipe gives one while it is empty.
      if (codeOf(error) === 'EOF') return 0;
      if (codeOf(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MILLISECONDS);
    }
  }
}
