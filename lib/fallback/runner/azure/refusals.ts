import { Permanent, Transient } from '../errors';
import { isTransientStatus, type Reply } from './http';

export interface AzureError {
  readonly code?: string;
  readonly message?: string;
  readonly details?: readonly AzureError[] | null;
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
const CONFLICT =
  /in[ -]?progress|EtagMismatch|PreconditionFailed|ServiceIsInMaintenance|another operation|conflicting operation/i;
const SERVER_FAULT =
  /^(Internal(Server|Operation)?Error|Service(Unavailable|Busy)|ServerTimeout|GatewayTimeout|RetryableError|TooManyRequests)$/i;

/** What an unsuccessful reply means. */
export function failureOfReply(reply: Reply): Transient | Refusal {
  const { status, retryAfterMs } = reply;
  const error = errorIn(reply);
  const text = `Azure answered ${status} ${describe(error)}`;
  if (isTransientStatus(status)) return new Transient(text, retryAfterMs);
  if (status === 412 || ((status === 400 || status === 409) && CONFLICT.test(text))) {
    return new Conflict(text, retryAfterMs);
  }
  return new Refusal(text, status, error.code);
}

/** What an operation that was accepted and then ended as `Failed` or `Canceled` means. */
export function failureOfOperation(state: string, reply: Reply): Transient | Refusal {
  const error = errorIn(reply);
  const text = `The operation ended as ${state}: ${describe(error)}`;
  if (CONFLICT.test(text)) return new Conflict(text);
  if (SERVER_FAULT.test(error.code ?? '')) return new Transient(text);
  return new Refusal(text, undefined, error.code);
}

/** Most services wrap the error; AKS sometimes does not. */
export function errorIn(reply: Reply): AzureError {
  const body: AzureError & { error?: AzureError | null } = reply.json ?? {};
  return body.error ?? body;
}

function describe({ code, message, details }: AzureError): string {
  const summary = [code, message].filter(Boolean).join(': ') || '(no explanation)';
  const causes: readonly AzureError[] = Array.isArray(details) ? details : [];
  return [summary, ...causes.map((cause) => `(${describe(cause)})`)].join(' ');
}

function remedyFor(status?: number, code?: string): string {
  if (code === 'ScopeLocked') return 'Remove the management lock, then run Terraform again.';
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
