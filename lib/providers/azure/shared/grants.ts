import { enclosingId, nameIn, scopesOf } from '../ids';
import type { Inventory } from '../../../hazards/inventory';
import type { Resource } from '../../../hazards/resource';
import type { Check, Selector, ParentSources } from '../../../hazards/rule';
import type { VersionRange } from '../../../hazards/versions';
import { parseAddress, withinModule } from '../../../terraform/addresses';
import { resourcesAmong } from '../../../terraform/estate';
import { oncePer } from '../../../terraform/memoized';
import { isSymbolic, parseSymbol, renameSymbols } from '../../../terraform/symbols';
import { needsGrant } from '../../shared/grants';
import { lookup, withDataSources } from '../../shared/lookup';
import { pair, selected } from '../../shared/selectors';
import { roleOf } from './roles';

// A grant and the resource that needs it meet on a pair of a scope and a holder. The holder is the
// ID of a user-assigned identity, the ID of a resource with a system-assigned one, or DEPLOYER.

/** Whoever runs Terraform, as `azurerm_client_config` tells. */
export const DEPLOYER = 'deployer';

/** A principal from a variable or a data source, which may or may not be the deployer. */
export const OUTSIDER = 'outsider';

/** The target of a resource whose configuration does not say where it needs access. */
export const ANYWHERE = 'anywhere';

export const ANY_ROLE = /./;

type Ids = readonly (string | undefined)[];

const IDENTITY = 'azurerm_user_assigned_identity';
const WITH_SYSTEM_IDENTITY = [
  'azurerm_ai_services',
  'azurerm_api_management',
  'azurerm_cognitive_account',
  'azurerm_container_app_environment',
  'azurerm_data_factory',
  'azurerm_data_protection_backup_vault',
  'azurerm_disk_encryption_set',
  'azurerm_eventgrid_domain',
  'azurerm_eventgrid_system_topic',
  'azurerm_kubernetes_cluster',
  'azurerm_kusto_cluster',
  'azurerm_mssql_managed_instance',
  'azurerm_mssql_server',
  'azurerm_storage_account',
];

const ownPrincipal = (owner: Resource) => owner.attribute('identity.0.principal_id');

const clientsOfDeployer = lookup({
  'data.azurerm_client_config': (client) => client.attribute('client_id'),
  'data.azuread_client_config': (client) => client.attribute('client_id'),
});
const deployers = lookup({
  'data.azurerm_client_config': (client) => client.attribute('object_id'),
  'data.azuread_client_config': (client) => client.attribute('object_id'),
  'data.azapi_client_config': (client) => client.attribute('object_id'),
  'data.azuread_service_principal': (principal) =>
    clientsOfDeployer(principal, principal.text('client_id') ?? principal.text('application_id'))
      .length > 0
      ? [principal.id, principal.attribute('object_id')]
      : undefined,
});
const isDeployer = (from: Resource, path: string) =>
  from.texts(path).some((principal) => deployers(from, principal).length > 0);
const groupsOfDeployer = lookup({
  azuread_group: (group) =>
    isDeployer(group, 'members') ? [group.id, group.attribute('object_id')] : undefined,
  azuread_group_member: (member) =>
    isDeployer(member, 'member_object_id') ? member.text('group_object_id') : undefined,
});
const principals = lookup({
  ...withDataSources([IDENTITY], (identity) => identity.attribute('principal_id')),
  ...withDataSources(WITH_SYSTEM_IDENTITY, ownPrincipal),
  azapi_resource: (owner) => [ownPrincipal(owner), owner.attribute('output.identity.principalId')],
  azurerm_eventgrid_topic: ownPrincipal,
  azurerm_log_analytics_cluster: ownPrincipal,
  azurerm_eventhub_namespace: ownPrincipal,
  azurerm_servicebus_namespace: ownPrincipal,
  azurerm_databricks_workspace: (workspace) =>
    workspace.attribute('storage_account_identity.0.principal_id'),
  azurerm_kubernetes_cluster_extension: (extension) =>
    extension.attribute('aks_assigned_identity.0.principal_id'),
});
const clients = lookup(withDataSources([IDENTITY], (identity) => identity.attribute('client_id')));

/** Resources that the deployer writes to the targets, once any one of these grants lets it. */
export function needsDeployerGrant(
  targets: ParentSources,
  grants: ParentSources,
  versions?: VersionRange,
): Check[] {
  const grantsAt = lookup(grants);
  const checkFor = (accessOf: (resource: Resource, targets: Ids) => Ids, note?: string) => {
    const dependents = Object.entries(targets).map(([type, target]): [string, Selector] => [
      type,
      (resource) => accessOf(resource, selected(target, resource)),
    ]);
    const props = { oneIsEnough: true, versions, note };
    return needsGrant(Object.fromEntries(dependents), grants, props);
  };
  const isDecided = (resource: Resource, ids: Ids) =>
    access([DEPLOYER], ids).some((key) => grantsAt(resource, key).length > 0);
  return [
    checkFor((_, ids) => access([DEPLOYER], ids)),
    checkFor(
      (resource, ids) => (isDecided(resource, ids) ? [] : access([OUTSIDER], ids)),
      "This matters only if that grant's principal is whoever runs Terraform, which the configuration does not say.",
    ),
  ];
}

/** Selects the grants that give one of the holders access to one of the targets. */
export function access(holders: Ids, targets: Ids): Ids {
  const scopes = targets.flatMap((target) => (target === undefined ? [] : coveringScopes(target)));
  return holders
    .flatMap((holder) => [holder, unseenIdentity(holder, /(resource[._])?id$/)])
    .flatMap((holder) => scopes.map((scope) => pair(scope, holder)));
}

/** Role assignments. One whose role the configuration does not name could be any. */
export function roles(names: RegExp): { azurerm_role_assignment: Selector } {
  return {
    azurerm_role_assignment: (assignment) => {
      const role = roleOf(assignment);
      const matters = role === undefined || names.test(role);
      const holders = holdersBehind(assignment, 'principal_id');
      return matters ? granted(holders, assignment.text('scope')) : undefined;
    },
  };
}

/** The user-assigned identities with these client IDs. */
export function identitiesByClient(from: Resource, clientIds: readonly string[]): string[] {
  return clientIds.flatMap((clientId) => clients(from, clientId).slice(0, 1)).map(({ id }) => id);
}

/**
 * An identity that is an input object or comes from an unread module is known by its attributes:
 * `module.app.resource_id` goes with `module.app.principal_id`. A variable's own name tells nothing.
 */
function unseenIdentity(value: string | undefined, part: RegExp): string | undefined {
  const symbol = parseSymbol(value ?? '');
  const stem = symbol?.input === 'whole' ? undefined : symbol?.name.replace(part, '*');
  return value && stem && /[._]\*$/.test(stem) ? renameSymbols(value, () => stem) : undefined;
}

/** The target for a vault that is known only by its name. */
export function vaultNamed(name: string): string {
  return `vault ${name}`;
}

function coveringScopes(target: string): string[] {
  return target.startsWith('/') || isSymbolic(target) ? scopesOf(target) : [target];
}

/** What the deployer writes with a right of its own on the data, not through Resource Manager. */
const WRITTEN_BY_DEPLOYER =
  /^azurerm_(key_vault_(secret|key|certificate)|app_configuration_(key|feature)|storage_(blob|container|data_lake_gen2_\w+))$/;

/** An author who makes such a write wait for a grant has said whose grant it is. */
const awaitedByWrites = oncePer(
  ({ estate }: Inventory) =>
    new Set(
      resourcesAmong(estate.blocks)
        .filter(({ type }) => WRITTEN_BY_DEPLOYER.test(type))
        .flatMap(({ dependsOn }) => dependsOn),
    ),
);

/** Whom a grant is for, if that is known. */
export function holdersBehind(grant: Resource, principalPath: string): string[] {
  const principal = grant.text(principalPath);
  const [owner] = principals(grant, principal);
  if (isDeployer(grant, principalPath) || groupsOfDeployer(grant, principal).length > 0)
    return [DEPLOYER];
  if (owner?.block.kind === 'resource') return [owner.id];
  const known = owner?.id ?? unseenIdentity(principal, /(resource\.)?principal_id$/);
  const { kind } = parseAddress(withinModule(parseSymbol(principal ?? '')?.name ?? ''));
  const isOutsider = owner !== undefined || kind === 'variable' || kind === 'data';
  const isAwaited = kind !== 'resource' && awaitedByWrites(grant.inventory).has(grant.address);
  const role = isAwaited ? DEPLOYER : isOutsider ? OUTSIDER : undefined;
  return [known, role].filter((holder) => holder !== undefined);
}

/** Selects what `access` selects for those who need this grant. */
export function granted(holders: readonly string[], scope: string | undefined): Ids {
  const vault = scope?.startsWith('/') ? enclosingId(scope, 'vaults') : undefined;
  const scopes = [ANYWHERE, scope, vault && vaultNamed(nameIn(vault))];
  return holders.flatMap((holder) => scopes.map((each) => pair(each, holder)));
}
