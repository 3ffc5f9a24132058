import type { Resource } from '../../../hazards/resource';
import { mustFollow, type Rule } from '../../../hazards/rule';
import { lookup } from '../../shared/lookup';
import { azurerm } from '../../shared/reports';
import { byId, is, onlyIf } from '../../shared/selectors';
import { above } from '../shared/selectors';

const workspace = byId('synapse_workspace_id');
const workspaceOfPool = above('workspaces', 'synapse_spark_pool_id');

const privateWorkspacesAt = lookup({
  azurerm_synapse_workspace: onlyIf(is('public_network_access_enabled', 'false'), 'id'),
});

/** A firewall rule admits nobody to a workspace that has no public access. */
const openedWorkspace = (rule: Resource) =>
  workspace(rule).filter((id) => privateWorkspacesAt(rule, id).length === 0);

export const synapseRules: readonly Rule[] = [
  {
    id: 'synapse-firewall-before-data-plane',
    severity: 'error',
    cause:
      "Roles, linked services and managed endpoints are written through the workspace's own endpoint, which admits nobody until it has a firewall rule.",
    error: 'ClientIpAddressNotAuthorized',
    remedy: "Add the workspace's firewall rules to depends_on.",
    reports: azurerm(8863, 14842, 16874),
    checks: [
      mustFollow({
        dependents: {
          azurerm_synapse_linked_service: workspace,
          azurerm_synapse_managed_private_endpoint: workspace,
          azurerm_synapse_role_assignment: (role) => [...workspace(role), ...workspaceOfPool(role)],
        },
        prerequisites: { azurerm_synapse_firewall_rule: openedWorkspace },
        reverseIsSafe: true,
        oneIsEnough: true,
      }),
    ],
  },
];
