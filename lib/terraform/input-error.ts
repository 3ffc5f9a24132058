/** The input cannot be used as it is. The message names the cause and the remedy; exit code 2. */
export class InputError extends Error {}
