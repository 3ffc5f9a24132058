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

/**
 * How large each new pool must be. Terraform tells nobody what a resource was called before, so the
 * old pools are found among those that the stack does not declare: by the set's name or, where that
 * has changed, as the largest of those that are most like the new pool.
 */
export function inheritedSizes(set: SetNames, live: readonly AgentPool[]): InheritedSize[] {
  const heirs = live.filter(({ name }) => set.pools.includes(name));
  const others = live.filter(({ name }) => !set.declared.includes(name));
  const namesakes = others.filter(
    ({ name }) => name.startsWith(set.name) && ZONE_AND_SUFFIX.test(name.slice(set.name.length)),
  );
  const heirsOf = (old: AgentPool) => heirs.filter((heir) => sharesZone(heir, old));
  const shareOf = (old: AgentPool) =>
    Math.ceil((old.properties?.count ?? 0) / (heirsOf(old).length || 1));

  return heirs.flatMap((pool) => {
    const from =
      namesakes.length > 0
        ? namesakes.filter(
            (old) => sharesZone(pool, old) || (heirs.length === 1 && namesakes.length === 1),
          )
        : mostLike(
            pool,
            others.filter((old) => sharesZone(pool, old)),
            set.isSwap,
          )
            .sort((a, b) => shareOf(b) - shareOf(a))
            .slice(0, 1);
    const { enableAutoScaling, maxCount } = pool.properties ?? {};
    const most = enableAutoScaling ? (maxCount ?? Infinity) : Infinity;
    const size = Math.min(
      most,
      from.reduce((total, old) => total + shareOf(old), 0),
    );
    return size > 0 ? [{ pool, size, from: from.map(({ name }) => name) }] : [];
  });
}

function sharesZone(one: AgentPool, other: AgentPool): boolean {
  const [a, b] = [
    one.properties?.availabilityZones ?? [],
    other.properties?.availabilityZones ?? [],
  ];
  return a.length === 0 || b.length === 0 || a.some((zone) => b.includes(zone));
}

/** A replaced pool surely has a forerunner. A new set has one only if it can take the same pods. */
function mostLike(pool: AgentPool, candidates: readonly AgentPool[], isSwap: boolean): AgentPool[] {
  const groups = LIKENESSES.filter((traits) => !isSwap || traits.includes('nodeTaints')).map(
    (traits) =>
      candidates.filter((old) =>
        traits.every((trait) => traitOf(old, trait) === traitOf(pool, trait)),
      ),
  );
  return groups.find((group) => group.length > 0) ?? [];
}

function traitOf({ properties }: AgentPool, trait: Trait): string {
  const value = properties?.[trait] ?? [];
  if (typeof value === 'string') return value;
  return JSON.stringify(
    (trait === 'nodeTaints' ? Object.values(value) : Object.entries(value)).sort(),
  );
}
