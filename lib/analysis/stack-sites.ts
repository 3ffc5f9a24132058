// Weighs the evidence that parents of one name, in several stacks, are different things.
import type { Match } from '../hazards/parents';
import { ANY_REALM, type Identity, type SignIn } from '../hazards/provider';
import { groupBy, sortedBy } from '../terraform/collections';
import type { DependencyGraph } from '../terraform/dependency-graph';
import { isDoubtful, isSymbolic, readable } from '../terraform/symbols';

/** What one stack shows of a parent that it names. A stack with two provider configurations may have two. */
export interface Site extends SignIn {
  readonly id: string;
  readonly stack: string;
  readonly realm: readonly string[];
  readonly creates: boolean;
  /** The children that it declares in the parent, of those whose names another stack uses too. */
  readonly declares: ReadonlySet<object>;
}

/** The sites that share one parent. */
export interface Circle {
  readonly members: Family;
  /** Sites of which some may belong here too. */
  readonly undecidedAmong?: Family;
}

type Family = readonly Site[];
type Relation = (one: Site, other: Site) => boolean;

/** @param identity that of a rule with parents of its own, which no provider's settings bear on */
export function siteOf(
  { resource, parent }: Match,
  identity: Identity | undefined,
  roles: Pick<Site, 'creates' | 'declares'>,
): Site {
  const { name: stack, providers } = resource.inventory;
  const { realm } = (identity ?? providers).parentOf(parent, resource);
  const { bounds = [], client } = (identity ? undefined : providers.signInOf?.(resource)) ?? {};
  return { ...roles, id: [stack, ...realm, ...bounds].join(' '), stack, realm, bounds, client };
}

/**
 * A site that says too little to be told from others is in the circle of each. But where the stacks
 * only imply that there are several parents, that would tie staging to prod, so it joins none.
 */
export function circlesAmong(sites: Family, given: DependencyGraph): Circle[] {
  if (!somePair(sites, sites, (a, b) => areApart(a, b) || haveOwnInputs(a, b)))
    return [{ members: sites }];

  const sorted = sortedBy(sites, ({ id }) => id);
  const links = [...linksByOrder(sorted, given), ...pairsOf(sorted, haveOneRealm)];
  const families = joined(
    sorted.map((site) => [site]),
    links,
  );
  return placesOf(families).flatMap((place): Circle[] => {
    const members = place.flat();
    if (!holdsSeveralParents(members)) return [{ members }];
    const parts = joined(place, linksByClient(members));
    const isSettled = (one: Family, other: Family) =>
      one === other || somePair(one, other, (a, b) => areApart(a, b) || nameOtherInputs(a, b));
    const unsettled = parts.filter((one) => !parts.every((other) => isSettled(one, other))).flat();
    return parts.map((part) => ({
      members: part,
      undecidedAmong: part.some((site) => unsettled.includes(site)) ? unsettled : undefined,
    }));
  });
}

/** Whether nothing but its name says that the sites have one parent. */
export function isSharedByNameOnly(sites: Family): boolean {
  return (
    !sites.some(({ creates }) => creates) && somePair(sites, sites, (a, b) => !haveOneRealm(a, b))
  );
}

function holdsSeveralParents(sites: Family): boolean {
  if (somePair(sites, sites, createOneThing)) return true;
  // A variable for each stack is how one program serves several subscriptions.
  return (
    !sites.some(({ creates }) => creates) &&
    sites.every((site) => sites.some((other) => haveOwnInputs(site, other)))
  );
}

const isStated = (part = ANY_REALM) => part !== ANY_REALM && !isSymbolic(part);
const isInput = (part = ANY_REALM) => isSymbolic(part) && !isDoubtful(part);

const areApart: Relation = (a, b) => areStatedApart(a, b) || createOneThing(a, b);

const areStatedApart: Relation = (a, b) =>
  differ(a.realm, b.realm, isStated) ||
  (!haveOneRealm(a, b) && differ(a.bounds, b.bounds, isStated));

/** Two stacks cannot both create one thing: neither the parent, nor a child of one name in it. */
const createOneThing: Relation = (a, b) =>
  a.stack !== b.stack &&
  ((a.creates && b.creates) ||
    (!stateOneRealm(a, b) && [...a.declares].some((child) => b.declares.has(child))));

const haveOneRealm: Relation = (a, b) =>
  a.realm.every((part, at) => part !== ANY_REALM && part === b.realm[at]);

const stateOneRealm: Relation = (a, b) => haveOneRealm(a, b) && a.realm.every(isStated);

const haveOwnInputs: Relation = (a, b) => differ(a.realm, b.realm, isInput);

const nameOtherInputs: Relation = (a, b) =>
  haveOwnInputs(a, b) && readable(a.realm.join()) !== readable(b.realm.join());

function differ(
  one: SignIn['bounds'],
  other: SignIn['bounds'],
  counts: (part?: string) => boolean,
): boolean {
  return one.some((part, at) => part !== other[at] && counts(part) && counts(other[at]));
}

function somePair(some: Family, others: Family, holds: Relation): boolean {
  return some.some((one) => others.some((other) => holds(one, other)));
}

function pairsOf(sites: Family, holds: Relation): [Site, Site][] {
  return sites.flatMap((one) =>
    sites.flatMap((other): [Site, Site][] =>
      one.stack !== other.stack && holds(one, other) ? [[one, other]] : [],
    ),
  );
}

/** The closest come first: a stack belongs with the nearest creator that it follows, even if prod follows staging. */
function linksByOrder(sites: Family, given: DependencyGraph): [Site, Site][] {
  const distance = (later: Site, earlier: Site) =>
    given.path(later.stack, earlier.stack)?.length ?? 0;
  return pairsOf(sites, (later, earlier) => distance(later, earlier) > 0).sort(
    ([a, earlierA], [b, earlierB]) =>
      Number(earlierB.creates) - Number(earlierA.creates) ||
      distance(a, earlierA) - distance(b, earlierB),
  );
}

/** A client ID never parts two stacks. But where each parent is known by its own, it says who belongs there. */
function linksByClient(sites: Family): [Site, Site][] {
  if (somePair(sites, sites, (a, b) => a.client === b.client && areApart(a, b))) return [];
  return [...groupBy(sites, ({ client }) => client)].flatMap(([client, alike]) =>
    client !== undefined && somePair(alike, sites, areApart) ? pairsOf(alike, () => true) : [],
  );
}

/** Joins families along each link in turn, unless that would bring together two that are apart. */
function joined(families: readonly Family[], links: readonly [Site, Site][]): Family[] {
  const familyOf = new Map(families.flatMap((family) => family.map((site) => [site, family])));
  for (const link of links) {
    const [one = [], other = []] = link.map((site) => familyOf.get(site));
    if (one === other || somePair(one, other, areApart)) continue;
    const both = [...one, ...other];
    for (const site of both) familyOf.set(site, both);
  }
  return [...new Set(familyOf.values())];
}

/** The largest sets of families whose settings agree. One that states too little is in several. */
function placesOf(families: readonly Family[]): Family[][] {
  const places: Family[][] = [];
  for (const seed of families) {
    if (places.some((place) => place.includes(seed))) continue;
    const place = [seed];
    for (const family of families)
      if (family !== seed && !somePair(family, place.flat(), areStatedApart)) place.push(family);
    places.push(place);
  }
  return places;
}
