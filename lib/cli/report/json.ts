import { withoutCiCommands } from '../../terraform/log-text';
import type { Review } from '../../review/review';

export function jsonReport({
  findings,
  covered,
  undecided,
  ignored,
  notes,
  input,
}: Review): string {
  const { errors } = input;
  return jsonText({ findings, covered, undecided, ignored, notes, errors });
}

/** A document that is safe to print in a CI log. */
export function jsonText(document: object): string {
  return `${withoutCiCommands(JSON.stringify(document, null, 2))}\n`;
}
