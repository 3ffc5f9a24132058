// What the snippets in the docs take for granted, besides the library's exports.
import type { KubernetesCluster } from '@cdktf/provider-azurerm/lib/kubernetes-cluster';
import type { KustoCluster } from '@cdktf/provider-azurerm/lib/kusto-cluster';
import type { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import type { StorageAccount } from '@cdktf/provider-azurerm/lib/storage-account';
import type { Subnet } from '@cdktf/provider-azurerm/lib/subnet';
import type { App, TerraformStack } from 'cdktf';

declare global {
  const app: App;
  const stack: TerraformStack;
  const azurerm: AzurermProvider;
  const aks: KubernetesCluster;
  const kusto: KustoCluster;
  const account: StorageAccount;
  const accounts: Record<string, StorageAccount>;
  const subnet: Subnet;
}
