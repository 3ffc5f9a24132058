import type { TerraformResource, TerraformStack } from 'cdktf';
import { argumentsOf, resourcesIn } from '../../ordering/stack-reader';
import { spellingOf } from '../../ordering/token-resolver';
import { groupBy } from '../../terraform/collections';
import type { Checks } from './checks';

export const AKS_CLUSTER = 'Microsoft.ContainerService/managedClusters';

/** An AKS cluster: a resource, a data source, or any object with its ID. */
export interface AksCluster {
  readonly id: string;
}

/** A stack's node pools, those written by hand included, by the spelling of their cluster's ID. */
export function poolsByCluster(stack: TerraformStack): Map<string, TerraformResource[]> {
  const pools = resourcesIn(stack).filter(
    ({ terraformResourceType, cdktfStack }) =>
      terraformResourceType === 'azurerm_kubernetes_cluster_node_pool' && cdktfStack === stack,
  );
  return groupBy(pools, (pool) =>
    spellingOf(stack, (argumentsOf(pool).kubernetes_cluster_id ?? '') as string),
  );
}

export function hasCreateBeforeDestroy(resource: TerraformResource): boolean {
  const { lifecycle } = argumentsOf(resource) as { lifecycle?: Record<string, unknown> };
  return lifecycle?.create_before_destroy === true;
}

export function clusterIdOf(checks: Checks, cluster: AksCluster): string {
  const { id } = checks.required('cluster', cluster, 'Pass a resource, a data source or { id }.');
  return checks.resourceId('cluster.id', id, AKS_CLUSTER);
}
