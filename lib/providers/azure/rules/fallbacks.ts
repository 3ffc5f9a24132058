// Where the constructs' null_resource fallbacks stand. Anchors are named after these IDs.
import { keepsApart, mustFollow, type Rule, takesTurns } from '../../../hazards/rule';
import { fallback, is, onlyIf } from '../../shared/selectors';
import { clusterOf, clusterOfPool, extensionWait, pools } from './aks-operations';
import { kustoWriters } from './kusto';

const rangesFirst: Rule = {
  // The ranges go first, to admit a new pool's egress address. Users' suppressions hold the ID.
  id: 'aks-authorized-ranges-last',
  severity: 'warning',
  cause:
    'Setting the ranges rewrites the cluster, which conflicts with pool and extension operations.',
  remedy: 'Make every pool and extension of the cluster depend on the update.',
  checks: [
    keepsApart({
      later: { ...pools, azurerm_kubernetes_cluster_extension: clusterOf },
      earlier: { null_resource: fallback('aks-authorized-ip-ranges', 'cluster_id') },
    }),
  ],
};

const idleWait = fallback('wait-until-idle', 'parent_id');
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
      prerequisites: { null_resource: idleWait },
      reverseIsSafe: true,
    }),
    // An edge to any other wait would spread create_before_destroy to it.
    mustFollow({
      dependents: { azurerm_kubernetes_cluster_node_pool: onlyIf(createsFirst, clusterOfPool) },
      prerequisites: { null_resource: onlyIf(createsFirst, idleWait) },
      reverseIsSafe: true,
    }),
    mustFollow({
      dependents: { azurerm_kubernetes_cluster_extension: clusterOf },
      prerequisites: { null_resource: extensionWait },
      reverseIsSafe: true,
    }),
  ],
};

const approvalsTakeTurns: Rule = {
  id: 'approvals-take-turns',
  severity: 'warning',
  cause: 'A target accepts one change to its private endpoint connections at a time.',
  remedy: 'Make each approval depend on the one before it.',
  checks: [takesTurns({ members: { null_resource: fallback('approve-connection', 'target_id') } })],
};

export const fallbackRules: readonly Rule[] = [rangesFirst, idleFirst, approvalsTakeTurns];
