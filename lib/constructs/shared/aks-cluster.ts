import type { Checks } from './checks';

export const AKS_CLUSTER = 'Microsoft.ContainerService/managedClusters';

/** An AKS cluster: a resource, a data source, or any object with its ID. */
export interface AksCluster {
  readonly id: string;
}

export function clusterIdOf(checks: Checks, cluster: AksCluster): string {
  const { id } = checks.required('cluster', cluster, 'Pass a resource, a data source or { id }.');
  return checks.resourceId('cluster.id', id, AKS_CLUSTER);
}
