import type { Resource } from '../planner/resource';
import { mustBeUnique, mustFollow, type Rule, type Selector, takesTurns } from '../planner/rule';
import {
  aksNodePoolsSharedVnet,
  aksNodePoolSubnetQueue,
  isOnLane,
  poolLock,
} from './azure/rules/aks-node-pools';
import { kustoClusterWrites, kustoWriters } from './azure/rules/kusto';
import { maasConstructRules } from './maas/constructs';
import { is, onlyIf } from './shared/selectors';

// What the constructs promise beyond the known hazards. Anchors are named after these IDs.

const clusterOfPool = (pool: Resource) => pool.text('kubernetes_cluster_id');
const clusterOf = (resource: Resource) => resource.text('cluster_id');
const clusterOfFlux = (extension: Resource) =>
  extension.text('extension_type')?.toLowerCase() === 'microsoft.flux'
    ? clusterOf(extension)
    : undefined;

/** Selects the fallbacks of one task by the trigger that names their parent. */
function fallback(task: string, trigger: string): Selector {
  return (resource) =>
    resource.text('triggers.task') === task ? resource.text(`triggers.${trigger}`) : undefined;
}

/** Selects the names that a resource takes within its parent. */
function namesWithin(
  parentOf: (resource: Resource) => string | undefined,
  ...paths: string[]
): Selector {
  return (resource) => {
    const parent = parentOf(resource);
    const names = paths.flatMap((path) => resource.texts(path));
    return parent === undefined ? undefined : names.map((name) => `${parent}/${name}`);
  };
}

const poolsTakeTurns: Rule = {
  id: 'aks-pools-take-turns',
  severity: 'warning',
  cause: 'Microsoft does not promise that pool operations on one cluster can run in parallel.',
  remedy: 'Chain the pools with depends_on.',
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
  remedy: 'Chain the extensions with depends_on.',
  checks: [
    takesTurns({
      members: { azurerm_kubernetes_cluster_extension: clusterOf, null_resource: deleteGuard },
    }),
  ],
};

const pools = { azurerm_kubernetes_cluster_node_pool: clusterOfPool };
const extensionGate = fallback('wait-until-idle-for-extensions', 'parent_id');

const extensionsAfterPools: Rule = {
  id: 'aks-extensions-after-pools',
  severity: 'warning',
  cause: 'An extension needs nodes to install and uninstall, and conflicts with pool operations.',
  remedy: 'Make the extension depend on every pool of its cluster.',
  checks: [
    mustFollow({
      dependents: { azurerm_kubernetes_cluster_extension: clusterOfFlux },
      prerequisites: pools,
    }),
    mustFollow({
      dependents: { azurerm_kubernetes_cluster_extension: clusterOf, null_resource: extensionGate },
      prerequisites: pools,
      reverseIsSafe: true,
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

const rangesLast: Rule = {
  id: 'aks-authorized-ranges-last',
  severity: 'warning',
  cause:
    'Setting the ranges rewrites the cluster, which conflicts with pool and extension operations.',
  remedy: 'Make the update depend on every pool and extension of its cluster.',
  checks: [
    mustFollow({
      dependents: { null_resource: fallback('aks-authorized-ip-ranges', 'cluster_id') },
      prerequisites: { ...pools, azurerm_kubernetes_cluster_extension: clusterOf },
      reverseIsSafe: true,
    }),
  ],
};

const idleGate = fallback('wait-until-idle', 'parent_id');
const createsFirst = is('lifecycle.create_before_destroy', 'true');

const idleFirst: Rule = {
  id: 'wait-until-idle-first',
  severity: 'warning',
  cause: "The queue starts once nobody else's operation is running on the cluster.",
  remedy: 'Make the resource depend on the wait.',
  checks: [
    mustFollow({
      dependents: {
        ...kustoWriters,
        azurerm_kubernetes_cluster_node_pool: onlyIf((pool) => !createsFirst(pool), clusterOfPool),
      },
      prerequisites: { null_resource: idleGate },
      reverseIsSafe: true,
    }),
    // An edge to any other gate would spread create_before_destroy to it.
    mustFollow({
      dependents: { azurerm_kubernetes_cluster_node_pool: onlyIf(createsFirst, clusterOfPool) },
      prerequisites: { null_resource: onlyIf(createsFirst, idleGate) },
      reverseIsSafe: true,
    }),
    mustFollow({
      dependents: { azurerm_kubernetes_cluster_extension: clusterOf },
      prerequisites: { null_resource: extensionGate },
      reverseIsSafe: true,
    }),
  ],
};

const approvalsTakeTurns: Rule = {
  id: 'approvals-take-turns',
  severity: 'warning',
  cause: 'A target accepts one change to its private endpoint connections at a time.',
  remedy: 'Chain the approvals with depends_on.',
  checks: [takesTurns({ members: { null_resource: fallback('approve-connection', 'target_id') } })],
};

const uniqueNames: Rule = {
  id: 'duplicate-name',
  severity: 'error',
  cause: 'Names must be unique within a cluster, in any letter case.',
  remedy: 'Rename one of them.',
  checks: [
    mustBeUnique({
      names: {
        azurerm_kusto_cluster_managed_private_endpoint: namesWithin(
          kustoWriters.azurerm_kusto_cluster_managed_private_endpoint,
          'name',
        ),
      },
    }),
    mustBeUnique({
      names: {
        // A rotation reuses, then deletes, whichever pool bears its temporary name.
        azurerm_kubernetes_cluster_node_pool: namesWithin(
          clusterOfPool,
          'name',
          'temporary_name_for_rotation',
        ),
        azurerm_kubernetes_cluster: namesWithin(
          (cluster) => cluster.id,
          'default_node_pool.name',
          'default_node_pool.temporary_name_for_rotation',
        ),
      },
    }),
    mustBeUnique({
      names: { azurerm_kubernetes_cluster_extension: namesWithin(clusterOf, 'name') },
    }),
    mustBeUnique({
      names: { azurerm_kubernetes_flux_configuration: namesWithin(clusterOf, 'name') },
    }),
  ],
};

const oneFlux: Rule = {
  id: 'one-flux-extension',
  severity: 'error',
  cause: 'A cluster can have only one Flux extension.',
  remedy: 'Keep one FluxExtension, and add every configuration to it.',
  checks: [mustBeUnique({ names: { azurerm_kubernetes_cluster_extension: clusterOfFlux } })],
};

/** Applied, with no further call, to every parent that has a resource of one of the constructs. */
export const constructRules: readonly Rule[] = [
  kustoClusterWrites,
  aksNodePoolSubnetQueue,
  aksNodePoolsSharedVnet,
  poolsTakeTurns,
  extensionsTakeTurns,
  extensionsAfterPools,
  configurationsAfterFlux,
  rangesLast,
  idleFirst,
  approvalsTakeTurns,
  uniqueNames,
  oneFlux,
  ...maasConstructRules,
];
