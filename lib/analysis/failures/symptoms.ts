// What an error says of itself, in words that services of every kind use.
import { isInFailedState } from '../../hazards/errors';

/** Causes that neither order nor time cures, whatever status code comes with them. */
const LASTING =
  /quota|RequestDisallowedByPolicy|explicit deny|ForbiddenBy(Firewall|Connection)|\bAuthorizationFailure\b|ExpiredToken|token\W*(is |has )?expired|invalid (credentials|client secret)|Error acquiring the state lock|^Error: (Unsupported|Missing required|Invalid (value|reference|index|function|for_each|count)|Reference to undeclared)/i;
const DUPLICATE = /already ?(exists?|taken|in use|assigned|associated)|duplicate|must be unique/i;

/** The first that fits counts, so the more particular come first. */
const SYMPTOMS = [
  ['lasting', LASTING],
  [
    'in-use',
    /(?<!not )\bin[ -]use|InUse|still (using|used|attached|has|contains|referenced|associated)|being used|is used by|Dependency ?Violation|dependent (object|resource)s?\b(?! is in progress)|depends? on it|(is )?not ?empty|ScopeLocked|has (dependencies|active|attached)|must (first )?(be )?(detach|remove|delete)\w* .{0,40}first/i,
  ],
  [
    'conflict',
    /in[ -]?progress|\bbusy|Busy|concurrent|simultaneous|another (operation|request|process|update|transaction|change)|other operation|dead ?lock|(can't|cannot|could not|unable to|failed to) (acquire |obtain |get )?(the |a )?lock|\bis (already |currently )?locked|lock (is held|timeout|wait)|has been modified|was modified|being (modified|updated)|etag|version (mismatch|conflict)|check-and-set|serializ\w+ (failure|access)|inconsistent result|pending (operation|task|change)|not (in )?(an? )?(\w+ ){0,2}state\b/i,
  ],
  ['duplicate', DUPLICATE],
  [
    'throttled',
    /too ?many ?requests|\b429\b|throttl|rate ?limit|rate exceeded|RequestLimitExceeded/i,
  ],
  ['lasting', /limit ?exceeded/i],
  [
    'missing',
    /not ?found|(does ?not|doesn't) (exist|have)|no ?such|\b404\b|(could not|cannot|unable to) (find|be found|locate|resolve)|requires an? |(is )?not (yet )?(ready|available|enabled|active|registered|onboarded|provisioned)|no (\w+ )?(endpoints?|matches|machine|route)s? (available|for|to)|connection refused|must (exist|be created)|unknown (role|user|database|policy)|no handler for route/i,
  ],
  [
    'denied',
    /\b40[13]\b|forbidden|denied|(not |un)authori[sz]ed|AuthorizationFailed|insufficient (\w+ )?(permission|privilege)|(cannot|unable to|not able to) (be )?assume|(does not have|lacks|missing) (the )?(\w+ )?(permission|access)/i,
  ],
  ['timeout', /deadline exceeded|time(d)? ?out (while|waiting|after)|timed out|Operation expired/i],
  ['conflict', /conflict|\b(409|412|423)\b|(try|retry)( \w+){0,2} (again|later)|please retry/i],
  ['server-error', /Internal ?(Server ?)?(Error|Failure)|\b50[023]\b|Service ?Unavailable/i],
  [
    'lasting',
    /invalid|not (valid|supported|allowed)|unsupported|must |malformed|validation|syntax/i,
  ],
] as const;

export type Symptom = (typeof SYMPTOMS)[number][0];

export interface Sign {
  readonly symptom: Symptom;
  /** Where the text says so. */
  readonly at: number;
}

const onOneLine = (text: string) => text.replace(/\s+/g, ' ');

/** @param text is an error on one line. */
export function signIn(text: string): Sign | undefined {
  for (const [symptom, pattern] of SYMPTOMS) {
    const at = text.search(pattern);
    if (at >= 0) return { symptom, at };
  }
  return undefined;
}

export function symptomOf(error: string): Symptom | undefined {
  return signIn(onOneLine(error))?.symptom;
}

/** Whether the error surely lasts. The symptom `lasting` also takes in those that only seem to. */
export function isLasting(error: string): boolean {
  return LASTING.test(onOneLine(error)) || isInFailedState(error);
}

/** Whether an error explains its own status code, so that a bare 403 or 409 in it points to no race. */
export function namesAnotherCause(error: string): boolean {
  const text = onOneLine(error);
  return [LASTING, DUPLICATE, /\bAuthorizationFailed|no identity-based policy/i].some((cause) =>
    cause.test(text),
  );
}

/** Whether the service has refused for lack of a permission, whatever else the error says. */
export function isDenial(error: string): boolean {
  return symptomOf(error) === 'denied' || /(?<![\w-])40[13](?![\w-])|forbidden/i.test(error);
}
