import {
  TerraformDataSource,
  TerraformModule,
  type TerraformResource,
  TerraformStack,
} from 'cdktf';
import { Construct } from 'constructs';
import { expression } from '../../fallback/terraform-text';
import { StackOrdering } from '../../ordering/stack-ordering';
import { addressOf, resourcesIn } from '../../ordering/stack-reader';
import { spellingOf } from '../../ordering/token-resolver';
import { groupBy, sortedBy } from '../../terraform/collections';
import { digest } from '../../terraform/symbols';
import { hasCreateBeforeDestroy, poolsByCluster } from '../shared/aks-cluster';
import { type Condition, keepLifecycle } from '../shared/lifecycle';
import { RunStamp } from '../shared/run-stamp';
import { StoredValue } from '../shared/stored-value';
import { guardOrder } from './order-guard';
import { isSingle, type PoolSet, SetCapacity } from './set-capacity';
import { Turnover } from './turnover';
import { Upstream } from './upstream';

const HOME = '@pools';
const SWAP_PROBLEM =
  'This plan would delete a pool before it creates %s. Apply with both the old pools and the new, ' +
  'then remove the old ones. Or set createBeforeDestroy: true on the old set and apply that alone ' +
  'first. If a set only has a new ID, give it renamedFrom. To accept a time without nodes, set ' +
  'allowDowntime on the new set.';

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
    ({ owner }) => owner.node.scopes.every(isInTree),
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

class ClusterCapacity extends Construct {
  constructor(
    scope: Construct,
    id: string,
    private readonly sets: readonly PoolSet[],
    private readonly pools: readonly TerraformResource[],
    private readonly upstream: Upstream,
  ) {
    super(scope, id);
    this.createFirstIfHarmless();
    const capacities = sets.map((set) => SetCapacity.declare(set));
    const turnover = new Turnover(this, 'turnover', sets[0]?.clusterId ?? '', pools);
    const ready = this.holdOldPools(this.keepSizes(capacities, turnover));
    keepLifecycle(ready, { postcondition: [this.refuseSwaps(turnover)] });
    guardOrder(this, pools, capacities, upstream);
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

  private keepSizes(capacities: readonly SetCapacity[], turnover: Turnover): TerraformResource[] {
    const steps: TerraformResource[] = [];
    const createdFirst = this.pools.filter(hasCreateBeforeDestroy);
    if (createdFirst.length === 0) return steps;
    const hasLeftAt = turnover.departures('created-first', createdFirst);
    const isSuccessor = (pool: TerraformResource) => hasLeftAt(turnover.arrivalOf(pool));
    for (const capacity of capacities)
      steps.push(...capacity.keepSizes(this.pools, steps.slice(-1), isSuccessor));
    return steps;
  }

  /**
   * An old `create_before_destroy` pool is deleted once all that depended on it is updated. This is
   * updated last, on lanes too, and is still to be updated after an apply that failed.
   */
  private holdOldPools(steps: readonly TerraformResource[]): StoredValue {
    const names = this.pools.filter(isSingle).map((pool) => pool.getStringAttribute('name'));
    const ready = new StoredValue(this, 'ready', () => ({
      input: expression`jsonencode(${[...this.pools.map(addressOf), ...names]})`,
    }));
    ready.dependsOn = [...this.pools, ...steps].map(addressOf);
    return ready;
  }

  /** Stops a plan that deletes a pool first and adds another. */
  private refuseSwaps(turnover: Turnover): Condition {
    const { pools } = this;
    const exempt = new Set<TerraformResource>(
      this.sets.flatMap((set) => (set.allowDowntime ? set.members.map(({ pool }) => pool) : [])),
    );
    const successors = pools.filter((pool) => !exempt.has(pool));
    const deletedFirst = successors.filter((pool) => !hasCreateBeforeDestroy(pool));
    const hasLeft = turnover.departures('deleted-first', deletedFirst)(RunStamp.now);
    const paths = successors.map(
      (pool) => expression`${turnover.arrivalOf(pool)} == ${RunStamp.now} ? ${pool.node.path} : ""`,
    );
    const added = expression`join(", ", compact(${paths}))`;
    return {
      condition: expression`${added} == "" || !${hasLeft}`,
      error_message: expression`format(${SWAP_PROBLEM}, ${added})`,
    };
  }
}

function isInTree(construct: Construct): boolean {
  const { scope, id } = construct.node;
  return !scope || scope.node.tryFindChild(id) === construct;
}
