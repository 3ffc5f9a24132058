import { comparableId, enclosingId, nameIn } from '../ids';
import type { Resource } from '../../../hazards/resource';
import { type ProviderLock, type Rule, takesTurns } from '../../../hazards/rule';
import { runsOn } from '../../../hazards/versions';
import { CREATE } from '../azapi/addressing';
import { lookup } from '../../shared/lookup';
import { inTurns, LOCKED_QUEUE_REMEDY } from '../../shared/remedies';
import { azurerm } from '../../shared/reports';
import { onlyIf } from '../../shared/selectors';

/** Seven minutes a pool is the figure in the public report. */
export const poolLock: ProviderLock = { minutesEach: 7, timeoutMinutes: 60, onlyObstacle: true };

/** When the provider locks what. A network's ID is locked again in some release after 5.2. */
const LOCKS_NETWORK_NAME = { from: '3.104.0', before: '4.6.0' };
const LOCKS_SUBNET_NAMES = { from: '4.39.0', before: '4.68.0' };
const LOCKS_SUBNET_IDS = { from: '4.68.0' };

/** A lane is known by its alias, which a plan shows too. */
export function laneAlias(prefix: string, number: number): string {
  return `${prefix}_lane_${number}`;
}

export function isOnLane(pool: Resource): boolean {
  return /_lane_\d+$/.test(pool.provider);
}

function subnetsOf(pool: Resource): string[] {
  return [...pool.texts('vnet_subnet_id'), ...pool.texts('pod_subnet_id')];
}

function networkNameOf(pool: Resource): string | undefined {
  const network = enclosingId(pool.text('vnet_subnet_id'), 'virtualNetworks');
  return network && nameIn(network);
}

export const aksNodePoolSubnetQueue: Rule = {
  id: 'aks-node-pool-subnet-queue',
  severity: 'warning',
  cause:
    'The provider creates the pools of one subnet one after another (from 3.104 to 4.5, of one network), and the timeout of each runs while it waits.',
  error: 'context deadline exceeded',
  remedy: LOCKED_QUEUE_REMEDY,
  reports: azurerm(26933, 32002, 32001, 29537, 26939),
  checks: [
    takesTurns({
      members: { azurerm_kubernetes_cluster_node_pool: subnetsOf },
      lock: poolLock,
      versions: LOCKS_SUBNET_IDS,
    }),
    takesTurns({
      members: { azurerm_kubernetes_cluster_node_pool: (pool) => subnetsOf(pool).map(nameIn) },
      lock: poolLock,
      versions: LOCKS_SUBNET_NAMES,
    }),
    takesTurns({
      members: { azurerm_kubernetes_cluster_node_pool: networkNameOf },
      lock: poolLock,
      versions: LOCKS_NETWORK_NAME,
    }),
  ],
};

function networksOf(pool: Resource): string[] {
  return subnetsOf(pool).flatMap((subnet) => enclosingId(subnet, 'virtualNetworks') ?? []);
}

/** A lane is the user's decision to run pools in parallel. Only pod subnets overrule it. */
function contestedNetworksOf(pool: Resource): string[] {
  return isOnLane(pool) && !pool.has('pod_subnet_id') ? [] : networksOf(pool);
}

const poolsWithPodSubnetIn = lookup({
  azurerm_kubernetes_cluster_node_pool: onlyIf((pool) => pool.has('pod_subnet_id'), networksOf),
});

function hasPodSubnets(pool: Resource, network: string): boolean {
  return pool.has('pod_subnet_id') || poolsWithPodSubnetIn(pool, network).length > 0;
}

export const aksNodePoolsSharedVnet: Rule = {
  id: 'aks-node-pools-shared-vnet',
  severity: 'warning',
  cause:
    'Creating a pool updates its virtual network, which the provider locks only from 3.104 to 4.5 and in some release after 5.2, so pools in different subnets collide.',
  error: 'SetVNetOwnershipFailed: VirtualNetworkNotInSucceededState',
  otherErrors: [
    'SetVNetOwnershipFailed',
    'VirtualNetworkNotInSucceededState',
    'ReferencedResourceNotProvisioned',
    'ReconcileVMSSAgentPoolFailed',
  ],
  remedy: inTurns('all pools of the virtual network, whatever their cluster,'),
  reports: [...azurerm(30769, 32682, 25888), 'Azure/AKS#4522', 'Azure/AKS#2720'],
  checks: [
    takesTurns({
      members: {
        azurerm_kubernetes_cluster_node_pool: (pool) =>
          contestedNetworksOf(pool).filter((id) => hasPodSubnets(pool, id)),
      },
      when: (pools) => !shareOneLock(pools),
    }),
    takesTurns({
      members: {
        azurerm_kubernetes_cluster_node_pool: (pool) =>
          contestedNetworksOf(pool).filter((id) => !hasPodSubnets(pool, id)),
      },
      when: (pools) => !shareOneLock(pools),
      note: 'The reports of this all have pod subnets, which these pools lack.',
    }),
  ],
};

/** Pools that all take one lock in one provider process already take turns. */
function shareOneLock(pools: readonly Resource[]): boolean {
  if (pools.some(({ block }) => block.type === CREATE)) return false;
  const hasPodSubnet = pools.some((pool) => pool.has('pod_subnet_id'));
  const [first = [], ...others] = pools.map((pool) => {
    const process = `${pool.inventory.name} ${pool.provider}`;
    const subnets = subnetsOf(pool).map(comparableId);
    const locks = runsOn(pool, LOCKS_NETWORK_NAME) ? [process] : [];
    // No report shows pools colliding on one node subnet alone, with a lock or without.
    if (!hasPodSubnet) return [...locks, ...subnets];
    const locksSubnets = runsOn(pool, { from: LOCKS_SUBNET_NAMES.from });
    return locksSubnets ? subnets.map((subnet) => `${process} ${subnet}`) : locks;
  });
  return first.some((lock) => others.every((locks) => locks.includes(lock)));
}
