import { scopesOf } from '../ids';
import { property } from '../../../terraform/json';
import type { Resource } from '../../../hazards/resource';
import { mustFollow, type Rule } from '../../../hazards/rule';
import { CREATE, isKind } from '../azapi/addressing';
import { lookup } from '../../shared/lookup';
import { ONLY_ON_DESTROY } from '../../shared/notes';
import { azurerm } from '../../shared/reports';
import { byId, is, itself } from '../../shared/selectors';
import { endpointTarget } from '../shared/selectors';

/** A lock governs Resource Manager, which these resources bypass. Locks do not block each other. */
const UNAFFECTED =
  /^azurerm_(management_lock|key_vault_(secret|key|certificate.*)|app_configuration_(key|feature)|storage_(blob|share_(file|directory)|table_entity|data_lake_gen2_.*))$/;

/** Removing one of these updates its parent, which only a ReadOnly lock forbids. */
const NEVER_DELETES =
  /^(azapi_update_resource|azurerm_(key_vault_access_policy|subnet_\w+_association|network_interface_\w+_association|storage_account_(network_rules|customer_managed_key)|virtual_network_dns_servers|\w+_flexible_server_configuration))$/;

const readOnly = (scope: string) => `${scope}/read-only`;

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

/** These name the parent of a child that has no other. Elsewhere they name what it merely uses. */
const LAST_RESORTS = [
  'server_id',
  'cluster_id',
  'database_id',
  'container_id',
  'topic_id',
  'profile_id',
  'workspace_id',
  'log_analytics_workspace_id',
];

const EXTEND_A_TARGET = [
  'azurerm_monitor_diagnostic_setting',
  'azurerm_monitor_data_collection_rule_association',
];

const resourcesAt = lookup({ '*': itself });

/** `subnet_id` names the parent of an `azurerm_subnet_…`, and of nothing else. */
function holdsParentId(argument: string, type: string): boolean {
  if (PARENT_IDS.includes(argument)) return true;
  const words = argument.split('_');
  return words.pop() === 'id' && `${type}_`.includes(`_${words[0] ?? argument}_`);
}

function parentsOf(resource: Resource): string[] {
  const names = [...resource.instance.names()];
  if (names.includes('resource_group_name')) {
    const named = names.flatMap((name) =>
      (property(PARENTS_BY_NAME, name) ?? []).map((type) => resource.idByName(type, name)),
    );
    const group = resource.idByName('azurerm_resource_group', 'resource_group_name');
    return [group, ...named].filter((id) => id !== undefined);
  }
  if (EXTEND_A_TARGET.includes(resource.type)) return resource.texts('target_resource_id');
  const parents = names.filter((name) => holdsParentId(name, resource.type));
  if (parents.length > 0) return byId(...parents)(resource);
  return byId(...names.filter((name) => LAST_RESORTS.includes(name)))(resource);
}

function isGoverned(resource: Resource): boolean {
  const { type } = resource;
  if (type === CREATE) return !isKind(/^microsoft\.authorization\/locks$/)(resource);
  return /^(azurerm|azapi)_/.test(type) && !UNAFFECTED.test(type);
}

function scopesAround(resource: Resource): string[] | undefined {
  if (!isGoverned(resource)) return undefined;
  const ids = new Set(parentsOf(resource));
  // An ID that only the apply knows does not show what encloses it, but its resource does.
  for (const id of ids) {
    if (id.startsWith('/')) continue;
    for (const parent of resourcesAt(resource, id).filter(isGoverned).flatMap(parentsOf))
      ids.add(parent);
  }
  // An endpoint adds a connection to its target.
  const targets = resource.type === 'azurerm_private_endpoint' ? endpointTarget(resource) : [];
  const scopes = [resource.id, ...ids, ...targets].flatMap(scopesOf);
  return NEVER_DELETES.test(resource.type) ? scopes.map(readOnly) : scopes;
}

const scopesOfLock = (lock: Resource) =>
  lock.texts('scope').map((scope) => scope.replace(/\/$/, ''));
/** A level that is not known is taken to be the usual one. */
const onlyForbidsDeletes = (lock: Resource) => !is('lock_level', 'ReadOnly')(lock);

function scopesOfWriteLock(lock: Resource): string[] {
  const scopes = onlyForbidsDeletes(lock) ? [] : scopesOfLock(lock);
  return [...scopes, ...scopes.map(readOnly)];
}

/** With `prevent_destroy` on the scope, no plan removes the lock together with what it covers. */
function scopesOfDeleteLock(lock: Resource): string[] {
  const isKept = (scope: string) =>
    resourcesAt(lock, scope).some(is('lifecycle.prevent_destroy', 'true'));
  return onlyForbidsDeletes(lock) ? scopesOfLock(lock).filter((scope) => !isKept(scope)) : [];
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
        dependents: { azurerm_management_lock: scopesOfWriteLock },
        prerequisites: { '*': scopesAround },
        reverseIsSafe: true,
      }),
      mustFollow({
        dependents: { azurerm_management_lock: scopesOfDeleteLock },
        prerequisites: { '*': scopesAround },
        reverseIsSafe: true,
        note: ONLY_ON_DESTROY,
      }),
    ],
  },
];
