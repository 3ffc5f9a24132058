import { append, groupBy, sortedBy } from '../terraform/collections';
import { oncePer } from '../terraform/memoized';
import {
  isDoubtful,
  isSymbolic,
  leadingSymbol,
  readable,
  withoutDoubt,
} from '../terraform/symbols';
import type { Inventory } from './inventory';
import { ANY_REALM, type Identity, type Parent } from './provider';
import type { Resource } from './resource';

/** A resource, and one parent that it names. */
export interface Match {
  readonly resource: Resource;
  readonly parent: string;
}

/** The matches that name one parent, however they spell it. */
export interface ParentGroup<M extends Match = Match> {
  readonly key: string;
  /** The parent's name, for people. */
  readonly name: string;
  readonly matches: readonly M[];
}

interface Named<M> {
  readonly match: M;
  readonly parent: Parent;
}

/**
 * Groups matches as the provider of each compares parents, unless an identity is given for all.
 * @param fewest leaves out the parents that have fewer matches
 */
export function groupByParent<M extends Match>(
  matches: readonly M[],
  identity?: Identity,
  fewest = 1,
): ParentGroup<M>[] {
  const groups = new Map<string, Named<M>[]>();
  for (const match of matches) {
    const { resource } = match;
    const parent = (identity ?? resource.inventory.providers).parentOf(match.parent, resource);
    append(groups, withoutDoubt(parent.key), { match, parent });
  }
  return [...groups.keys()]
    .filter((key) => (groups.get(key)?.length ?? 0) >= fewest)
    .sort()
    .flatMap((key) => splitByRealm(key, groups.get(key) ?? [], 0))
    .filter((group) => group.matches.length >= fewest);
}

/** Equal keys are different parents only where a part of the realm is stated in the same way for all. */
function splitByRealm<M extends Match>(
  key: string,
  named: readonly Named<M>[],
  part: number,
): ParentGroup<M>[] {
  const [first] = named;
  if (!first) return [];
  if (part >= first.parent.realm.length) {
    const name = first.match.resource.inventory.estate.conceal(readable(first.parent.name));
    return [{ key, name, matches: named.map(({ match }) => match) }];
  }
  const groups = groupBy(named, ({ parent }) => parent.realm[part] ?? ANY_REALM);
  const stated = [...groups.keys()];
  const areDistinct =
    stated.length > 1 &&
    !stated.some((realm) => realm === ANY_REALM || isDoubtful(realm)) &&
    (stated.every(isSymbolic) || !stated.some(isSymbolic));
  if (!areDistinct) return splitByRealm(key, named, part + 1);
  return sortedBy(groups, ([realm]) => realm).flatMap(([realm, group]) =>
    splitByRealm(`${key} in ${realm}`, group, part + 1),
  );
}

/** The managed resources of a stack that are the parent in a match, or else its nearest holder. */
export function creatorsOf({ resource, parent }: Match, stack: Inventory): readonly Resource[] {
  const byId = declaredIds(stack);
  // A selector may put a label before an ID, and further segments after it.
  const segments = resource.inventory.keyOf(withoutLabel(parent), resource).split('/');
  for (let length = segments.length; length > 0; length--) {
    const creators = byId.get(segments.slice(0, length).join('/'));
    if (creators) return creators;
  }
  return [];
}

function withoutLabel(parent: string): string {
  const rest = parent.replace(/^[\w -]+ of /, '');
  return rest.startsWith('/') || leadingSymbol(rest) ? rest : parent;
}

const declaredIds = oncePer((stack: Inventory) => {
  const byId = new Map<string, Resource[]>();
  for (const resource of stack.resources('*')) {
    // On AWS, a parent is named by its ARN, which for many types is not the `id`.
    const arn = stack.providers.computed(resource.type, 'arn', resource.configured);
    const key = stack.keyOf(resource.id, resource);
    const other = arn === undefined ? key : stack.keyOf(arn, resource);
    append(byId, key, resource);
    if (other !== key) append(byId, other, resource);
  }
  return byId;
});
