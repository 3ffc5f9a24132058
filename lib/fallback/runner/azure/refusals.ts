import { ErrorMatcher } from '../../../hazards/errors';
import { Permanent, Transient } from '../errors';
import { isObject } from '../inputs';
import { isTransientStatus, type Reply } from './http';

/** An error as Azure sent it, reduced to what can be relied on. */
export interface AzureError {
  readonly code?: string;
  readonly message?: string;
  readonly details: readonly AzureError[];
}

/** Resource Manager's final no, to a request or, without a status, in an operation's result. */
export class Refusal extends Permanent {
  constructor(
    message: string,
    readonly status?: number,
    readonly code?: string,
  ) {
    super(message, remedyFor(status, code));
  }
}

/** Someone else's operation is in the way. */
export class Conflict extends Transient {}

// Codes such as OperationNotAllowed also cover lasting refusals, so the wording has to decide.
// Every task is safe to repeat, so this list is wider than the rules' for a provider's changes.
const CONFLICTS = new ErrorMatcher({
  retryOn: [
    ...['in progress', 'in-progress', 'InProgress'],
    ...['another operation', 'conflicting operation', 'parallel operation'],
    'ConcurrentUpdate',
    'ConflictError',
    'EtagMismatch',
    'PreconditionFailed',
    'ServiceIsInMaintenance',
  ],
});
const SERVER_FAULT =
  /^(Internal(Server|Operation)?Error|Service(Unavailable|Busy)|ServerBusy|ServerTimeout|GatewayTimeout|RetryableError\w*|TooManyRequests)$/i;

/** What an unsuccessful reply means. */
export function failureOfReply(reply: Reply): Transient | Refusal {
  const { status, retryAfterMs } = reply;
  const error = errorIn(reply);
  const text = `Azure answered ${status} ${describe(error)}`;
  if (isTransientStatus(status)) return new Transient(text, retryAfterMs);
  if (status === 412) return new Conflict(text, retryAfterMs);
  const passing = [400, 409].includes(status) && passingCause(error, text, retryAfterMs);
  return passing || new Refusal(text, status, error.code);
}

/** What an operation that was accepted and then ended as `Failed` or `Canceled` means. */
export function failureOfOperation(state: string, reply: Reply): Transient | Refusal {
  const error = errorIn(reply);
  const text = `The operation ended as ${state}: ${describe(error)}`;
  return passingCause(error, text) ?? new Refusal(text, undefined, error.code);
}

/** A proxy's 404 has no code, and an identity from another tenant sees no subscription. */
export function provesAbsence(error: unknown): boolean {
  if (!(error instanceof Refusal) || error.status !== 404) return false;
  return error.code !== undefined && error.code !== 'SubscriptionNotFound';
}

/** Most services wrap the error; AKS sometimes does not. */
export function errorIn({ json }: Reply): AzureError {
  return toError(json && 'error' in json ? (json.error ?? json) : json);
}

/** An error means the same in a reply and in an operation's result. */
function passingCause(error: AzureError, text: string, retryAfterMs = 0): Transient | undefined {
  if (CONFLICTS.transientIn(text)) return new Conflict(text, retryAfterMs);
  return isServerFault(error) ? new Transient(text, retryAfterMs) : undefined;
}

function isServerFault({ code = '', details }: AzureError): boolean {
  return SERVER_FAULT.test(code) || (details.length > 0 && details.every(isServerFault));
}

/** Services send null, a bare string or capitalized keys where the specification has none. */
function toError(value: unknown): AzureError {
  if (!isObject(value)) return { message: textOf(value), details: [] };
  const fields = new Map(
    Object.entries(value).map(([name, field]: [string, unknown]) => [name.toLowerCase(), field]),
  );
  return {
    code: textOf(fields.get('code')),
    message: textOf(fields.get('message')),
    details: [fields.get('details')].flat().filter(Boolean).map(toError),
  };
}

function textOf(value: unknown): string | undefined {
  if (typeof value === 'string') return value || undefined;
  return value === undefined || value === null ? undefined : JSON.stringify(value);
}

function describe({ code, message, details }: AzureError): string {
  const summary = [code, message].filter(Boolean).join(': ') || '(no explanation)';
  return [summary, ...details.map((cause) => `(${describe(cause)})`)].join(' ');
}

function remedyFor(status?: number, code?: string): string {
  if (code === 'ScopeLocked') return 'Remove the management lock, then run Terraform again.';
  if (code === 'LinkedAuthorizationFailed') {
    return 'The write repeats every link that the resource has. Grant the identity in the ARM_* variables the action that Azure names on the linked scope, then run Terraform again.';
  }
  switch (status) {
    case 401:
      return 'Check that the ARM_* variables name the tenant and cloud of this subscription, then run Terraform again.';
    case 403:
      return 'Grant the identity in the ARM_* variables the action that Azure names, then run Terraform again.';
    case 404:
      return 'Check that the resource exists and that its ID is right, then run Terraform again.';
    default:
      return "Fix the cause that Azure names (the resource's activity log has more), then run Terraform again.";
  }
}
