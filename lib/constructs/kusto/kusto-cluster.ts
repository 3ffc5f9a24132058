import type { DataAzurermClientConfig } from '@cdktf/provider-azurerm/lib/data-azurerm-client-config';
import type { TerraformProvider } from 'cdktf';
import type { Construct } from 'constructs';
import { azurerm } from '../shared/azurerm';
import type { Checks } from '../shared/checks';
import { asText } from '../shared/tokens';
import type { KustoClusterReference } from './props';

export function checkCluster(
  checks: Checks,
  cluster: KustoClusterReference,
): KustoClusterReference {
  const { name, resourceGroupName, id } = checks.required('cluster', cluster);
  return {
    id: asText(id),
    name: checks.matches(
      'cluster.name',
      name,
      /^[a-z][a-z0-9-]{3,21}$/,
      'Use 4 to 22 lower-case letters, digits or hyphens, starting with a letter.',
    ),
    resourceGroupName: checks.matches(
      'cluster.resourceGroupName',
      resourceGroupName,
      /^[\p{L}\p{N}_().-]{1,90}$/u,
      "Use the name of the cluster's resource group.",
    ),
  };
}

/**
 * An endpoint names its cluster without a subscription, and takes the provider's. A fallback needs
 * the whole ID, so it reads the same subscription.
 */
export function kustoClusterId(
  scope: Construct,
  { name, resourceGroupName }: KustoClusterReference,
  provider?: TerraformProvider,
): string {
  const { subscriptionId } = (scope.node.tryFindChild('@client') ??
    new (azurerm(scope).DataAzurermClientConfig)(scope, '@client', {
      provider,
    })) as DataAzurermClientConfig;
  return `/subscriptions/${subscriptionId}/resourceGroups/${resourceGroupName}/providers/Microsoft.Kusto/clusters/${name}`;
}
