import { comparableId, enclosingId, nameIn } from '../ids';
import type { Resource } from '../../../planner/resource';
import { type ProviderLock, type Rule, takesTurns } from '../../../planner/rule';
import { CREATE } from '../azapi/addressing';
import { azurerm } from '../../shared/reports';

/** Seven minutes a pool is the figure in the public report. */
export const poolLock: ProviderLock = { minutesEach: 7, timeoutMinutes: 60, onlyObstacle: true };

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

export const aksNodePoolSubnetQueue: Rule = {
  id: 'aks-node-pool-subnet-queue',
  severity: 'warning',
  cause:
    'The provider creates the pools of one subnet one after another, and the timeout of each runs while it waits.',
  error: 'context deadline exceeded',
  remedy:
    'Let each pool wait for the one before it, so that its timeout starts only with its turn.',
  reports: azurerm(26933, 32002, 32001, 29537, 26939),
  checks: [
    takesTurns({
      members: { azurerm_kubernetes_cluster_node_pool: subnetsOf },
      lock: poolLock,
      versions: { from: '4.68.0' },
    }),
    takesTurns({
      // These versions lock the subnet's name, whatever its network.
      members: { azurerm_kubernetes_cluster_node_pool: (pool) => subnetsOf(pool).map(nameIn) },
      lock: poolLock,
      versions: { from: '4.39.0', before: '4.68.0' },
    }),
  ],
};

export const aksNodePoolsSharedVnet: Rule = {
  id: 'aks-node-pools-shared-vnet',
  severity: 'warning',
  cause:
    'Creating a pool updates its virtual network, and up to 5.2 at least the provider locks only subnets, so pools in different subnets collide.',
  error: 'SetVNetOwnershipFailed: VirtualNetworkNotInSucceededState',
  otherErrors: [
    'SetVNetOwnershipFailed',
    'VirtualNetworkNotInSucceededState',
    'ReferencedResourceNotProvisioned',
    'ReconcileVMSSAgentPoolFailed',
  ],
  remedy: 'Let all pools of the virtual network take turns, whatever their cluster.',
  reports: [...azurerm(30769, 32682, 25888), 'Azure/AKS#4522', 'Azure/AKS#2720'],
  checks: [
    takesTurns({
      members: {
        // A lane is the user's decision to run pools in parallel. Only pod subnets overrule it.
        azurerm_kubernetes_cluster_node_pool: (pool) =>
          isOnLane(pool) && !pool.has('pod_subnet_id')
            ? undefined
            : subnetsOf(pool).map((subnet) => enclosingId(subnet, 'virtualNetworks')),
      },
      when: (pools) => !shareOneLock(pools),
    }),
  ],
};

/** Pools that all lock one subnet in one provider process already take turns. */
function shareOneLock(pools: readonly Resource[]): boolean {
  if (pools.some(({ block }) => block.type === CREATE)) return false;
  const hasPodSubnet = pools.some((pool) => pool.has('pod_subnet_id'));
  const [first = [], ...others] = pools.map((pool) => {
    const process = hasPodSubnet ? `${pool.inventory.name} ${pool.provider}` : '';
    return subnetsOf(pool).map((subnet) => `${process} ${comparableId(subnet)}`);
  });
  return first.some((lock) => others.every((locks) => locks.includes(lock)));
}
