/** `##[error]`, `##vso[…]` and `##teamcity[…]` count anywhere in a line, `::error::` at its start. */
const CI_COMMAND = /(?<=#)#(?=\w*\[)|(?<=^\s*:):(?=[a-z])/gim;

/**
 * Keeps a CI runner from taking text in its log for a command. The escape is also JSON's own, so a
 * JSON document keeps its meaning.
 */
export function withoutCiCommands(text: string): string {
  return text.replace(CI_COMMAND, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
}
