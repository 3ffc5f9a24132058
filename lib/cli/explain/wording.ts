/** The form in which errors are compared: whatever their case, quoting and line breaks. */
export function wordsOf(text: string): string {
  const words = text
    .replace(/\\+(u00[\da-f]{2}|[nrt])/g, ' ')
    .toLowerCase()
    .match(/[a-z\d]+/g);
  // The space keeps `operationInProgress` from matching within `AnotherOperationInProgress`.
  return words?.map((word) => ` ${word}`).join('') ?? '';
}

/** Errors that many causes give. They point to a rule only on a resource of its own types. */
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

export function isVague(words: string): boolean {
  return VAGUE.has(words);
}

const OTHER_CAUSES =
  /quota|already ?exists|\bAuthorizationFailed|RequestDisallowedByPolicy|ExpiredToken|TokenExpired|no identity-based policy|explicit deny/i;

/** Whether an error goes on to give a reason that no order cures. */
export function namesAnotherCause(message: string): boolean {
  return OTHER_CAUSES.test(message.replace(/\s+/g, ' '));
}
