// What a report says besides its findings. None of it fails a check.
import { listed } from '../analysis/findings';
import type { Rule } from '../hazards/rule';
import { knownProviders } from '../providers/index';
import { providerNameOf } from '../terraform/addresses';
import { groupBy, sortedUnique } from '../terraform/collections';
import type { Estate } from '../terraform/estate';
import { formatPosition } from '../terraform/syntax/source-file';
import type { PlacedFinding } from './places';

/** These reach no service, so they have no hazards to know. */
const UTILITIES = new Set([
  'archive',
  'azurecaf',
  'external',
  'local',
  'modtm',
  'null',
  'random',
  'terraform',
  'time',
  'tls',
]);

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

/** A clean result means nothing where the provider of most resources is one that no rule knows. */
export function noteOnProviders(
  stacks: readonly { estate: Estate; ownRules: readonly Rule[] }[],
): string[] {
  const known = new Set(knownProviders.flatMap(({ names }) => names));
  const unknown = stacks.flatMap(({ estate, ownRules }) => {
    const names = [...estate.blocks.values()]
      .filter(({ kind }) => kind === 'resource')
      .map(({ type }) => providerNameOf(type));
    const counts = [
      ...groupBy(
        names.filter((name) => !UTILITIES.has(name)),
        String,
      ),
    ];
    const [main] = counts.sort((a, b) => b[1].length - a[1].length)[0] ?? [];
    const taught = ownRules.flatMap(({ checks }) =>
      checks.flatMap((check) => ('members' in check ? Object.keys(check.members) : [])),
    );
    return main === undefined || known.has(main) || taught.map(providerNameOf).includes(main)
      ? []
      : main;
  });
  return sortedUnique(unknown).map(
    (name) =>
      `There are no rules for the provider ${name}, so its resources were not checked. safe-order.json takes rules of your own.`,
  );
}
