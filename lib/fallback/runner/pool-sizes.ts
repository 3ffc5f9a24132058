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
  /** The set's new pools whose size the code leaves open. */
  readonly pools: readonly string[];
  /** All the pools that the stack declares in the cluster. */
  readonly declared: readonly string[];
  /** The pools were added while others went, which may have had another purpose. */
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

const ZONES = ['1', '2', '3'];
const ZONE_AND_SUFFIX = /^[123]?([0-9a-f]{2,4})?$/;

/** How large each new pool must be, to hold its share of the old pools' nodes. */
export function inheritedSizes(set: SetNames, live: readonly AgentPool[]): InheritedSize[] {
  const heirs = live.filter(({ name }) => set.pools.includes(name));
  const olds = forerunners(
    set,
    heirs,
    live.filter(({ name }) => !set.declared.includes(name)),
  );
  // The nodes of a zone that the set has left go to the zones that it has gained.
  const pioneers = heirs.filter((heir) => zonesOf(heir).some((zone) => !covers(olds, zone)));
  const heirsOf = (old: AgentPool) => {
    const beside = heirs.filter((heir) => zonesOf(old).some((zone) => covers([heir], zone)));
    return beside.length > 0 ? beside : pioneers;
  };
  const shareOf = (old: AgentPool) => Math.ceil(countOf(old) / heirsOf(old).length);

  return heirs.flatMap((pool) => {
    const from = olds.filter((old) => heirsOf(old).includes(pool));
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
 * that the stack does not declare. They are the ones named after the set and, until they have as many
 * zones as the new pools, the largest of those that are most like these, from the same zones first.
 */
function forerunners(
  set: SetNames,
  heirs: readonly AgentPool[],
  others: readonly AgentPool[],
): AgentPool[] {
  const found = others.filter(
    ({ name }) => name.startsWith(set.name) && ZONE_AND_SUFFIX.test(name.slice(set.name.length)),
  );
  const wanted = ZONES.filter((zone) => covers(heirs, zone));
  const isShort = () => ZONES.filter((zone) => covers(found, zone)).length < wanted.length;
  const largestFirst = others.toSorted((a, b) => countOf(b) - countOf(a));
  const search = (traits: readonly Trait[], zones: readonly string[]) => {
    for (const old of largestFirst) {
      const fillsGap = zones.some((zone) => covers([old], zone) && !covers(found, zone));
      const isAlike = heirs.some((heir) =>
        traits.every((trait) => traitOf(old, trait) === traitOf(heir, trait)),
      );
      if (isShort() && fillsGap && isAlike) found.push(old);
    }
  };

  for (const traits of LIKENESSES) {
    // A new set, or a zone beside those found, may have no forerunner. It needs a closer likeness.
    const isClose = traits.includes('nodeTaints');
    if ((set.isSwap && !isClose) || (found.length > 0 && !traits.includes('mode'))) break;
    search(traits, wanted);
    if (isClose) search(traits, ZONES);
  }
  return found;
}

const countOf = ({ properties }: AgentPool) => properties?.count ?? 0;

/** A pool without zones can have nodes in any. */
function zonesOf({ properties }: AgentPool): readonly string[] {
  return properties?.availabilityZones?.length ? properties.availabilityZones : ZONES;
}

function covers(pools: readonly AgentPool[], zone: string): boolean {
  return pools.some((pool) => zonesOf(pool).includes(zone));
}

function traitOf({ properties }: AgentPool, trait: Trait): string {
  const value = properties?.[trait] ?? [];
  if (typeof value === 'string') return value;
  return JSON.stringify(
    (trait === 'nodeTaints' ? Object.values(value) : Object.entries(value)).sort(),
  );
}
