import type { KubernetesClusterNodePoolConfig } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool';
import { Fn, type TerraformMetaArguments, Token, Tokenization } from 'cdktf';
import { type Checks, isDeferred, isStated } from '../shared/checks';
import { literals } from '../shared/literal-text';
import { asTexts } from '../shared/tokens';

type PoolArguments = Omit<
  KubernetesClusterNodePoolConfig,
  keyof TerraformMetaArguments | 'id' | 'kubernetesClusterId' | 'name' | 'zones' | 'timeouts'
>;

/** The bounds within which the cluster autoscaler sizes each pool. */
export interface AutoScaling {
  readonly min: number;
  readonly max: number;
}

/**
 * The arguments of `azurerm_kubernetes_cluster_node_pool`, such as `vmSize`, `vnetSubnetId`,
 * `kubeletConfig`, `nodeLabels` and `osType`. `priority: 'Spot'` brings the label, taint and eviction
 * policy that Azure would add. Other pools surge by 10% unless `upgradeSettings` says otherwise.
 */
export interface NodePoolSettings extends Omit<
  PoolArguments,
  'autoScalingEnabled' | 'minCount' | 'maxCount'
> {
  /**
   * Leaves the size of each pool to the autoscaler.
   * @default a fixed size
   */
  readonly autoScaling?: AutoScaling;
  /**
   * The nodes in each pool. With `autoScaling` it is the initial count, and changes are ignored.
   * @default `autoScaling.min`, or else a pool starts with one node and keeps any later size
   */
  readonly nodeCount?: number;
  /**
   * The name of the pool that holds the workload while this one is rebuilt, as for a new `vmSize`.
   * The provider deletes any pool that bears it.
   * @default `t` and a digest of the pool's name
   */
  readonly temporaryNameForRotation?: string;
}

const MAX_NODES = 1000;
const SUBNET = 'Microsoft.Network/virtualNetworks/subnets';
const SPOT_LABEL = 'kubernetes.azure.com/scalesetpriority';
const SPOT_TAINT = `${SPOT_LABEL}=spot:NoSchedule`;

/** Labels and tags add up; every other setting is replaced whole. */
export function overridden(base: NodePoolSettings, override: NodePoolSettings): NodePoolSettings {
  return {
    ...base,
    ...override,
    nodeLabels: merged(base.nodeLabels, override.nodeLabels),
    tags: merged(base.tags, override.tags),
  };
}

/** The resource's arguments, with what Azure would fill in, so that the second plan is empty. */
export function poolArguments({ autoScaling, ...settings }: NodePoolSettings): PoolArguments {
  const { priority, upgradeSettings, nodeCount } = settings;
  const [nodeLabels, nodeTaints] = [literals(settings.nodeLabels), literals(settings.nodeTaints)];
  const common = {
    ...settings,
    nodeLabels,
    nodeTaints,
    tags: literals(settings.tags),
    ...(autoScaling
      ? { autoScalingEnabled: true, minCount: autoScaling.min, maxCount: autoScaling.max }
      : { nodeCount: nodeCount ?? 1 }),
  };
  if (priority === 'Spot') {
    return {
      ...common,
      evictionPolicy: settings.evictionPolicy ?? 'Delete',
      nodeLabels: merged(nodeLabels, { [SPOT_LABEL]: 'spot' }),
      nodeTaints: withSpotTaint(asTexts(nodeTaints ?? [])),
    };
  }
  if (isDeferred(priority) || isDeferred(upgradeSettings)) return common;
  const surge = upgradeSettings?.maxSurge ?? (upgradeSettings?.maxUnavailable ? undefined : '10%');
  return { ...common, upgradeSettings: { ...upgradeSettings, maxSurge: surge } };
}

/** Refuses what the provider would only refuse in the middle of an apply. */
export function checkSettings(checks: Checks, settings: NodePoolSettings): void {
  const { vnetSubnetId, podSubnetId, osType, linuxOsConfig, windowsProfile } = settings;
  if (vnetSubnetId !== undefined) checks.resourceId('vnetSubnetId', vnetSubnetId, SUBNET);
  if (podSubnetId !== undefined) checks.resourceId('podSubnetId', podSubnetId, SUBNET);
  if (osType !== undefined) checks.oneOf('osType', osType, ['Linux', 'Windows']);
  if (osType === 'Windows' && linuxOsConfig) {
    checks.fail('osType', osType, 'linuxOsConfig needs a Linux pool: remove one of them.');
  }
  if (osType !== 'Windows' && !isDeferred(osType) && windowsProfile) {
    checks.fail('osType', osType, 'windowsProfile needs osType "Windows".');
  }
  checkCounts(checks, settings);
  checkPriority(checks, settings);
}

function checkCounts(checks: Checks, { autoScaling, nodeCount }: NodePoolSettings): void {
  const known = (count: number, otherwise: number) => (isDeferred(count) ? otherwise : count);
  const { min, max } = autoScaling ?? { min: 0, max: MAX_NODES };
  const least = known(checks.integer('autoScaling.min', min, 0, MAX_NODES), 0);
  const most = known(checks.integer('autoScaling.max', max, 0, MAX_NODES), MAX_NODES);
  if (least > most) {
    checks.fail(
      'autoScaling.min',
      min,
      `It is above autoScaling.max, ${max}: lower it or raise that.`,
    );
  }
  if (nodeCount !== undefined) checks.integer('nodeCount', nodeCount, least, most);
}

function checkPriority(checks: Checks, settings: NodePoolSettings): void {
  const { priority = 'Regular', evictionPolicy, spotMaxPrice, upgradeSettings, mode } = settings;
  checks.oneOf('priority', priority, ['Regular', 'Spot']);
  const limits = [upgradeSettings?.maxSurge, upgradeSettings?.maxUnavailable].filter(
    (limit) => limit && isStated(limit),
  );
  if (limits.length > 1) {
    checks.fail('upgradeSettings', upgradeSettings, 'Keep one of maxSurge and maxUnavailable.');
  }
  if (priority === 'Regular') {
    const remedy = 'It needs priority "Spot".';
    if (isStated(evictionPolicy)) checks.fail('evictionPolicy', evictionPolicy, remedy);
    if (isStated(spotMaxPrice) && spotMaxPrice !== -1)
      checks.fail('spotMaxPrice', spotMaxPrice, remedy);
  }
  if (priority !== 'Spot') return;
  if (mode === 'System') checks.fail('mode', mode, 'A Spot pool can only be a "User" pool.');
  if (limits.length > 0) {
    const remedy = 'A Spot pool takes neither maxSurge nor maxUnavailable: remove them.';
    checks.fail('upgradeSettings', upgradeSettings, remedy);
  }
  if (spotMaxPrice === undefined || spotMaxPrice === -1 || isDeferred(spotMaxPrice)) return;
  if (!(spotMaxPrice > 0 && Number(spotMaxPrice.toFixed(5)) === spotMaxPrice)) {
    checks.fail('spotMaxPrice', spotMaxPrice, 'Use -1, or a price with up to five decimals.');
  }
}

type Labels = Record<string, string> | undefined;

function merged(base: Labels, more: Labels): Labels {
  if (!base || !more) return base ?? more;
  if (!Token.isUnresolved(base) && !Token.isUnresolved(more)) return { ...base, ...more };
  return Token.asStringMap(Fn.merge([base, more]));
}

function withSpotTaint(taints: string[]): string[] {
  const isListToken = taints.length === 1 && Tokenization.reverseList(taints) !== undefined;
  if (!isListToken) return [...new Set([...taints, SPOT_TAINT])];
  return Fn.distinct(Token.asList(Fn.concat([taints, [SPOT_TAINT]])));
}
