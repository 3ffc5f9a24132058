export const MEBIBYTE = 2 ** 20;

/** A plan takes a few kilobytes for each resource. */
export const MAX_FILE_BYTES = 256 * MEBIBYTE;

/** Lower, since a configuration's syntax tree takes many times the memory of its text. */
export const MAX_CONFIGURATION_LENGTH = 64 * MEBIBYTE;

/** Real files nest about twenty deep. The limit keeps recursion over them safe. */
export const MAX_NESTING = 256;
