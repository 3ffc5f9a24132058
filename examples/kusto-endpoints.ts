// Two clusters each reach three storage accounts. Written by hand, all but one endpoint on each
// cluster fail with ServiceIsInMaintenance.
import { KustoCluster } from '@cdktf/provider-azurerm/lib/kusto-cluster';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { StorageAccount } from '@cdktf/provider-azurerm/lib/storage-account';
import { type App, TerraformStack } from 'cdktf';
import { KustoManagedEndpointSet } from 'cdktf-safe-order';

export function build(app: App): void {
  const stack = new TerraformStack(app, 'kusto-endpoints');
  new AzurermProvider(stack, 'azurerm', { features: [{}] });
  const place = { location: 'westeurope', resourceGroupName: 'analytics' };

  const accounts = ['raw', 'logs', 'exports'].map(
    (key) =>
      new StorageAccount(stack, key, {
        ...place,
        name: `analytics${key}`,
        accountTier: 'Standard',
        accountReplicationType: 'ZRS',
      }),
  );

  for (const name of ['telemetry', 'billing']) {
    const cluster = new KustoCluster(stack, name, {
      ...place,
      name,
      sku: { name: 'Standard_E2ads_v5', capacity: 2 },
    });
    const endpoints = new KustoManagedEndpointSet(stack, `${name}-ingestion`, {
      cluster,
      requestMessage: 'Ingestion needs blob access.',
    });
    for (const account of accounts) endpoints.addStorageAccount(account.node.id, account);
  }
}
