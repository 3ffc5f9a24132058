import { groupBy } from '../terraform/collections';
import type { Inventory } from '../hazards/inventory';
import type { DependencyGraph } from '../terraform/dependency-graph';
import { creatorsOf, type Match, type ParentGroup } from '../hazards/parents';

/** One parent, as several stacks share it. */
export type SharedParent<G> = G & {
  /** The stack that declares it, if one does. */
  readonly creator?: string;
};

export const stackOf = ({ resource }: Match) => resource.inventory.name;

/**
 * Two stacks cannot both create one thing, so where each declares a parent of the same name they
 * are different parents, in subscriptions that the configuration does not show. Another stack's
 * resource belongs with the one that it comes after; failing that, with none of them.
 */
export function splitByCreator<G extends ParentGroup>(
  group: G,
  stacks: readonly Inventory[],
  given: DependencyGraph,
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
  if (creators.length < 2) return [{ ...group, creator: creators[0] }];

  const ownerOf = (match: Match) => {
    if (creators.includes(stackOf(match))) return stackOf(match);
    const earlier = creators.filter((creator) => given.path(stackOf(match), creator));
    return earlier.length === 1 ? earlier[0] : undefined;
  };
  return [...groupBy(matches, ownerOf)].map(([creator, own]) => ({
    ...group,
    creator,
    matches: own,
  }));
}
