import { hazardOf } from '../hazards/compile';
import { Matcher } from '../hazards/matching';
import { ANY_REALM, type SignIn } from '../hazards/provider';
import type { Resource } from '../hazards/resource';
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
  /** All the matches that may share it, where only a guess has left some of them out. */
  readonly guessedAmong?: readonly Match[];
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
  const [first] = group.matches;
  if (!first || group.matches.every((match) => stackOf(match) === stackOf(first))) return [];
  const realms = sortedUnique(group.matches.flatMap(realmOf));
  if (realms.length === 1 && realms[0] !== ANY_REALM)
    return splitByCreator(group, stacks, given, namesakes);

  // The subscription does not tell, but the providers' other settings may.
  const within = (parent: G, own: readonly Inventory[]) =>
    parent.matches.filter(({ resource }) => own.includes(resource.inventory));
  const users = group.matches.map(({ resource }) => resource);
  const creators = stacks.flatMap((stack) => creatorsOf(first, stack));
  return splitBySignIn([...creators, ...users], 'sure', given)
    .flatMap((own) =>
      splitByCreator({ ...group, matches: within(group, own) }, own, given, namesakes),
    )
    .flatMap((parent) => {
      // A team often signs in as itself to use what another stack creates.
      if (parent.creator !== undefined) return parent;
      const parts = splitBySignIn(
        parent.matches.map(({ resource }) => resource),
        'likely',
        given,
      );
      const guessedAmong = parts.length > 1 ? parent.matches : undefined;
      return parts.map((own) => ({ ...parent, matches: within(parent, own), guessedAmong }));
    });
}

/** The stacks of some resources, in families that sign in alike or that the user has ordered. */
function splitBySignIn(
  resources: readonly Resource[],
  signs: keyof SignIn,
  given: DependencyGraph,
): Inventory[][] {
  const settings = new Map<Inventory, SignIn[typeof signs] | undefined>();
  for (const resource of resources) {
    const { inventory } = resource;
    settings.set(
      inventory,
      settings.get(inventory) ?? inventory.providers.signInOf?.(resource)?.[signs],
    );
  }
  const mayShare = (a: Inventory, b: Inventory) =>
    (settings.get(a) ?? []).every(
      (value, at) => value === undefined || value === (settings.get(b)?.[at] ?? value),
    ) || areOrdered(a.name, b.name, given);
  const all = [...settings.keys()];
  const families: Set<Inventory>[] = [];
  for (const stack of all) {
    if (!families.some((family) => family.has(stack)))
      families.push(familyOf(stack, all, mayShare));
  }
  return families.map((family) => [...family]);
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
