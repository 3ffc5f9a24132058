import { randomBytes } from 'node:crypto';
import { mkdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { codeOf } from '../sources/file-errors';
import { InputError } from '../terraform/input-error';
import type { Environment } from './engine/invocation';

export const RUN_FOLDER_PREFIX = 'safe-order-gate-';
const VARIABLE = 'SAFE_ORDER_RUN_DIR';
/** A socket's path has at most 103 bytes on macOS, of which a provider adds 17. */
const MAX_BYTES = 86;

/** Not under `TMPDIR`, which differs between jobs that must find each other. */
export function runFoldersHome(env: Environment): string {
  return resolve(env[VARIABLE] || '/tmp');
}

export function newRunFolder(env: Environment): string {
  return join(runFoldersHome(env), `${RUN_FOLDER_PREFIX}${randomBytes(6).toString('hex')}`);
}

/** Whoever can open a socket in it can drive a provider with the user's credentials. */
export function makePrivate(folder: string): void {
  const refuse = (problem: string) => refusal(folder, problem);
  if (Buffer.byteLength(folder) > MAX_BYTES) throw refuse('the path is too long');
  try {
    mkdirSync(folder, { mode: 0o700 });
  } catch (error) {
    throw explainFullDisk(error, folder) ?? refuse(`making it failed with ${codeOf(error) ?? ''}`);
  }
  const { mode, uid } = statSync(folder);
  if ((mode & 0o077) !== 0 || uid !== process.getuid?.()) throw refuse('others could open it');
}

/** Returns nothing for an error of another kind. */
export function explainFullDisk(error: unknown, folder: string): InputError | undefined {
  const isFull = /^(ENOSPC|EDQUOT)$/.test(codeOf(error) ?? '');
  return isFull ? refusal(folder, 'the disk is full') : undefined;
}

function refusal(folder: string, problem: string): InputError {
  return new InputError(
    `Cannot keep sockets in ${folder}: ${problem}. Set ${VARIABLE} to a folder with a short path on a local disk.`,
  );
}
