import type { KubernetesClusterNodePool } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool';
import { TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { annotate } from '../../ordering/annotations';
import { IdleWait, type WaitUntilIdleProps } from '../shared/idle-wait';
import type { ProviderLanes } from './provider-lanes';
import {
  adopt,
  adoptedName,
  type AdoptionProps,
  checkAdoption,
  isAdopted,
} from '../shared/adoption';
import {
  AKS_CLUSTER,
  type AksCluster,
  clusterIdOf,
  hasCreateBeforeDestroy,
} from '../shared/aks-cluster';
import { guardAddress } from '../shared/address-guard';
import { isDeferred, type Timeouts } from '../shared/checks';
import { ignoreChanges, keepLifecycle } from '../shared/lifecycle';
import { azurerm } from '../shared/azurerm';
import { OrderedConstruct, type OrderedConstructProps } from '../shared/ordered-construct';
import { asText, asTexts } from '../shared/tokens';
import { keepCapacity } from './cluster-capacity';
import { PoolNames } from './names';
import type { SetMember } from './set-capacity';
import { checkSettings, type NodePoolSettings, overridden, poolArguments } from './settings';

/** What differs in one zone. Labels and tags add to the set's; other settings replace them. */
export interface ZoneOverride extends NodePoolSettings, AdoptionProps {
  /**
   * The pool's exact name. It takes no suffix, so a replacement needs another name.
   * @default the set's name and the zone; an adopted pool keeps the name that it has
   */
  readonly name?: string;
  /**
   * Replaces the set's choice. A pool that is adopted or has an exact name cannot take it.
   * @default the set's
   */
  readonly createBeforeDestroy?: boolean;
}

/** Props of `ZonalNodePoolSet`. `movedFrom` and `importId` stand here for a spanning pool only. */
export interface ZonalNodePoolSetProps
  extends OrderedConstructProps, NodePoolSettings, AdoptionProps, WaitUntilIdleProps {
  /** The cluster that the pools join. */
  readonly cluster: AksCluster;
  /** `apps` gives the pools `apps1`, `apps2` and `apps3`, or a spanning pool `apps`. */
  readonly name: string;
  /**
   * Availability zones, from `'1'` to `'3'`. Only a spanning pool takes tokens, or `[]` for a region
   * without zones.
   */
  readonly zones: readonly string[];
  /**
   * One pool in each zone, which the autoscaler needs for zonal disks, or one across them all.
   * @default 'per-zone'
   */
  readonly layout?: 'per-zone' | 'spanning';
  /**
   * What differs by zone, in the per-zone layout.
   * @default the pools are alike
   */
  readonly zoneOverrides?: Readonly<Record<string, ZoneOverride>>;
  /**
   * Lets one apply make any change to a pool: the new one comes up, and reaches the old one's size,
   * before the old one goes. Names gain a suffix of two to four characters that changes whenever the
   * pool must be rebuilt. Terraform spreads the setting to the cluster and the subnet.
   * @default names have no suffix, and pools are created first only if they refer to no resource of this stack
   */
  readonly createBeforeDestroy?: boolean;
  /**
   * Lets an apply delete a pool before the one that takes its place is up.
   * @default false: such a run stops before any pool is deleted, and says what to do
   */
  readonly allowDowntime?: boolean;
  /**
   * Runs pools side by side. Those with a pod subnet still take turns.
   * @default one pool of a cluster at a time
   */
  readonly lanes?: ProviderLanes;
}

const ZONES = ['1', '2', '3'];
const SPANNING = 'spanning';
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
  private readonly zones: readonly string[];

  constructor(
    scope: Construct,
    id: string,
    private readonly props: ZonalNodePoolSetProps,
  ) {
    super(scope, id, props);
    this.clusterId = clusterIdOf(this.checks, props.cluster);
    this.timeouts = this.checks.timeouts(props.timeouts, DEFAULT_TIMEOUTS);
    this.zones = asTexts(props.zones);
    this.checkLayout();
    this.checkLanes();

    const { layout, zoneOverrides, movedFrom, importId } = props;
    const zones = [...this.zones].sort();
    const members =
      layout === SPANNING
        ? [this.declare(SPANNING, '', zones, { movedFrom, importId })]
        : zones.map((zone) =>
            this.declare(`zone-${zone}`, zone, [zone], zoneOverrides?.[zone] ?? {}),
          );
    this.pools = members.map(({ pool }) => pool);
    if (this.checks.flag('waitUntilIdle', props.waitUntilIdle)) this.waitUntilIdle();
    keepCapacity({
      owner: this,
      name: asText(props.name),
      layout: layout ?? 'per-zone',
      clusterId: this.clusterId,
      members,
      allowDowntime: this.checks.flag('allowDowntime', props.allowDowntime) === true,
      timeout: this.timeouts.create ?? DEFAULT_TIMEOUTS.create,
      provider: props.lanes?.source ?? this.meta.provider,
    });
  }

  private waitUntilIdle(): void {
    this.track(
      new IdleWait(this, {
        ...this.meta,
        task: 'wait-until-idle',
        clusterId: this.clusterId,
        members: () => this.pools,
        timeouts: this.timeouts,
        createBeforeDestroy: this.pools.some(hasCreateBeforeDestroy),
      }),
    );
  }

  /** The pool that has nodes in a zone. */
  poolIn(zone: string): KubernetesClusterNodePool {
    return (
      this.pools.find((pool) => pool.zonesInput?.includes(zone)) ??
      this.checks.fail('zone', zone, `The set has the zones [${this.zones.join(', ')}]. Use pools.`)
    );
  }

  private declare(id: string, zone: string, zones: string[], override: ZoneOverride): SetMember {
    const { checks, props } = this;
    const {
      name: statedName,
      movedFrom,
      importId,
      createBeforeDestroy = props.createBeforeDestroy,
      ...differences
    } = override;
    const adoption = { movedFrom, importId };
    const settings = overridden(settingsOf(props), differences);
    checkSettings(checks, settings);
    checkAdoption(checks, azurerm(this).KubernetesClusterNodePool.tfResourceType, adoption);

    const names = new PoolNames(checks, settings.osType);
    const exactName = adoptedName(checks, `${AKS_CLUSTER}/agentPools`, adoption, statedName);
    const createsFirst = checks.flag('createBeforeDestroy', createBeforeDestroy) === true;
    const hasSuffix = createsFirst && !exactName && !isAdopted(adoption);
    const name =
      exactName === undefined
        ? names.derive(props.name, zone, hasSuffix)
        : names.check(`zoneOverrides["${zone}"].name`, exactName);
    const temporaryName = settings.temporaryNameForRotation;

    const pool = new (azurerm(this).KubernetesClusterNodePool)(this, id, {
      ...poolArguments(settings),
      ...this.meta,
      kubernetesClusterId: this.clusterId,
      name,
      zones: zones.length > 0 ? zones : undefined,
      temporaryNameForRotation:
        temporaryName === undefined
          ? names.temporary(name)
          : names.check('temporaryNameForRotation', temporaryName),
      timeouts: this.timeouts,
    });
    names.checkAtSynthesis(pool, name, hasSuffix);
    if (hasSuffix) {
      pool.name = names.suffixed(name, pool);
      keepLifecycle(pool, { create_before_destroy: true });
    } else if (createsFirst) warnOfFixedName(pool, zone, isAdopted(adoption));
    const hasLiveSize = settings.autoScaling !== undefined || settings.nodeCount === undefined;
    if (hasLiveSize) ignoreChanges(pool, ['node_count']);
    adopt(pool, adoption);
    if (isAdopted(adoption) && statedName === undefined) ignoreChanges(pool, ['name']);
    // One pool is enough to notice a new ID of the set.
    if (!props.allowDowntime && this.resources.length === 0) {
      const loss = 'delete its pools and create others of the same names';
      // Without its suffix, which is spelled anew when a value moves into a variable.
      guardAddress(pool, { identity: [this.clusterId, name], loss, movedFrom });
    }
    this.placeOnLane(pool);
    this.track(pool);
    // A new given name lets a replacement pass. Removing movedFrom or importId must not, and nor
    // must an exact name that costs the pool its create_before_destroy.
    const base = asText(props.name) + zone;
    const givenName = createsFirst ? names.suffixed(base, pool) : (asText(statedName) ?? base);
    return { pool, givenName, hasLiveSize, createBeforeDestroy };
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

  private checkLayout(): void {
    const { checks, zones } = this;
    const { layout = 'per-zone', zoneOverrides = {}, temporaryNameForRotation } = this.props;
    checks.oneOf('layout', checks.key('layout', layout), ['per-zone', SPANNING]);
    const isList = Array.isArray(checks.required('zones', zones));
    if (!isList || (zones.length === 0 && layout !== SPANNING)) {
      const remedy = 'In a region without zones, give [] with layout "spanning".';
      checks.fail('zones', zones, `List at least one zone, such as ["1"]. ${remedy}`);
    }
    if (layout !== SPANNING && (isDeferred(zones) || zones.some(isDeferred))) {
      checks.fail('zones', zones, 'Each zone is a resource: use literals, or the spanning layout.');
    }
    for (const [index, zone] of zones.entries()) {
      if (!isDeferred(zones)) checks.oneOf(`zones[${index}]`, zone, ZONES);
      if (zones.indexOf(zone) < index) checks.fail('zones', zones, 'List each zone once.');
    }
    for (const zone of Object.keys(zoneOverrides)) {
      if (layout === SPANNING) checks.fail('layout', layout, 'zoneOverrides needs "per-zone".');
      checks.oneOf('a key of zoneOverrides', zone, zones);
    }
    if (layout === SPANNING) return;

    const { movedFrom, importId } = this.props;
    const shared = zones.length > 1 ? { temporaryNameForRotation } : {};
    for (const [prop, value] of Object.entries({ movedFrom, importId, ...shared })) {
      if (value !== undefined)
        checks.fail(prop, value, 'It names one pool: set it in zoneOverrides.');
    }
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

function warnOfFixedName(pool: KubernetesClusterNodePool, zone: string, isAdopted: boolean): void {
  const [reason, cure] = isAdopted
    ? ['is adopted and keeps its name', 'If the set only has a new ID, use renamedFrom instead.']
    : ['has an exact name', "Remove it and change the set's name, which brings up new pools."];
  const where = zone === '' ? '' : ` in zoneOverrides["${zone}"]`;
  annotate(
    pool,
    'warning',
    `createBeforeDestroy does not apply to ${pool.node.path}, which ${reason}: two pools cannot ` +
      `share one, so a plan that replaces it will stop. ${cure} To accept it, set createBeforeDestroy: false${where}.`,
  );
}

type SetProp = Exclude<keyof ZonalNodePoolSetProps, keyof NodePoolSettings>;

/** The compiler holds this list complete. */
const SET_PROPS: Record<SetProp, true> = {
  allowDowntime: true,
  cluster: true,
  createBeforeDestroy: true,
  dependsOn: true,
  importId: true,
  lanes: true,
  layout: true,
  lifecycle: true,
  movedFrom: true,
  name: true,
  provider: true,
  renamedFrom: true,
  timeouts: true,
  waitUntilIdle: true,
  zoneOverrides: true,
  zones: true,
};

function settingsOf(props: ZonalNodePoolSetProps): NodePoolSettings {
  return Object.fromEntries(Object.entries(props).filter(([prop]) => !(prop in SET_PROPS)));
}
