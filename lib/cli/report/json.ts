import type { Review } from '../review';

export function jsonReport({
  findings,
  covered,
  undecided,
  ignored,
  notes,
  input,
}: Review): string {
  const { errors } = input;
  return `${JSON.stringify({ findings, covered, undecided, ignored, notes, errors }, null, 2)}\n`;
}
