import type { DataAzurermClientConfig } from '@cdktf/provider-azurerm/lib/data-azurerm-client-config';
import { type TerraformProvider, TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';
import { addressOf, argumentsOf, resourcesIn } from '../../ordering/stack-reader';
import { spellingOf } from '../../ordering/token-resolver';
import { azurerm } from '../shared/azurerm';
import type { Checks } from '../shared/checks';
import { referredResource } from '../shared/parent';
import type { KustoClusterReference } from './props';

const CLUSTER = 'azurerm_kusto_cluster';

export interface DeclaredCluster {
  readonly address: string;
  /** Whether the endpoints wait for it already. */
  readonly isReferred: boolean;
}

export function checkCluster(
  checks: Checks,
  cluster: KustoClusterReference,
): KustoClusterReference {
  const { name, resourceGroupName } = checks.required('cluster', cluster);
  return {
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

/** The resource of the stack that the cluster refers to, or else that has the same name and group. */
export function declaredCluster(
  scope: Construct,
  { name, resourceGroupName }: KustoClusterReference,
  provider?: TerraformProvider,
): DeclaredCluster | undefined {
  const referred = referredResource(scope, CLUSTER, name);
  if (referred !== undefined) return { address: referred, isReferred: true };
  const spell = (values: readonly unknown[]) => spellingOf(scope, values.join('/'));
  const namesake = resourcesIn(TerraformStack.of(scope)).find((resource) => {
    if (resource.terraformResourceType !== CLUSTER || resource.count !== undefined) return false;
    const stated = argumentsOf(resource);
    return (
      !resource.forEach &&
      resource.provider?.alias === provider?.alias &&
      spell([stated.name, stated.resource_group_name]) === spell([name, resourceGroupName])
    );
  });
  return namesake && { address: addressOf(namesake), isReferred: false };
}
