import { hazardOf } from '../hazards/compile';
import { Matcher } from '../hazards/matching';
import { ANY_REALM } from '../hazards/provider';
import type { Resource } from '../hazards/resource';
import { constructRules } from '../providers';
import { isAzure, signInsDiffer } from '../providers/azure/sign-in';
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

/** Sorts the stacks that name a parent alike into those that mean the same one. */
export function sharedParents<G extends ParentGroup>(
  group: G,
  stacks: readonly Inventory[],
  given: DependencyGraph,
  namesakes: Namesakes,
): SharedParent<G>[] {
  const { matches } = group;
  if (new Set(matches.map(stackOf)).size < 2) return [];
  return splitBySignIn(matches, stacks, given).flatMap((own) => {
    const within = matches.filter(({ resource }) => own.includes(resource.inventory));
    return splitByCreator({ ...group, matches: within }, own, given, namesakes);
  });
}

/** Where the subscription does not tell two parents apart, the providers' other settings may. */
function splitBySignIn(
  matches: readonly Match[],
  stacks: readonly Inventory[],
  given: DependencyGraph,
): (readonly Inventory[])[] {
  const [first] = matches;
  const realms = sortedUnique(matches.flatMap(realmOf));
  if (!first || (realms.length === 1 && realms[0] !== ANY_REALM)) return [stacks];

  const byStack = groupBy(matches, ({ resource }) => resource.inventory);
  const isCreated = stacks.some((stack) => creatorsOf(first, stack).length > 0);
  const involved = new Map<Inventory, Resource | undefined>();
  for (const stack of stacks) {
    const own = [
      ...creatorsOf(first, stack),
      ...(byStack.get(stack) ?? []).map(({ resource }) => resource),
    ];
    if (own.length > 0) involved.set(stack, own.find(isAzure));
  }
  const mayShare = (a: Inventory, b: Inventory) => {
    const [one, other] = [involved.get(a), involved.get(b)];
    const difference = one && other && signInsDiffer(one, other);
    // A team often signs in as itself to use what another stack creates.
    return (
      !difference || (difference === 'likely' && isCreated) || areOrdered(a.name, b.name, given)
    );
  };
  const all = [...involved.keys()];
  const families: Set<Inventory>[] = [];
  for (const stack of all)
    if (!families.some((family) => family.has(stack)))
      families.push(familyOf(stack, all, mayShare));
  return families.map((family) => all.filter((stack) => family.has(stack)));
}

/**
 * Two stacks cannot both create one thing. Where each declares a parent of the same name, or a child
 * of the same name in it, they have different parents, in subscriptions that the configuration does
 * not show. Stacks then share a parent only if the user has ordered them.
 */
function splitByCreator<G extends ParentGroup>(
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
  const eldestOf = (stack: string) =>
    isPlaced ? '' : [...familyOf(stack, others, (a, b) => areOrdered(a, b, given))].sort()[0];
  const families = groupBy(
    matches,
    (match) => creatorOf(stackOf(match)) ?? eldestOf(stackOf(match)),
  );
  return [...families].map(([family, own]) => ({
    ...group,
    creator: creators.find((creator) => creator === family),
    matches: own,
  }));
}

/** All that a chain of links joins to one. */
function familyOf<T>(one: T, all: readonly T[], areLinked: (a: T, b: T) => boolean): Set<T> {
  const family = new Set([one]);
  for (const member of family) {
    for (const other of all) if (!family.has(other) && areLinked(member, other)) family.add(other);
  }
  return family;
}

function areOrdered(one: string, other: string, given: DependencyGraph): boolean {
  return (given.path(one, other) ?? given.path(other, one)) !== undefined;
}

const keyOf = ({ resource, parent }: Match) => resource.inventory.keyOf(parent, resource);
const realmOf = ({ resource, parent }: Match) =>
  resource.inventory.providers.parentOf(parent, resource).realm;
