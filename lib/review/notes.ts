// What a report says besides its findings. None of it fails a check.
import { listed } from '../analysis/findings';
import type { Rule } from '../hazards/rule';
import { groupBy, sortedUnique } from '../terraform/collections';
import { formatPosition } from '../terraform/syntax/source-file';
import type { PlacedFinding } from './places';

const MAX_UNDECIDED = 10;

export function undecidedNotes(
  undecided: readonly PlacedFinding[],
  rules: readonly Rule[],
): string[] {
  return [...groupBy(undecided, ({ rule }) => rule)].flatMap(([rule, own]) => [
    ...notesOnOneRule(own.slice(0, MAX_UNDECIDED), rules),
    ...(own.length > MAX_UNDECIDED
      ? [`${rule}: ${own.length - MAX_UNDECIDED} more are undecided, which --format json lists.`]
      : []),
  ]);
}

/** One line for each rule and module. */
export function adviceNotes(advice: readonly PlacedFinding[], rules: readonly Rule[]): string[] {
  const moduleOf = ({ places: [place], stacks }: PlacedFinding) =>
    place?.file.replace(/[^\\/]*$/, '') ?? stacks.join();
  return [...groupBy(advice, ({ rule }) => rule).values()].flatMap((own) =>
    notesOnOneRule([...groupBy(own, moduleOf).values()].flatMap(asOne), rules),
  );
}

function asOne([first, ...others]: readonly PlacedFinding[]): PlacedFinding | [] {
  if (!first) return [];
  const rest = sortedUnique(others.flatMap(({ resources }) => resources)).filter(
    (address) => !first.resources.includes(address),
  );
  return rest.length > 0
    ? { ...first, message: `${first.message} The same goes for ${listed(rest)}.` }
    : first;
}

/** Only the first gives the rule's cause, and none repeats the remedy of the one above it. */
function notesOnOneRule(findings: readonly PlacedFinding[], rules: readonly Rule[]): string[] {
  const cause = rules.find(({ id }) => id === findings[0]?.rule)?.cause;
  return findings.map(({ rule, message, remedy, places: [place] }, at) => {
    const problem = at > 0 && cause ? message.replace(` ${cause}`, '') : message;
    const advice = remedy === findings[at - 1]?.remedy ? 'See the note above.' : remedy;
    return `${place ? `${formatPosition(place)}: ` : ''}${rule}: ${problem} ${advice}`;
  });
}
