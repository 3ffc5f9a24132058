import {
  TerraformDataSource,
  TerraformModule,
  type TerraformResource,
  TerraformStack,
} from 'cdktf';
import { Construct } from 'constructs';
import { type Code, exactText, expression, valueOf } from '../../fallback/terraform-text';
import { StackOrdering } from '../../ordering/stack-ordering';
import { addressOf, resourcesIn } from '../../ordering/stack-reader';
import { spellingOf } from '../../ordering/token-resolver';
import { groupBy, sortedBy } from '../../terraform/collections';
import { digest } from '../../terraform/symbols';
import { hasCreateBeforeDestroy, poolsByCluster } from '../shared/aks-cluster';
import { type Condition, keepLifecycle } from '../shared/lifecycle';
import { adoptedIn } from '../shared/moves';
import { THIS_RUN } from '../shared/run-stamp';
import { StoredValue } from '../shared/stored-value';
import { isInTree } from '../shared/tree';
import { type ClusterHistory, liveNamesOf, type PoolSet, SetCapacity } from './set-capacity';
import { arrivalsOf, named, Stamps } from './stamps';
import { Upstream } from './upstream';

const HOME = '@pools';
const SWAP_PROBLEM =
  'This plan would delete a pool before it creates %s. Apply with both the old pools and the new, ' +
  'then remove the old ones. Or apply createBeforeDestroy: true on the old set alone first, and ' +
  'give it to the new set too. If a set only has a new ID, give it renamedFrom. To accept a time ' +
  'without nodes, set allowDowntime on the new set.';
const ORDER_PROBLEM =
  'This plan changes which pool waits for which, and replaces pools too. Doing both at once can end ' +
  'in the error Cycle. First apply the change of dependsOn alone, then the rest.';

const setsByStack = new WeakMap<TerraformStack, PoolSet[]>();
const createdFirst = new WeakSet<TerraformResource>();

/**
 * Has new pools come up before old ones go, or the plan stop. It is decided at synthesis, for all the
 * pools that a stack has in a cluster.
 */
export function keepCapacity(set: PoolSet): void {
  const stack = TerraformStack.of(set.owner);
  setsByStack.set(stack, [...(setsByStack.get(stack) ?? []), set]);
  for (const resource of resourcesIn(set.owner)) {
    keepLifecycle(resource, () =>
      createdFirst.has(resource) ? { create_before_destroy: true } : {},
    );
  }
  StackOrdering.of(stack).beforeOrdering(declareAll);
}

function declareAll(stack: TerraformStack): void {
  stack.node.tryRemoveChild(HOME);
  const home = new Construct(stack, HOME);
  const pools = poolsByCluster(stack);
  const upstream = new Upstream(stack, [...pools.values()].flat());
  const sets = sortedBy(setsByStack.get(stack) ?? [], ({ owner }) => owner.node.path).filter(
    ({ owner }) => isInTree(owner),
  );
  for (const [cluster, own] of groupBy(sets, ({ clusterId }) => spellingOf(stack, clusterId))) {
    const all = sortedBy(pools.get(cluster) ?? [], addressOf);
    new ClusterCapacity(home, digest(cluster), own, all, upstream);
  }
}

/**
 * An extension that a data source or a module waits for cannot wait for the pools, since that would
 * defer reads. The pools then wait for the extension.
 */
function mayFollowExtension(stack: TerraformStack): boolean {
  const hasObserver = stack.node
    .findAll()
    .some(
      (each) =>
        (each instanceof TerraformModule || TerraformDataSource.isTerraformDataSource(each)) &&
        each.dependsOn?.length,
    );
  return (
    hasObserver &&
    resourcesIn(stack).some(
      (each) => each.terraformResourceType === 'azurerm_kubernetes_cluster_extension',
    )
  );
}

class ClusterCapacity extends Construct implements ClusterHistory {
  private readonly capacities: readonly SetCapacity[];
  private readonly stamps: Stamps;
  /** When each pool came, and each of as many numbered places. */
  private readonly times: Readonly<Record<'pools' | 'places', Code>>;
  /** The pools that exist already, under an address that had no stamp. */
  private readonly adopted: readonly string[];

  constructor(
    scope: Construct,
    id: string,
    private readonly sets: readonly PoolSet[],
    readonly pools: readonly TerraformResource[],
    private readonly upstream: Upstream,
  ) {
    super(scope, id);
    this.createFirstIfHarmless();
    this.capacities = sets.map((set) => SetCapacity.declare(set));
    this.adopted = adoptedIn(TerraformStack.of(this));
    const places = pools.map((_, index) => `place-${index}`);
    const deletedFirst = this.protectedPools.filter((pool) => !hasCreateBeforeDestroy(pool));
    this.stamps = new Stamps(this, sets[0]?.clusterId ?? '', pools, {
      ...arrivalsOf(places),
      ...arrivalsOf(pools.filter((pool) => !this.capacityOf(pool)).map(addressOf)),
      'deleted-first': digest(deletedFirst.map(addressOf).join()),
      order: digest(this.reversedPairs().join()),
    });
    const list = (name: string, times: Code[]) =>
      named(this, name, valueOf(`[${times.join(', ')}]`));
    this.times = {
      pools: list(
        'arrivals',
        pools.map((pool) => this.arrivalOf(pool)),
      ),
      places: list(
        'places',
        places.map((place) => this.stamps.timeOf(place)),
      ),
    };

    const steps: TerraformResource[] = [];
    for (const capacity of this.capacities)
      steps.push(...capacity.keepSizes(this, steps.slice(-1)));
    keepLifecycle(this.holdOldPools(steps), {
      postcondition: [this.refuseSwaps(), this.refuseCycle()],
    });
  }

  /** A pool that was only moved here has no such time. */
  arrivalOf(pool: TerraformResource): Code {
    if (this.adopted.includes(addressOf(pool))) return '"never"';
    return (
      this.capacityOf(pool)?.stamps.timeOf(pool.node.id) ?? this.stamps.timeOf(addressOf(pool))
    );
  }

  /** No expression can see a resource that has left the code, but one can count: more pools came than places. */
  hasPoolLeftAt(time: Code): Code {
    const newIn = (times: Code) => `length([for time in ${times} : time if time == ${time}])`;
    return `${newIn(this.times.pools)} > ${newIn(this.times.places)}`;
  }

  private capacityOf(pool: TerraformResource): SetCapacity | undefined {
    return this.capacities.find(({ set }) => set.members.some((member) => member.pool === pool));
  }

  private get protectedPools(): TerraformResource[] {
    return this.pools.filter((pool) => !this.capacityOf(pool)?.set.allowDowntime);
  }

  /**
   * Only `create_before_destroy` makes Terraform create one pool before it deletes another. It
   * spreads to all that a pool waits for, so it is the default only where that is nothing of the user's.
   */
  private createFirstIfHarmless(): void {
    const own = this.sets.flatMap(({ owner }) => resourcesIn(owner));
    const isOwn = (resource?: TerraformResource) => resource && own.includes(resource);
    const isHarmless =
      !mayFollowExtension(TerraformStack.of(this)) &&
      this.sets.every(
        ({ allowDowntime, members }) =>
          !allowDowntime && members.every((member) => member.createBeforeDestroy !== false),
      ) &&
      this.pools.every((pool) => isOwn(pool) && this.upstream.of(pool).every(isOwn));
    for (const resource of own) {
      if (isHarmless) createdFirst.add(resource);
      else createdFirst.delete(resource);
    }
  }

  /**
   * An old `create_before_destroy` pool is deleted once all that depended on it is updated. This is
   * updated last, on lanes too, and is still to be updated after an apply that failed.
   */
  private holdOldPools(steps: readonly TerraformResource[]): StoredValue {
    const ready = new StoredValue(this, 'ready', () => ({
      input: expression`jsonencode(${[...this.pools.map(addressOf), ...liveNamesOf(this.pools)]})`,
    }));
    ready.dependsOn = [...this.pools, ...steps].map(addressOf);
    return ready;
  }

  /** Stops a plan in which a pool leaves and another comes, unless all that come or go are created first. */
  private refuseSwaps(): Condition {
    const paths = this.protectedPools.map(
      (pool) =>
        expression`${valueOf(`${this.arrivalOf(pool)} == ${THIS_RUN}`)} ? ${pool.node.path} : ""`,
    );
    const added = named(this, 'added', expression`join(", ", compact(${paths}))`);
    const deletesFirst = `${this.stamps.isNew('deleted-first')} && ${this.hasPoolLeftAt(THIS_RUN)}`;
    return {
      condition: valueOf(`${added} == "" || !(${deletesFirst})`),
      error_message: expression`format(${SWAP_PROBLEM}, ${valueOf(added)})`,
    };
  }

  /**
   * State keeps the chain's old edges, so to reverse two pools while both are replaced ends in
   * `Cycle`. A condition fails earlier in the plan than that, and can say what to do.
   */
  private refuseCycle(): Condition {
    const counts = this.capacities.map(
      ({ isReplacing, set }) => `${isReplacing} ? ${set.members.length} : 0`,
    );
    return {
      condition: valueOf(`!(${this.stamps.isNew('order')}) || sum([${counts.join(', ')}]) < 2`),
      error_message: exactText(ORDER_PROBLEM),
    };
  }

  /** Each pool that the user has made wait for a later one of the chain, with that one. */
  private reversedPairs(): string[] {
    return this.pools.flatMap((pool, index) => {
      const awaited = this.upstream.of(pool);
      const later = this.pools.slice(index + 1).filter((other) => awaited.includes(other));
      return later.map((other) => `${addressOf(pool)} ${addressOf(other)}`);
    });
  }
}
