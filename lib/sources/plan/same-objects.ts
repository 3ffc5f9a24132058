// Finds the objects that a plan deletes under one address and creates under another.
import { isAnchor } from '../../hazards/anchor-shapes';
import { groupBy } from '../../terraform/collections';
import { isList, isObject, type Json, textOf } from '../../terraform/json';
import type { PlannedResource } from './modules';
import { childOf, entriesOf } from './traversal';

export interface Pair {
  readonly deleted: PlannedResource;
  readonly created: PlannedResource;
  /** Both have one ID. Otherwise the service makes up the ID, and only their arguments are equal. */
  readonly hasOneId: boolean;
}

/** An argument of a resource's provider configuration, if the plan shows it. */
export type SettingOf = (resource: PlannedResource, name: string) => string | undefined;

/** Equal names are different objects where one of these differs. */
const PLACES = ['region', 'project', 'zone', 'namespace'];
const SEPARATOR = /[/:|,]/;

export function sameObjectsIn(resources: readonly PlannedResource[], settingOf: SettingOf): Pair[] {
  const own = resources.filter(({ isData, blockAddress }) => !isData && !isAnchor(blockAddress));
  // A deposed object, whose address says so, has had its successor already.
  const deleted = own.filter(
    ({ action, address }) => action === 'delete' && !address.endsWith(')'),
  );
  const types = new Set(deleted.map(({ type }) => type));
  const created = own.filter(({ action, type }) => action === 'create' && types.has(type));
  const namesakes = groupBy(deleted, (each) => `${each.type} ${lastPartOf(idOf(each))}`);
  const ofType = groupBy(deleted, ({ type }) => type);

  const pairs = new Map<PlannedResource, Pair>();
  /** The IDs and names of what is paired, which the arguments of its children held. */
  const renamed = new Set<string>();
  const match = (resource: PlannedResource): Pair[] => {
    const isFree = (old: PlannedResource) =>
      !pairs.has(old) && isInSamePlace(old, resource, settingOf);
    const named = [...new Set(namesOf(resource))]
      .flatMap((name) => namesakes.get(`${resource.type} ${name}`) ?? [])
      .filter((old) => hasOneId(old, resource, renamed) && isFree(old));
    const equal =
      named.length > 0 || isReplacement(resource)
        ? []
        : (ofType.get(resource.type) ?? []).filter(
            (old) => hasEqualArguments(old, resource, renamed) && isFree(old),
          );
    const [only, other] = [...named, ...equal];
    return only && !other ? [{ deleted: only, created: resource, hasOneId: named.length > 0 }] : [];
  };

  // A child's arguments are unknown while its parent is new, so each round pairs one generation.
  for (let open = created; open.length > 0;) {
    const found = [...groupBy(open.flatMap(match), (pair) => pair.deleted).values()].flatMap(
      (rivals) => (rivals.length === 1 ? rivals : []),
    );
    for (const pair of found) {
      pairs.set(pair.deleted, pair);
      for (const name of ['id', 'name', 'arn', 'self_link'])
        renamed.add(textAt(pair.deleted, name) ?? '');
    }
    const paired = new Set(found.map((pair) => pair.created));
    open = found.length > 0 ? open.filter((resource) => !paired.has(resource)) : [];
  }
  return [...pairs.values()];
}

export function isReplacement({ deletesFirst, createsBeforeDestroy }: PlannedResource): boolean {
  return deletesFirst || createsBeforeDestroy;
}

/** Every argument that the old ID is made of has the same value in the new object. */
function hasOneId(
  old: PlannedResource,
  next: PlannedResource,
  renamed: ReadonlySet<string>,
): boolean {
  const id = `/${idOf(old).split(SEPARATOR).join('/')}/`;
  return Object.keys(old.values).every((name) => {
    const before = textAt(old, name);
    if (!before || name === 'id' || !id.includes(`/${before.split(SEPARATOR).join('/')}/`))
      return true;
    if (childOf(next.unknown, name) !== true) return textAt(next, name) === before;
    return !argumentsOf(next).includes(name) || renamed.has(before);
  });
}

function hasEqualArguments(
  old: PlannedResource,
  next: PlannedResource,
  renamed: ReadonlySet<string>,
): boolean {
  const names = argumentsOf(next);
  const isEqual = (name: string) =>
    childOf(next.unknown, name) === true
      ? renamed.has(textAt(old, name) ?? '\0')
      : agrees(childOf(next.values, name), childOf(old.values, name));
  return names.length > 0 && names.every(isEqual);
}

/** A plan leaves out what is unknown, and state holds defaults where the configuration has null. */
function agrees(after: Json | undefined, before: Json | undefined): boolean {
  if (after === undefined || after === null) return true;
  if (isList(after))
    return (
      isList(before) &&
      after.length === before.length &&
      after.every((item, at) => agrees(item, before[at]))
    );
  if (!isObject(after)) return after === before;
  return entriesOf(after).every(([key, item]) => agrees(item, childOf(before, key)));
}

/** The plan does not say which provider configuration a deleted object had, but its ID may. */
function isInSamePlace(old: PlannedResource, next: PlannedResource, settingOf: SettingOf): boolean {
  const differ = (one?: string, other?: string) => !!one && !!other && one !== other.toLowerCase();
  return !(
    PLACES.some((name) => differ(textAt(old, name), textAt(next, name))) ||
    differ(/^\/subscriptions\/([^/]+)/.exec(idOf(old))?.[1], settingOf(next, 'subscription_id')) ||
    differ(textAt(old, 'arn')?.split(':')[3], textAt(next, 'region') ?? settingOf(next, 'region'))
  );
}

/** The values that could end its ID. An argument that holds another object's ID does not name this one. */
function namesOf(resource: PlannedResource): string[] {
  return Object.keys(resource.values)
    .filter((name) => !name.endsWith('_id') && typeof resource.values[name] === 'string')
    .flatMap((name) => lastPartOf(textAt(resource, name) ?? '') || []);
}

/** The arguments and blocks that the configuration sets. */
function argumentsOf({ block }: PlannedResource): string[] {
  return entriesOf(block?.expressions).flatMap(([name]) => (name === 'timeouts' ? [] : name));
}

const textAt = ({ values }: PlannedResource, name: string) =>
  textOf(childOf(values, name))?.toLowerCase();
const idOf = (resource: PlannedResource) => textAt(resource, 'id') ?? '';
const lastPartOf = (id: string) => id.split(SEPARATOR).at(-1) ?? '';
