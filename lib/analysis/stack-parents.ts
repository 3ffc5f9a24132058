import { hazardOf } from '../hazards/compile';
import { Matcher } from '../hazards/matching';
import { ANY_REALM } from '../hazards/provider';
import { constructRules } from '../providers';
import { groupBy, sortedUnique } from '../terraform/collections';
import type { Inventory } from '../hazards/inventory';
import type { DependencyGraph } from '../terraform/dependency-graph';
import type { Match, ParentGroup } from '../hazards/parents';
import { creatorsOf } from './creators';

/** One parent, as several stacks share it. */
export type SharedParent<G> = G & {
  /** The stack that declares it, if one does. */
  readonly creator?: string;
};

export const stackOf = ({ resource }: Match) => resource.inventory.name;

/** The names that are unique within a parent, and that several stacks declare. */
export type Namesakes = readonly ParentGroup[];

export function namesakesIn(stacks: readonly Inventory[]): Namesakes {
  return constructRules
    .flatMap((rule) => hazardOf(rule).unique)
    .flatMap((check) => {
      const matcher = new Matcher(stacks, check.rule, {});
      return matcher.byParent(matcher.select(check.names), 2);
    })
    .filter(({ matches }) => new Set(matches.map(stackOf)).size > 1);
}

/**
 * Two stacks cannot both create one thing. Where each declares a parent of the same name, or a child
 * of the same name in it, they have different parents, in subscriptions that the configuration does
 * not show. Stacks then share a parent only if the user has ordered them.
 */
export function splitByCreator<G extends ParentGroup>(
  group: G,
  stacks: readonly Inventory[],
  given: DependencyGraph,
  namesakes: Namesakes,
): SharedParent<G>[] {
  const { matches } = group;
  const [first] = matches;
  if (!first || matches.every((match) => stackOf(match) === stackOf(first))) return [];

  const found = stacks
    .map((stack) => ({ name: stack.name, id: creatorsOf(first, stack)[0]?.id }))
    .flatMap(({ name, id }) => (id === undefined ? [] : [{ name, depth: id.split('/').length }]));
  // The stack of the cluster counts, not that of its resource group.
  const deepest = Math.max(...found.map(({ depth }) => depth));
  const creators = found.filter(({ depth }) => depth === deepest).map(({ name }) => name);
  const names = sortedUnique(matches.map(stackOf));
  // Stacks that all state one subscription have the same parent, whoever creates it.
  const isPlaced = matches.every((match) => !realmOf(match).includes(ANY_REALM));
  const hasNamesakes =
    !isPlaced &&
    namesakes.some(
      (each) =>
        each.matches.some((match) => `${keyOf(match)}/`.startsWith(`${keyOf(first)}/`)) &&
        names.filter((name) => each.matches.some((match) => stackOf(match) === name)).length > 1,
    );
  if (creators.length < 2 && !hasNamesakes) return [{ ...group, creator: creators[0] }];

  const creatorOf = (stack: string) => {
    if (creators.includes(stack)) return stack;
    const earlier = creators.filter((creator) => given.path(stack, creator));
    return earlier.length === 1 ? earlier[0] : undefined;
  };
  const others = names.filter((name) => creatorOf(name) === undefined);
  const familyOf = (stack: string) => (isPlaced ? '' : relatives(stack, others, given)[0]);
  const families = groupBy(
    matches,
    (match) => creatorOf(stackOf(match)) ?? familyOf(stackOf(match)),
  );
  return [...families].map(([family, own]) => ({
    ...group,
    creator: creators.find((creator) => creator === family),
    matches: own,
  }));
}

/** The stacks that a chain of the user's own waits, in either direction, joins to one. Sorted. */
function relatives(stack: string, all: readonly string[], given: DependencyGraph): string[] {
  const family = new Set([stack]);
  for (const member of family) {
    for (const other of all)
      if (given.path(member, other) ?? given.path(other, member)) family.add(other);
  }
  return [...family].sort();
}

const keyOf = ({ resource, parent }: Match) => resource.inventory.keyOf(parent, resource);
const realmOf = ({ resource, parent }: Match) =>
  resource.inventory.providers.parentOf(parent, resource).realm;
