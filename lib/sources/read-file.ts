import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { codeOf, onFile } from './file-errors';
import { InputError } from '../terraform/input-error';
import { decode } from './encodings';
import { MAX_FILE_BYTES, MEBIBYTE } from './limits';
import { explainBinary } from './mistakes';
import { SourceFile } from '../terraform/syntax/source-file';

/** The path that stands for standard input or output. */
export const STANDARD_STREAM = '-';

const PAUSE_MILLISECONDS = 20;

export function readFile(path: string): SourceFile {
  const name = path === STANDARD_STREAM ? 'stdin' : path;
  const bytes = onFile('read', name, () => {
    if (path === STANDARD_STREAM) return readAll(0, name);
    const descriptor = openSync(path, 'r');
    try {
      return readAll(descriptor, name);
    } finally {
      closeSync(descriptor);
    }
  });
  const decoded = decode(bytes);
  if (!decoded) throw new InputError(explainBinary(name, bytes));
  return new SourceFile(name, decoded.text, decoded.encoding);
}

/** Reads in pieces, because a pipe does not tell its size. */
function readAll(descriptor: number, name: string): Buffer {
  const statedSize = fstatSync(descriptor).size;
  const scratch = Buffer.allocUnsafe(MEBIBYTE);
  const pieces: Buffer[] = [];
  for (let size = 0; Math.max(size, statedSize) <= MAX_FILE_BYTES;) {
    const length = readWhenReady(descriptor, scratch);
    if (length === 0) return Buffer.concat(pieces);
    pieces.push(Buffer.from(scratch.subarray(0, length)));
    size += length;
  }
  throw new InputError(
    `${name} is larger than the limit of ${MAX_FILE_BYTES / MEBIBYTE} MiB. ` +
      'Check the estate in parts, with `terraform plan -target=MODULE` or one stack at a time.',
  );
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
