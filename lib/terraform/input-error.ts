/** The input cannot be used as it is. The message names the cause and the remedy; exit code 2. */
export class InputError extends Error {}

/** Returns nothing where the input is refused. Any other error is a bug, and goes on. */
export function unlessRefused<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
