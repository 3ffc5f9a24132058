// Sorts the stacks that name a parent alike into the circles that share one.
import { groupBy, sortedBy } from '../terraform/collections';
import type { DependencyGraph } from '../terraform/dependency-graph';
import { readable } from '../terraform/symbols';
import { Family, inputsOf, realmOf, type Site } from './stack-sites';

type Sites = readonly Site[];
type Link = readonly [Site, Site];

export interface Circle {
  readonly members: Sites;
  /** Sites of which some may belong here too. */
  readonly undecidedAmong?: Sites;
}

/**
 * A site that says too little to be told from others is in the circle of each. But where the stacks
 * only imply that there are several parents, that would tie staging to prod, so it joins none.
 */
export function circlesAmong(sites: Sites, given: DependencyGraph): Circle[] {
  if (mayBeOne(sites)) return [{ members: sites }];

  const sorted = sortedBy(sites, ({ id }) => id);
  const families = joined(
    sorted.map((site) => new Family([site])),
    [...linksByOrder(sorted, given), ...linksWithin(groupBy(sorted, realmOf))],
  );
  return placesOf(families).flatMap((place): Circle[] => {
    const members = place.flatMap((family) => family.sites);
    if (mayBeOne(members)) return [{ members }];
    const parts = joined(place, linksByClient(members));
    const unsettled = new Set(
      parts.filter((one) => parts.some((other) => one !== other && !areSettled(one, other))),
    );
    const undecidedAmong = [...unsettled].flatMap((family) => family.sites);
    return parts.map((part) => ({
      members: part.sites,
      undecidedAmong: unsettled.has(part) ? undecidedAmong : undefined,
    }));
  });
}

/** Whether nothing but its name says that the sites have one parent. */
export function isSharedByNameOnly(sites: Sites): boolean {
  const realms = new Set(sites.map(realmOf));
  return !sites.some(({ creates }) => creates) && (realms.size > 1 || realms.has(undefined));
}

function mayBeOne(sites: Sites): boolean {
  // A variable for each stack is how one program serves several subscriptions.
  const inputs = new Set(sites.map(inputsOf));
  const haveOwnInputs = inputs.size > 1 && !inputs.has('');
  return !holdsApart(sites) && (!haveOwnInputs || sites.some(({ creates }) => creates));
}

function holdsApart(sites: Sites): boolean {
  const earlier = new Family([]);
  for (const site of sites) {
    if (earlier.isApartFrom(new Family([site]))) return true;
    earlier.add([site]);
  }
  return false;
}

/** Variables of one name get one value in one deployment, so only those of two names tell anything. */
function areSettled(one: Family, other: Family): boolean {
  if (one.isApartFrom(other)) return true;
  const [own, theirs] = [one, other].map(({ sites: [site] }) => site && readable(inputsOf(site)));
  return Boolean(own && theirs && own !== theirs);
}

/** From each site to the nearest that it follows. It belongs with a creator before it, even if prod follows staging. */
function linksByOrder(sites: Sites, given: DependencyGraph): Link[] {
  const byStack = groupBy(sites, ({ stack }) => stack);
  const links = sites.flatMap((later) =>
    given
      .closure([later.stack], (stack) => stack === later.stack || !byStack.has(stack))
      .flatMap((stack) => [...given.dependenciesOf(stack)])
      .flatMap((stack) => byStack.get(stack) ?? [])
      .map((earlier): Link => [later, earlier]),
  );
  const rankOf = ([later, earlier]: Link) => Number(later.creates) - Number(earlier.creates);
  return links.sort((a, b) => rankOf(a) - rankOf(b));
}

/** A client ID never parts two stacks. But where each parent is known by its own, it says who belongs there. */
function linksByClient(sites: Sites): Link[] {
  const byClient = groupBy(sites, ({ client }) => client);
  if ([...byClient.values()].some(holdsApart)) return [];
  const marksParent = ({ creates, declares }: Site) => creates || declares.length > 0;
  return linksWithin([...byClient].filter(([, alike]) => alike.some(marksParent)));
}

function linksWithin(groups: Iterable<[string | undefined, Sites]>): Link[] {
  return [...groups].flatMap(([key, [first, ...others]]) =>
    key === undefined || !first ? [] : others.map((site): Link => [site, first]),
  );
}

/** Joins families along each link in turn, unless that would bring together two that are apart. */
function joined(families: readonly Family[], links: readonly Link[]): Family[] {
  const copies = families.map(({ sites }) => new Family(sites));
  const familyOf = new Map(copies.flatMap((family) => family.sites.map((site) => [site, family])));
  for (const link of links) {
    const [small, large] = link
      .flatMap((site) => familyOf.get(site) ?? [])
      .sort((a, b) => a.sites.length - b.sites.length);
    if (!small || !large || small === large || small.isApartFrom(large)) continue;
    large.add(small.sites);
    for (const site of small.sites) familyOf.set(site, large);
  }
  return [...new Set(familyOf.values())];
}

/** The largest sets of families whose settings agree. One that states too little is in several. */
function placesOf(families: readonly Family[]): Family[][] {
  const places: Family[][] = [];
  const placed = new Set<Family>();
  for (const seed of families) {
    if (placed.has(seed)) continue;
    const place = [seed];
    const whole = new Family(seed.sites);
    for (const family of families) {
      if (family === seed || family.liesElsewhereThan(whole)) continue;
      place.push(family);
      placed.add(family);
      whole.add(family.sites);
    }
    placed.add(seed);
    places.push(place);
  }
  return places;
}
