export const PROVIDER = { provider: { azurerm: { features: {} } } };

/** The configuration of the pool report: one block with `count`, on one cluster. */
export function poolsOn(clusterId: string, count: number, settings: object) {
  const pool = {
    count,
    name: 'pool${count.index}',
    kubernetes_cluster_id: clusterId,
    vm_size: 'Standard_D4s_v5',
    ...settings,
  };
  return { ...PROVIDER, resource: { azurerm_kubernetes_cluster_node_pool: { pool } } };
}
