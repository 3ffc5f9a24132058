// The one place where the text of an error is compared with what rules know. The fallbacks' runner
// bundles this file, so it imports nothing.

/** The texts that a rule gives for its errors. */
export interface ErrorTexts {
  readonly error?: string;
  readonly otherErrors?: readonly string[];
  readonly retryOn?: readonly string[];
}

export interface KnownError {
  readonly text: string;
  /** The text as `wordsOf` gives it. */
  readonly words: string;
  /** Many causes give it, so it points to a rule only on a resource of the rule's own types. */
  readonly isVague: boolean;
}

let last = { message: '', words: '' };

export class ErrorMatcher {
  readonly known: readonly KnownError[];
  /** The texts of the errors that pass with time. */
  readonly transient: readonly string[];

  constructor({ error, otherErrors = [], retryOn = [] }: ErrorTexts) {
    this.transient = retryOn;
    this.known = [error ?? [], otherErrors, retryOn].flat().map((text) => {
      const words = wordsOf(text);
      return { text, words, isVague: VAGUE.has(words) };
    });
  }

  /** The known errors that a message holds, however a log has quoted or wrapped it. */
  foundIn(message: string): KnownError[] {
    // One message, which may be long, is put to every rule in a row.
    if (last.message !== message) last = { message, words: wordsOf(message) };
    return this.known.filter(({ words }) => words !== '' && last.words.includes(words));
  }

  /** The transient text that a message holds. A change is sent again on this, so punctuation counts. */
  transientIn(message: string): string | undefined {
    const plain = flattened(message);
    return this.transient.find((text) => plain.includes(flattened(text)));
  }
}

function flattened(text: string): string {
  return text.replace(/\s+/g, ' ').toLowerCase();
}

/** A text without its letter case, quoting and line breaks. */
export function wordsOf(text: string): string {
  const words = text
    .replace(/\\+(u00[\da-f]{2}|[nrt])/g, ' ')
    .toLowerCase()
    .match(/[\p{L}\d]+/gu);
  // The space keeps `operationInProgress` from matching within `AnotherOperationInProgress`.
  return words?.map((word) => ` ${word}`).join('') ?? '';
}

/** Whether the provider gave up waiting. It then quotes the last error that it saw, and its work may go on. */
export function outcomeIsUnknown(message: string): boolean {
  return /context deadline exceeded|context cancell?ed|timeout while waiting/.test(
    flattened(message),
  );
}

/** A busy resource and a broken one are refused with the same code, and only the first recovers. */
export function isInFailedState(message: string): boolean {
  return /\b(is|are) in (an? |the )?["']?failed["']? (provisioning )?state/.test(
    flattened(message),
  );
}

const VAGUE = new Set(
  [
    '403 Forbidden',
    '404 Not Found',
    '409 Conflict',
    'AccessDenied',
    'ConflictError',
    'context deadline exceeded',
    'CreateVMSSAgentPoolFailed',
    'Error 403',
    'error response cannot be parsed',
    'Error 409',
    'Forbidden',
    'InternalServerError',
    'LinkedAuthorizationFailed',
    'Operation expired',
    'OperationNotAllowed',
    'polling after Delete: context deadline exceeded',
    'PreconditionFailed',
    'ReconcileVMSSAgentPoolFailed',
    'ResourceInUseException',
    'RetryableError',
    'Status=403',
    'StatusCode=403',
    'timeout while waiting for state to become',
    'unexpected status 403',
  ].map(wordsOf),
);
