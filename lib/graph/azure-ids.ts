import { property } from './json';
import { doubtfulSymbol, isDoubtful, isSymbolic } from './symbols';

/** Stands for a subscription that the configuration leaves to the environment. */
export const ANY_SUBSCRIPTION = '*';

const GROUP = '/subscriptions/{subscription}/resourceGroups/{resource_group_name}/providers';

/**
 * How a resource or data source spells its ID, so that a reference, a literal ID and a name with a
 * resource group come out the same. The ID of any other type is known by reference only.
 *
 * Anchors are named after these IDs: changing or adding the entry of a queue's parent renames them.
 */
const ID_FORMATS: Readonly<Record<string, string>> = {
  azurerm_resource_group: '/subscriptions/{subscription}/resourceGroups/{name}',
  azurerm_kubernetes_cluster: `${GROUP}/Microsoft.ContainerService/managedClusters/{name}`,
  azurerm_kusto_cluster: `${GROUP}/Microsoft.Kusto/clusters/{name}`,
  azurerm_kusto_database: `${GROUP}/Microsoft.Kusto/clusters/{cluster_name}/databases/{name}`,
  azurerm_storage_account: `${GROUP}/Microsoft.Storage/storageAccounts/{name}`,
  azurerm_eventhub_namespace: `${GROUP}/Microsoft.EventHub/namespaces/{name}`,
  azurerm_virtual_network: `${GROUP}/Microsoft.Network/virtualNetworks/{name}`,
  azurerm_subnet: `${GROUP}/Microsoft.Network/virtualNetworks/{virtual_network_name}/subnets/{name}`,
};

/** Builds the ID of a `type` from its arguments. Returns nothing if the type or one is unknown. */
export function formatId(
  type: string,
  argument: (name: string) => string | undefined,
): string | undefined {
  const pieces = property(ID_FORMATS, type)
    ?.split(/[{}]/)
    .map((piece, index) => (index % 2 === 0 ? piece : argument(piece)));
  return pieces?.includes(undefined) ? undefined : pieces?.join('');
}

/**
 * The ID of the resource that encloses another: `enclosingId(subnetId, 'virtualNetworks')`.
 * For an ID that is unknown before the apply, the answer is a doubtful symbol.
 */
export function enclosingId(id: string | undefined, collection: string): string | undefined {
  if (id === undefined) return undefined;
  const segments = id.split('/');
  const wanted = collection.toLowerCase();
  const index = segments.findIndex(
    (segment, at) => at % 2 === 1 && segment.toLowerCase() === wanted,
  );
  if (index >= 0) return segments.slice(0, index + 2).join('/');
  if (!isSymbolic(id)) return undefined;
  return isDoubtful(id) ? id : doubtfulSymbol('', `${wanted} of ${id.toLowerCase()}`);
}

/** The last segment of an ID. */
export function nameIn(id: string): string {
  return id.slice(id.lastIndexOf('/') + 1);
}

const SUBSCRIPTION = /\/subscriptions\/([^/]+)/gi;

export function subscriptionIn(id: string): string {
  SUBSCRIPTION.lastIndex = 0;
  return SUBSCRIPTION.exec(id)?.[1]?.toLowerCase() ?? ANY_SUBSCRIPTION;
}

/** The form in which IDs are compared: any letter case, any subscription, no trailing slash. */
export function comparableId(id: string): string {
  const comparable = id.replace(SUBSCRIPTION, `/subscriptions/${ANY_SUBSCRIPTION}`).toLowerCase();
  return comparable.endsWith('/') ? comparable.slice(0, -1) : comparable;
}
