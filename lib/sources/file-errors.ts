import { InputError } from '../terraform/input-error';

const SYSTEM_ERRORS: Readonly<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'part of the path is not a folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the file system is read-only',
  ENOSPC: 'the disk is full',
};

export function codeOf(error: unknown): string | undefined {
  const code = typeof error === 'object' && error !== null && 'code' in error && error.code;
  return typeof code === 'string' ? code : undefined;
}

/** Runs a file operation, and words its failure for people. */
export function onFile<T>(verb: 'read' | 'write', path: string, operation: () => T): T {
  try {
    return operation();
  } catch (cause) {
    const code = codeOf(cause);
    if (code === undefined) throw cause;
    throw new InputError(`Cannot ${verb} ${path}: ${SYSTEM_ERRORS[code] ?? code}.`, { cause });
  }
}
