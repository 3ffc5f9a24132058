import type { Resource } from '../../../hazards/resource';
import { mustBeUnique, type Rule, type Selector } from '../../../hazards/rule';
import { clusterOf, clusterOfFlux, clusterOfPool } from './aks-operations';
import { byName } from '../shared/selectors';

/** Selects the names that a resource takes within its parent. */
function namesWithin(
  parentOf: (resource: Resource) => string | undefined,
  ...paths: string[]
): Selector {
  return (resource) => {
    const parent = parentOf(resource);
    if (parent === undefined) return undefined;
    const names: string[] = [];
    for (const path of paths)
      for (const name of resource.texts(path)) names.push(`${parent}/${name}`);
    return names;
  };
}

const uniqueNames: Rule = {
  id: 'duplicate-name',
  severity: 'error',
  cause: 'Names must be unique within a cluster, in any letter case.',
  remedy: 'Rename one of them.',
  checks: [
    mustBeUnique({
      names: {
        azurerm_kusto_cluster_managed_private_endpoint: namesWithin(
          byName('azurerm_kusto_cluster', 'cluster_name'),
          'name',
        ),
      },
    }),
    mustBeUnique({
      names: {
        // A rotation reuses, then deletes, whichever pool bears its temporary name.
        azurerm_kubernetes_cluster_node_pool: namesWithin(
          clusterOfPool,
          'name',
          'temporary_name_for_rotation',
        ),
        azurerm_kubernetes_cluster: namesWithin(
          (cluster) => cluster.id,
          'default_node_pool.name',
          'default_node_pool.temporary_name_for_rotation',
        ),
      },
    }),
    mustBeUnique({
      names: { azurerm_kubernetes_cluster_extension: namesWithin(clusterOf, 'name') },
    }),
    mustBeUnique({
      names: { azurerm_kubernetes_flux_configuration: namesWithin(clusterOf, 'name') },
    }),
  ],
};

const oneFlux: Rule = {
  id: 'one-flux-extension',
  severity: 'error',
  cause: 'A cluster can have only one Flux extension.',
  remedy: 'Keep one FluxExtension, and add every configuration to it.',
  checks: [mustBeUnique({ names: { azurerm_kubernetes_cluster_extension: clusterOfFlux } })],
};

export const nameRules: readonly Rule[] = [uniqueNames, oneFlux];
