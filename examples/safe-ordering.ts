// A stack that nobody rewrites: one line finds that the endpoints collide, and chains them.
import { KustoClusterManagedPrivateEndpoint } from '@cdktf/provider-azurerm/lib/kusto-cluster-managed-private-endpoint';
import { DataAzurermStorageAccount } from '@cdktf/provider-azurerm/lib/data-azurerm-storage-account';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { type App, Aspects, TerraformStack } from 'cdktf';
import { SafeOrdering } from 'cdktf-safe-order';

export function build(app: App): void {
  const stack = new TerraformStack(app, 'safe-ordering');
  new AzurermProvider(stack, 'azurerm', { features: [{}] });
  const resourceGroupName = 'legacy';

  for (const name of ['raw', 'logs']) {
    const account = new DataAzurermStorageAccount(stack, `${name}-account`, {
      name: `legacy${name}`,
      resourceGroupName,
    });
    new KustoClusterManagedPrivateEndpoint(stack, name, {
      name,
      resourceGroupName,
      clusterName: 'telemetry',
      privateLinkResourceId: account.id,
      groupId: 'blob',
    });
  }

  Aspects.of(stack).add(new SafeOrdering({ fix: true, failOn: 'error' }));
}
