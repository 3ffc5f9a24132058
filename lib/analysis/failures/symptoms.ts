// What an error says of itself, in words that services of every kind use.

/** The first that fits counts, so the more particular come first. */
const SYMPTOMS = [
  [
    'lasting',
    /quota|limit ?exceeded|RequestDisallowedByPolicy|ExpiredToken|TokenExpired|token (is |has )?expired|explicit deny|invalid (credentials|client secret)|Error acquiring the state lock|^Error: (Unsupported|Missing required|Invalid (value|reference|index|function|for_each|count)|Reference to undeclared)/i,
  ],
  [
    'in-use',
    /(?<!not )\bin[ -]use|InUse|still (using|used|attached|has|contains|referenced|associated)|being used|is used by|Dependency ?Violation|dependent (object|resource)s?\b(?! is in progress)|depends? on it|(is )?not ?empty|ScopeLocked|has (dependencies|active|attached)|must (first )?(be )?(detach|remove|delete)\w* .{0,40}first/i,
  ],
  [
    'conflict',
    /in[ -]?progress|\bbusy|Busy|concurrent|simultaneous|another (operation|request|process|update|transaction|change)|other operation|dead ?lock|(can't|cannot|could not|unable to|failed to) (acquire |obtain |get )?(the |a )?lock|\bis (already |currently )?locked|lock (is held|timeout|wait)|has been modified|was modified|being (modified|updated)|etag|version (mismatch|conflict)|check-and-set|serializ\w+ (failure|access)|inconsistent result|pending (operation|task|change)|not (in )?(an? )?(\w+ ){0,2}state\b/i,
  ],
  ['duplicate', /already ?(exists?|taken|in use|assigned|associated)|duplicate|must be unique/i],
  ['throttled', /too ?many ?requests|\b429\b|throttl|rate ?limit|rate exceeded/i],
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

/** @param text is an error on one line. */
export function signIn(text: string): Sign | undefined {
  for (const [symptom, pattern] of SYMPTOMS) {
    const at = text.search(pattern);
    if (at >= 0) return { symptom, at };
  }
  return undefined;
}

/** Whether the service has refused for lack of a permission, whatever else the error says. */
export function isDenial(text: string): boolean {
  return signIn(text)?.symptom === 'denied' || /(?<![\w-])40[13](?![\w-])|forbidden/i.test(text);
}
