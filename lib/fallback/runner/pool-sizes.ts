/** The fields that decide a pool's size. A write sends back all the others untouched. */
export interface AgentPool {
  readonly name: string;
  readonly properties?: {
    readonly provisioningState?: string | null;
    readonly count?: number | null;
    readonly enableAutoScaling?: boolean | null;
    readonly minCount?: number | null;
    readonly maxCount?: number | null;
    readonly availabilityZones?: readonly string[] | null;
    readonly mode?: string | null;
    readonly osType?: string | null;
    readonly nodeLabels?: Readonly<Record<string, string>> | null;
    readonly nodeTaints?: readonly string[] | null;
  } | null;
}

type Trait = 'mode' | 'osType' | 'nodeTaints' | 'nodeLabels';

export interface SetNames {
  readonly name: string;
  /** Those of the set's pools whose size the code leaves open. */
  readonly pools: readonly string[];
  /** All the pools that the stack declares in the cluster. */
  readonly declared: readonly string[];
  /** The set is new and another has gone, which may have had another purpose. */
  readonly isSwap: boolean;
}

export interface InheritedSize {
  readonly pool: AgentPool;
  readonly size: number;
  readonly from: readonly string[];
}

/** What an old pool may have in common with a new one, from the surest sign to the weakest. */
const LIKENESSES: readonly (readonly Trait[])[] = [
  ['mode', 'osType', 'nodeTaints', 'nodeLabels'],
  ['mode', 'osType', 'nodeTaints'],
  ['mode', 'osType'],
  ['mode'],
  [],
];

const ZONE_AND_SUFFIX = /^[123]?([0-9a-f]{2,4})?$/;

/** How large each new pool must be, to hold the nodes of the old pools in its zones. */
export function inheritedSizes(set: SetNames, live: readonly AgentPool[]): InheritedSize[] {
  const heirs = live.filter(({ name }) => set.pools.includes(name));
  const olds = forerunners(
    set,
    heirs,
    live.filter(({ name }) => !set.declared.includes(name)),
  );
  const heirsOf = (old: AgentPool) => heirs.filter((heir) => sharesZone(heir, old));
  const shareOf = (old: AgentPool) => Math.ceil(countOf(old) / (heirsOf(old).length || 1));

  return heirs.flatMap((pool) => {
    const isOneForOne = heirs.length === 1 && olds.length === 1;
    const from = olds.filter((old) => isOneForOne || sharesZone(pool, old));
    const { enableAutoScaling, maxCount } = pool.properties ?? {};
    const most = enableAutoScaling ? (maxCount ?? Infinity) : Infinity;
    const size = Math.min(
      most,
      from.reduce((total, old) => total + shareOf(old), 0),
    );
    return size > 0 ? [{ pool, size, from: from.map(({ name }) => name) }] : [];
  });
}

/**
 * Terraform tells nobody what a resource was called before, so the old pools are found among those
 * that the stack does not declare. They are the ones named after the set and, in each zone that has
 * none of these, the largest of those that are most like the new pool.
 */
function forerunners(
  set: SetNames,
  heirs: readonly AgentPool[],
  others: readonly AgentPool[],
): AgentPool[] {
  const found = others.filter(
    ({ name }) => name.startsWith(set.name) && ZONE_AND_SUFFIX.test(name.slice(set.name.length)),
  );
  const isFound = (zone: string) => found.some((old) => zonesOf(old).includes(zone));
  // A set's only pool has moved to other zones.
  if (heirs.length === 1 && found.length === 1 && !heirs.flatMap(zonesOf).some(isFound))
    return found;

  const largestFirst = others.toSorted((a, b) => countOf(b) - countOf(a));
  for (const traits of LIKENESSES) {
    // A new set, or a zone beside those found, may have no forerunner. It needs a closer likeness.
    if (set.isSwap && !traits.includes('nodeTaints')) break;
    if (found.length > 0 && !traits.includes('mode')) break;
    for (const old of largestFirst) {
      const isForerunner = heirs.some(
        (heir) =>
          zonesOf(heir).some((zone) => zonesOf(old).includes(zone) && !isFound(zone)) &&
          traits.every((trait) => traitOf(old, trait) === traitOf(heir, trait)),
      );
      if (isForerunner) found.push(old);
    }
  }
  return found;
}

const countOf = ({ properties }: AgentPool) => properties?.count ?? 0;

/** A pool without zones can have nodes in any. */
function zonesOf({ properties }: AgentPool): readonly string[] {
  return properties?.availabilityZones?.length ? properties.availabilityZones : ['1', '2', '3'];
}

function sharesZone(one: AgentPool, other: AgentPool): boolean {
  return zonesOf(one).some((zone) => zonesOf(other).includes(zone));
}

function traitOf({ properties }: AgentPool, trait: Trait): string {
  const value = properties?.[trait] ?? [];
  if (typeof value === 'string') return value;
  return JSON.stringify(
    (trait === 'nodeTaints' ? Object.values(value) : Object.entries(value)).sort(),
  );
}
