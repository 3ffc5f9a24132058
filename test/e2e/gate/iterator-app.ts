// A CDKTF app whose endpoints are the instances of one block, which no edge can order.
import { KustoClusterManagedPrivateEndpoint } from '@cdktf/provider-azurerm/lib/kusto-cluster-managed-private-endpoint';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { App, TerraformIterator, TerraformStack } from 'cdktf';
import { RESOURCE_GROUP, resourceId } from '../../support/arm/ids';

const app = new App();
const stack = new TerraformStack(app, 'endpoints');
new AzurermProvider(stack, 'azurerm', { features: [{}] });
stack.addOverride('terraform.required_providers.azurerm.version', '>= 4');
const accounts = TerraformIterator.fromList(['raw', 'logs', 'exports']);
new KustoClusterManagedPrivateEndpoint(stack, 'endpoint', {
  forEach: accounts,
  name: accounts.value,
  clusterName: 'east',
  resourceGroupName: RESOURCE_GROUP,
  privateLinkResourceId: resourceId('Microsoft.Storage/storageAccounts', accounts.value),
  groupId: 'blob',
});
app.synth();
