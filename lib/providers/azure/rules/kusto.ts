import { type Rule, type ParentSources, takesTurns } from '../../../hazards/rule';
import { inTurns } from '../../shared/remedies';
import { azurerm } from '../../shared/reports';

/** Everything that puts a Kusto cluster into maintenance. */
export const kustoWriters = {
  azurerm_kusto_cluster_managed_private_endpoint: {
    on: 'azurerm_kusto_cluster',
    named: 'cluster_name',
  },
  azurerm_kusto_script: { on: 'azurerm_kusto_cluster', above: 'database_id' },
  azurerm_kusto_cluster_customer_managed_key: 'cluster_id',
} satisfies ParentSources;

export const kustoClusterWrites: Rule = {
  id: 'kusto-cluster-writes',
  severity: 'error',
  cause:
    'A Kusto cluster accepts one endpoint, script or key operation at a time, and the provider does not retry the rest.',
  error: 'ServiceIsInMaintenance',
  retryOn: ['ServiceIsInMaintenance', 'is in process of maintenance for a short period'],
  remedy: inTurns('the endpoints, scripts and key of one cluster'),
  reports: [
    ...azurerm(18501, 22010, 16471, 16690),
    'Azure/azure-rest-api-specs#18845',
    'Azure/bicep#5910',
  ],
  checks: [takesTurns({ members: kustoWriters })],
};
