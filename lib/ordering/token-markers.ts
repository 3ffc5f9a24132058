/** A string token, or a number token, which shows in a string as a huge negative number. */
const MARKER = /(\$\{TfToken\[[^\]]+\]\}|-\d\.\d{10,16}e\+298)/;

/** Unlike `Token.isUnresolved`, this also sees a number token. */
export function holdsToken(text: string): boolean {
  return MARKER.test(text);
}

/** Plain text at the even positions, and tokens at the odd ones. */
export function splitAtTokens(text: string): string[] {
  return text.split(MARKER);
}
