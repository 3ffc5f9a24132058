// What an error says of itself, in words that services of every kind use.
import { isInFailedState } from '../../hazards/errors';

const BAD_CREDENTIAL = /invalid (credentials|client secret)/i;
/** Causes that neither order nor time cures, whatever status code comes with them. */
const LASTING = anyOf(
  /quota|SkuNotAvailable|Capacity Restrictions|Insufficient\w*Capacity|RESOURCE_POOL_EXHAUSTED/,
  /(not available|not supported|restricted) in (the |this |your )?(location|region|zone)|(location|region) is restricted/,
  /billing plan|billing (account )?.{0,60}(disabled|not enabled|must be enabled)|BILLING_DISABLED/,
  /upgrade your (plan|subscription|account|licen[sc]e)|on (the |a )?(free|trial) (tier|plan|account)|requires (an? )?(paid|enterprise|premium)|missing entitlement|Payment Required/,
  /(deletion|termination)[ _]protection|protected against deletion|Instance cannot be destroyed/,
  /RequestDisallowedByPolicy|explicit deny|ForbiddenBy(Firewall|Connection)|\bAuthorizationFailure\b/,
  /ExpiredToken|token\W*(is |has )?expired|No valid credential/,
  BAD_CREDENTIAL,
  /so this was not started|Error acquiring the state lock|produced inconsistent final plan|returned invalid result object/,
  /^Error: (Unsupported|Missing required|Conflicting configuration|Invalid (value|reference|index|function|for_each|count)|Reference to undeclared|Value for unconfigurable)/,
);
const NOT_YET =
  /not yet|not ?ready|still being (provisioned|created|initialized)|propagat|replicated|eventual(ly)? consisten|connection refused|dial tcp \S+ i\/o timeout|(cannot|can't|could not|failed to|unable to) connect|no route to host|TLS handshake timeout|invalid ?(\w+ )?(status|state)\b|\btransient\b|unexpected state \W?(provisioning|pending|creating|updating)/i;
const HELD =
  /(cannot|can't|unable to) (be )?(delete|remove)d?\b.{0,80}\b(as|because|since|while)\b|referenc(ed (by|in|from)|es from)|(?<!not )((assigned|attached) to|associated with)|\b(is|are|still) (referenced|used)\b|: used\b/i;
const REFUSED_DELETE = /(can ?not|can't|may not|not allowed to) (be )?(delete|remove|destroy)/i;
const AFTER_CREATE =
  /after (it was |being )?creat|newly created|just created|waiting for .{0,80}to (become|be) /i;
const NOT_THERE = String.raw`(not ?found|does ?not exist|doesn't exist|could not be found)`;
const LEFTOVER =
  /pending delet|(scheduled|marked) for deletion|being (deleted|terminated)|soft.?deleted|recently ?deleted|deleted ?recently/i;
/** The object was written, and the provider or the gate did not find it so when it read it back. */
const VANISHED =
  /was present, but now absent|Missing Resource State After Create|beside it may have undone it/i;
const DUPLICATE =
  /already ?(exists?|taken|in use|assigned|associated)|duplicate|must be unique|\bname\b.{0,60}\b(not available|unavailable|is taken)/i;
const ATTACHED =
  /already ?(been )?(attached|associated|bound|linked|mounted)|already has .{0,40}attached/i;
const BUSY =
  /in[ -]?progress|\bbusy|Busy|(?<!Reserved)concurrent(?!Executions)|simultaneous|another (operation|request|process|update|transaction|change)|other operation|dead ?lock|(can't|cannot|could not|unable to|failed to) (acquire |obtain |get )?(the |a )?lock|\bis (already |currently )?locked|lock (is held|timeout|wait)|has been modified|was modified|being (modified|updated)|etag|version (mismatch|conflict)|check-and-set|serializ\w+ (failure|access)|pending (operation|task|change|event)|on-?going|Incorrect\w*(State|Status)|not (in )?(an? )?(\w+ ){0,2}state\b/i;

function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'i');
}

/** The first that fits counts, so the more particular come first. */
const SYMPTOMS = [
  ['lasting', LASTING],
  ['vanished', VANISHED],
  [
    'in-use',
    /(?<!not )\bin[ -]use|InUse|still (using|used|attached|has|contains|referenced|associated)|being used|is used by|Dependency ?Violation|dependent (object|resource)s?\b(?! is in progress)|depends? on it|(is )?not ?empty|ScopeLocked|has (dependencies|active|attached|child)|must (first )?(be )?(detach|remove|delete)\w* .{0,40}first|must first (be )?(detach|remove|delete)/i,
  ],
  ['conflict', BUSY],
  ['duplicate', DUPLICATE],
  [
    'throttled',
    /too ?many ?requests|\b429\b|throttl|rate ?limit|rate exceeded|too frequent|RequestLimitExceeded/i,
  ],
  ['lasting', /limit ?exceeded/i],
  [
    'missing',
    /not ?found|(does ?not|doesn't) (exist|have)|no ?such|\b404\b|(could not|couldn't|cannot|can't|unable to) (find|be found|locate|resolve)|expected to find|empty result|requires an? |(is )?not (yet )?(ready|available|enabled|active|registered|onboarded|provisioned)|no (\w+ )?(endpoints?|matches|machine|route)s? (available|for|to)|connection refused|must (exist|be created)|unknown (role|user|database|policy)|no handler for route|not (attached|associated) (to|with)|invalid (principal|(IAM )?instance profile)/i,
  ],
  [
    'denied',
    /\b40[13]\b|forbidden|denied|(not |un)authori[sz]ed|AuthorizationFailed|insufficient (\w+ )?(permission|privilege)|(cannot|unable to|not able to) (be )?assume|(does not have|lacks|missing) (the )?(\w+ )?(permission|access)/i,
  ],
  ['timeout', /deadline exceeded|time(d)? ?out (while|waiting|after)|timed out|Operation expired/i],
  ['lasting', /too (long|short)|(maximum|minimum|expected) length|alphanumeric/i],
  ['lasting', /(CIDR|range|address space)\b.{0,80}(conflicts|overlaps?) with/i],
  ['conflict', /conflict|\b(409|412|423)\b|(try|retry)( \w+){0,2} (again|later)|please retry/i],
  [
    'server-error',
    /Internal ?(Server ?)?(Error|Failure)|\b50[023]\b|Service ?Unavailable|invalid character '<'|unexpected EOF|connection reset/i,
  ],
  [
    'lasting',
    /not supported|unsupported|deprecated|must be (specified|set|provided)|(field|argument|parameter) is required|syntax|failed to parse/i,
  ],
  // A service says this of a wrong value, and also of a reference to what it cannot see yet.
  ['invalid', /invalid|not (a )?(valid|allowed)|must |malformed|validation/i],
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
  return [LASTING, DUPLICATE, ATTACHED, /\bAuthorizationFailed|no identity-based policy/i].some(
    (cause) => cause.test(text),
  );
}

/** Whether the error itself says that time will cure it. */
export function speaksOfLag(error: string): boolean {
  return NOT_YET.test(onOneLine(error));
}

/** Whether the error says that an old object, which is on its way out, still holds the name. */
export function speaksOfLeftover(error: string): boolean {
  return LEFTOVER.test(onOneLine(error));
}

/** Whether the error says that the object is attached already, and speaks of no work that would end that. */
export function speaksOfAttachment(error: string): boolean {
  return ATTACHED.test(onOneLine(error)) && !speaksOfOtherWork(error);
}

/** For the error of a delete: whether something else holds on to the object. */
export function speaksOfHolder(error: string): boolean {
  return HELD.test(onOneLine(error));
}

/** Whether the error says that other work is under way. A bare 409 does not. */
export function speaksOfOtherWork(error: string): boolean {
  return BUSY.test(onOneLine(error));
}

/** For the error of a delete: whether it is the object that cannot be deleted, whoever asks. */
export function speaksOfRefusal(error: string): boolean {
  return REFUSED_DELETE.test(onOneLine(error));
}

/** Whether what a create has not found is its own object, as in "the gateway 'igw-1' does not exist". */
export function speaksOfReadingBack(error: string, type?: string): boolean {
  const [, ...words] = type?.match(/[a-z\d]+/g) ?? [];
  const itself = new RegExp(`(?<![a-z])${words.join('.?')}( ?ID)? [^\\s:]+ ${NOT_THERE}`, 'i');
  return AFTER_CREATE.test(error) || (words.length > 0 && itself.test(error));
}

export function speaksOfBadCredential(error: string): boolean {
  return BAD_CREDENTIAL.test(onOneLine(error));
}

/** Whether the service has refused for lack of a permission, whatever else the error says. */
export function isDenial(error: string): boolean {
  return symptomOf(error) === 'denied' || /(?<![\w-])40[13](?![\w-])|forbidden/i.test(error);
}
