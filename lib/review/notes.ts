// What a report says besides its findings. None of it fails a check.
import { listed } from '../analysis/findings';
import { groupBy, sortedUnique } from '../terraform/collections';
import { formatPosition } from '../terraform/syntax/source-file';
import type { PlacedFinding } from './places';

const MAX_UNDECIDED = 10;

export function undecidedNotes(undecided: readonly PlacedFinding[]): string[] {
  return [...groupBy(undecided, ({ rule }) => rule)].flatMap(([rule, own]) => [
    ...own.slice(0, MAX_UNDECIDED).map((finding) => noteOn(finding)),
    ...(own.length > MAX_UNDECIDED
      ? [`${rule}: ${own.length - MAX_UNDECIDED} more are undecided, which --format json lists.`]
      : []),
  ]);
}

/** One line for each rule and module. */
export function adviceNotes(advice: readonly PlacedFinding[]): string[] {
  const moduleOf = ({ places: [place], stacks }: PlacedFinding) =>
    place?.file.replace(/[^\\/]*$/, '') ?? stacks.join();
  return [...groupBy(advice, (each) => `${each.rule} ${moduleOf(each)}`).values()].flatMap(
    ([first, ...others]) => {
      if (!first) return [];
      const rest = sortedUnique(others.flatMap(({ resources }) => resources)).filter(
        (address) => !first.resources.includes(address),
      );
      return noteOn(first, rest.length > 0 ? ` The same goes for ${listed(rest)}.` : '');
    },
  );
}

function noteOn({ rule, message, remedy, places: [place] }: PlacedFinding, more = ''): string {
  return `${place ? `${formatPosition(place)}: ` : ''}${rule}: ${message}${more} ${remedy}`;
}
