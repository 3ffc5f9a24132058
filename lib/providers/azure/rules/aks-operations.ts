// Pools and extensions on one cluster. Anchors are named after these IDs.
import type { Resource } from '../../../hazards/resource';
import { keepsApart, mustFollow, type Rule, takesTurns } from '../../../hazards/rule';
import { fallback } from '../../shared/selectors';
import { isOnLane, poolLock } from './aks-node-pools';
import { CLUSTER_BUSY } from '../shared/conflicts';

export const clusterOfPool = (pool: Resource) => pool.text('kubernetes_cluster_id');
export const clusterOf = (resource: Resource) => resource.text('cluster_id');
export const clusterOfFlux = (extension: Resource) =>
  extension.text('extension_type')?.toLowerCase() === 'microsoft.flux'
    ? clusterOf(extension)
    : undefined;

const poolsTakeTurns: Rule = {
  id: 'aks-pools-take-turns',
  severity: 'warning',
  cause: 'Microsoft does not promise that pool operations on one cluster can run in parallel.',
  error: 'AKSOperationPreempted',
  retryOn: CLUSTER_BUSY,
  remedy: 'Make each pool depend on the one before it.',
  precaution: true,
  reports: ['Azure/terraform-azurerm-avm-res-containerservice-managedcluster#160'],
  checks: [
    takesTurns({
      members: {
        azurerm_kubernetes_cluster_node_pool: (pool) =>
          isOnLane(pool) ? undefined : clusterOfPool(pool),
      },
      oftenCreatesFirst: true,
    }),
    takesTurns({
      members: {
        azurerm_kubernetes_cluster_node_pool: (pool) =>
          isOnLane(pool) ? clusterOfPool(pool) : undefined,
      },
      lock: poolLock,
    }),
  ],
};

// It deletes the extension as it goes, so it stands wherever the extension does.
const deleteGuard = fallback('force-delete-extension', 'cluster_id');

const extensionsTakeTurns: Rule = {
  id: 'aks-extensions-take-turns',
  severity: 'warning',
  cause: 'Installing an extension writes to the cluster, which accepts one such write at a time.',
  error: 'there is a conflicting operation in progress',
  retryOn: ['there is a conflicting operation in progress', 'EtagMismatch'],
  remedy: 'Make each extension depend on the one before it.',
  reports: ['Azure/AKS-Construction#385', 'Azure/AKS-Construction#390', 'Azure/AKS#3283'],
  checks: [
    takesTurns({
      members: { azurerm_kubernetes_cluster_extension: clusterOf, null_resource: deleteGuard },
    }),
  ],
};

export const pools = { azurerm_kubernetes_cluster_node_pool: clusterOfPool };
export const extensionWait = fallback('wait-until-idle-for-extensions', 'parent_id');

const extensionsAfterPools: Rule = {
  id: 'aks-extensions-after-pools',
  severity: 'warning',
  cause: 'An extension needs nodes to install and uninstall, and conflicts with pool operations.',
  error: 'OperationNotAllowed',
  retryOn: CLUSTER_BUSY,
  remedy: 'Make the extension depend on every pool of its cluster.',
  reports: ['Azure/telescope#1213'],
  checks: [
    keepsApart({
      later: { azurerm_kubernetes_cluster_extension: clusterOf, null_resource: extensionWait },
      // Growing a new pool to the size of the old one is a pool operation too.
      earlier: { ...pools, null_resource: fallback('keep-pool-sizes', 'cluster_id') },
      inOrder: true,
    }),
  ],
};

const configurationsAfterFlux: Rule = {
  id: 'flux-configurations-after-extension',
  severity: 'warning',
  cause: 'A Flux configuration needs the extension to be installed and to be removed.',
  remedy: 'Make the configuration depend on the Flux extension.',
  checks: [
    mustFollow({
      dependents: { azurerm_kubernetes_flux_configuration: clusterOf },
      prerequisites: {
        azurerm_kubernetes_cluster_extension: clusterOfFlux,
        null_resource: deleteGuard,
      },
    }),
  ],
};

export const aksOperationRules: readonly Rule[] = [
  poolsTakeTurns,
  extensionsTakeTurns,
  extensionsAfterPools,
  configurationsAfterFlux,
];
