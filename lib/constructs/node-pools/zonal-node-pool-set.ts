import type { KubernetesClusterNodePool } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool';
import { TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { annotate } from '../../ordering/annotations';
import { guardAddress } from '../shared/address-guard';
import { clusterIdOf } from '../shared/aks-cluster';
import type { Timeouts } from '../shared/checks';
import { IdleWait } from '../shared/idle-wait';
import { isIgnored, statedArguments } from '../shared/lifecycle';
import { OrderedConstruct } from '../shared/ordered-construct';
import { asText, asTexts } from '../shared/tokens';
import { keepCapacity } from './capacity/keep-capacity';
import type { SetMember } from './capacity/pool-set';
import { placementsOf } from './layout';
import { TEMPORARY_NAME } from './names';
import { declarePool } from './pool';
import type { ZonalNodePoolSetProps } from './props';

const DEFAULT_TIMEOUTS = { create: '90m', update: '180m', delete: '90m' };

/**
 * AKS node pools across availability zones. They take turns with the cluster's other pools, so none
 * spends its timeout on the provider's subnet lock. Create and delete have 90 minutes; an update,
 * which may rebuild the pool, has 180.
 */
export class ZonalNodePoolSet extends OrderedConstruct {
  /** The pools, in the order of their zones. */
  readonly pools: readonly KubernetesClusterNodePool[];
  private readonly clusterId: string;
  private readonly timeouts: Timeouts;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: ZonalNodePoolSetProps,
  ) {
    super(scope, id, props);
    this.clusterId = clusterIdOf(this.checks, props.cluster);
    this.timeouts = this.checks.timeouts(props.timeouts, DEFAULT_TIMEOUTS);
    const placements = placementsOf(this.checks, props);
    const allowDowntime = this.checks.flag('allowDowntime', props.allowDowntime) === true;
    this.checkLanes();

    const shared = { ...this.meta, kubernetesClusterId: this.clusterId, timeouts: this.timeouts };
    const members = placements.map((placement) => declarePool(this, props, shared, placement));
    this.pools = members.map(({ pool }) => pool);
    for (const pool of this.pools) this.placeOnLane(this.track(pool));
    // One pool is enough to notice a new ID of the set.
    const [first] = members;
    if (first && !allowDowntime) {
      guardAddress(first.pool, {
        parent: this.clusterId,
        identity: first.codedName,
        loss: 'delete its pools and create others of the same names',
        movedFrom: placements[0]?.override.movedFrom,
      });
    }
    if (this.checks.flag('waitUntilIdle', props.waitUntilIdle)) this.waitUntilIdle(members);
    keepCapacity({
      owner: this,
      name: asText(props.name),
      layout: props.layout ?? 'per-zone',
      clusterId: this.clusterId,
      members,
      allowDowntime,
      timeout: this.timeouts.create ?? DEFAULT_TIMEOUTS.create,
      provider: props.lanes?.source ?? this.meta.provider,
    });
  }

  private waitUntilIdle(members: readonly SetMember[]): void {
    this.track(
      new IdleWait(this, {
        ...this.meta,
        task: 'wait-until-idle',
        clusterId: this.clusterId,
        members: () =>
          members.map(({ pool, hasSuffix, givenName }) => ({
            resource: pool,
            derived: {
              ...(hasSuffix && { name: givenName }),
              ...(isIgnored(statedArguments(pool), 'name') && { [TEMPORARY_NAME]: undefined }),
            },
          })),
        timeouts: this.timeouts,
        createBeforeDestroy: members.some(({ hasSuffix }) => hasSuffix),
      }),
    );
  }

  /** The pool that has nodes in a zone. */
  poolIn(zone: string): KubernetesClusterNodePool {
    return (
      this.pools.find((pool) => pool.zonesInput?.includes(zone)) ??
      this.checks.fail(
        'zone',
        zone,
        `The set has the zones [${asTexts(this.props.zones).join(', ')}]. Use pools.`,
      )
    );
  }

  private placeOnLane(pool: KubernetesClusterNodePool): void {
    const { lanes } = this.props;
    if (!lanes) return;
    pool.provider = lanes.source;
    if (pool.podSubnetIdInput === undefined) {
      lanes.place(pool, this.clusterId);
      return;
    }
    annotate(
      this,
      'info',
      'Pools with a pod subnet stay off the lanes and take turns on their virtual network: AKS ' +
        'updates the network for each one, and parallel updates fail with SetVNetOwnershipFailed.',
    );
  }

  private checkLanes(): void {
    const { lanes, provider } = this.props;
    if (!lanes) return;
    if (TerraformStack.of(lanes) !== TerraformStack.of(this)) {
      this.checks.fail('lanes', lanes, 'Providers cannot cross stacks: declare lanes in this one.');
    }
    if (provider && provider !== lanes.source) {
      const remedy = `The lanes copy ${lanes.source.node.path}: use that one, or omit it.`;
      this.checks.fail('provider', provider, remedy);
    }
  }
}
