import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { InputError } from '../../terraform/input-error';
import type { FileSyntax } from '../../terraform/syntax/tree';
import { onFile } from '../file-errors';

const BYTE_ORDER_MARK = '\uFEFF';

/** What a file holds and what it is to hold, to the byte. */
export interface Versions {
  readonly before: Buffer;
  readonly after: Buffer;
}

/** Terraform reads only UTF-8, and a byte-order mark only in native syntax, where it is kept. */
export function versionsOf(file: FileSyntax, text: string): Versions {
  const {
    source: { path },
    language,
  } = file;
  const before = bytesOf(file);
  if (isDamagedByEdits(file)) {
    throw new InputError(
      `${path} is not UTF-8, and an edit would damage its other characters. Save it as UTF-8.`,
    );
  }
  const keepsMark = language === 'hcl' && before.toString('utf8', 0, 3) === BYTE_ORDER_MARK;
  return { before, after: Buffer.from(keepsMark ? BYTE_ORDER_MARK + text : text) };
}

/** It has bytes that could not be decoded, and would be lost. */
export function isDamagedByEdits(file: FileSyntax): boolean {
  return file.source.text.includes('\uFFFD') && !isUtf8(bytesOf(file));
}

function bytesOf({ source: { path, text } }: FileSyntax): Buffer {
  const isStored = existsSync(path) && statSync(path).isFile();
  return isStored ? onFile('read', path, () => readFileSync(path)) : Buffer.from(text);
}
