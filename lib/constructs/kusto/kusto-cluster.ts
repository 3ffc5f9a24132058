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

const addressesByStack = new WeakMap<TerraformStack, ReadonlyMap<string, string>>();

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
  const stack = TerraformStack.of(scope);
  const address = addressesByStack.get(stack)?.get(keyOf(stack, name, resourceGroupName, provider));
  return address === undefined ? undefined : { address, isReferred: false };
}

/** Call it before `declaredCluster` in each synthesis. It walks the stack once for all sets. */
export function findClusters(stack: TerraformStack): void {
  const clusters = resourcesIn(stack).filter(
    ({ terraformResourceType, count, forEach }) =>
      terraformResourceType === CLUSTER && count === undefined && !forEach,
  );
  const entries = clusters.map((cluster): [string, string] => {
    const { name, resource_group_name: group } = argumentsOf(cluster);
    return [keyOf(stack, name, group, cluster.provider), addressOf(cluster)];
  });
  addressesByStack.set(stack, new Map(entries));
}

function keyOf(
  stack: TerraformStack,
  name: unknown,
  group: unknown,
  provider?: TerraformProvider,
): string {
  return spellingOf(stack, [provider?.alias, group, name].join('/'));
}
