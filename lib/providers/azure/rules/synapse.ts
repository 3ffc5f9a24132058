import { mustFollow, type Rule } from '../../../planner/rule';
import { azurerm } from '../../shared/reports';
import { byId } from '../../shared/selectors';
import { above } from '../shared/selectors';

const workspace = byId('synapse_workspace_id');
const workspaceOfPool = above('workspaces', 'synapse_spark_pool_id');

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
        prerequisites: { azurerm_synapse_firewall_rule: workspace },
        reverseIsSafe: true,
        oneIsEnough: true,
      }),
    ],
  },
];
