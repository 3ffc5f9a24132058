import type { DataAzurermClientConfig } from '@cdktf/provider-azurerm/lib/data-azurerm-client-config';
import type { TerraformProvider } from 'cdktf';
import type { Construct } from 'constructs';
import { azurerm } from '../shared/azurerm';

/**
 * An endpoint names its cluster without a subscription, and takes the provider's. A fallback needs
 * the whole ID, so it reads the same subscription.
 */
export function kustoClusterId(
  scope: Construct,
  { name, resourceGroupName }: { name: string; resourceGroupName: string },
  provider?: TerraformProvider,
): string {
  const { subscriptionId } = (scope.node.tryFindChild('@client') ??
    new (azurerm(scope).DataAzurermClientConfig)(scope, '@client', {
      provider,
    })) as DataAzurermClientConfig;
  return `/subscriptions/${subscriptionId}/resourceGroups/${resourceGroupName}/providers/Microsoft.Kusto/clusters/${name}`;
}
