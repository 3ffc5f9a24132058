import { scopesOf } from '../graph/azure-ids';
import { property } from '../graph/json';
import type { Resource } from '../graph/resource';
import { mustFollow, type Rule } from '../graph/rule';
import { azurerm } from './shared/reports';
import { byId, endpointTarget } from './shared/selectors';

/** A lock governs Resource Manager, which these resources bypass. Locks do not block each other. */
const UNAFFECTED =
  /^azurerm_(management_lock|key_vault_(secret|key|certificate.*)|app_configuration_(key|feature)|storage_(blob|share_(file|directory)|table_entity|data_lake_gen2_.*))$/;

/** The arguments by which a child names its parent within its group, and the parent's types. */
const PARENTS_BY_NAME: Readonly<Record<string, readonly string[]>> = {
  account_name: ['azurerm_cosmosdb_account', 'azurerm_netapp_account'],
  api_management_name: ['azurerm_api_management'],
  automation_account_name: ['azurerm_automation_account'],
  cluster_name: ['azurerm_kusto_cluster'],
  namespace_name: ['azurerm_eventhub_namespace'],
  network_security_group_name: ['azurerm_network_security_group'],
  private_dns_zone_name: ['azurerm_private_dns_zone'],
  recovery_vault_name: ['azurerm_recovery_services_vault'],
  route_table_name: ['azurerm_route_table'],
  server_name: ['azurerm_mysql_flexible_server', 'azurerm_postgresql_flexible_server'],
  virtual_network_name: ['azurerm_virtual_network'],
  zone_name: ['azurerm_dns_zone', 'azurerm_private_dns_zone'],
};

/** Arguments that hold a parent's ID, although the child's type does not repeat their name. */
const PARENT_IDS = ['scope', 'parent_id', 'namespace_id', 'loadbalancer_id', 'vault_id'];

/** `server_id` names the parent of an `azurerm_mssql_server_…`; `subnet_id` does not. */
function holdsParentId(argument: string, type: string): boolean {
  if (PARENT_IDS.includes(argument)) return true;
  const words = argument.split('_');
  return words.pop() === 'id' && type.includes(`_${words[0] ?? argument}_`);
}

function parentsOf(resource: Resource): (string | undefined)[] {
  const names = Object.keys(resource.block.body);
  if (!names.includes('resource_group_name')) {
    const parent = names.filter((name) => holdsParentId(name, `${resource.type}_`));
    return byId(...parent)(resource);
  }
  return [
    resource.idByName('azurerm_resource_group', 'resource_group_name'),
    ...names.flatMap((name) =>
      (property(PARENTS_BY_NAME, name) ?? []).map((type) => resource.idByName(type, name)),
    ),
  ];
}

function scopesAround(resource: Resource): string[] | undefined {
  if (!/^(azurerm|azapi)_/.test(resource.type) || UNAFFECTED.test(resource.type)) return undefined;
  const ids = [resource.id, ...parentsOf(resource)];
  // An endpoint adds a connection to its target.
  if (resource.type === 'azurerm_private_endpoint') ids.push(...endpointTarget(resource));
  if (resource.type === 'azurerm_monitor_diagnostic_setting')
    ids.push(resource.text('target_resource_id'));
  return ids.flatMap((id) => (id === undefined ? [] : scopesOf(id)));
}

export const managementLockRules: readonly Rule[] = [
  {
    id: 'management-lock-last',
    severity: 'warning',
    cause:
      'A management lock refers only to its scope, so it can arrive before the resources within it and outlast their removal.',
    error: 'ScopeLocked',
    remedy: "Add everything within the scope to the lock's depends_on.",
    reports: [
      ...azurerm(5473, 23768, 5025),
      'hashicorp/terraform#23610',
      'Azure/terraform-azurerm-avm-res-storage-storageaccount#252',
    ],
    checks: [
      mustFollow({
        dependents: { azurerm_management_lock: byId('scope') },
        prerequisites: { '*': scopesAround },
        reverseIsSafe: true,
      }),
    ],
  },
];
