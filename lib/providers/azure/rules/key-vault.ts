import type { Resource } from '../../../planner/resource';
import { mustFollow, type Rule, type Selector } from '../../../planner/rule';
import {
  access,
  ANYWHERE,
  DEPLOYER,
  identitiesByClient,
  needsGrant,
  VAULT_ROLES,
  vaultAt,
  vaultGrants,
} from '../shared/grants';
import { lookup, withDataSources } from '../../shared/lookup';
import { zoneLink, zoneLinks } from '../shared/networks';
import { azurerm, reportsIn } from '../../shared/reports';
import { each, is, itself } from '../../shared/selectors';
import { endpointTarget } from '../shared/selectors';

/** Each kind of item, and the roles that can write it. */
const ITEMS = {
  azurerm_key_vault_secret: /^Key Vault (Administrator|Secrets Officer)/i,
  azurerm_key_vault_key: /^Key Vault (Administrator|Crypto Officer)/i,
  azurerm_key_vault_certificate: /^Key Vault (Administrator|Certificates Officer)/i,
};

const endpoints = { azurerm_private_endpoint: endpointTarget };
const endpointsOf = lookup(endpoints);
const linksAt = lookup(zoneLinks);
const vaultsAt = lookup({ azurerm_key_vault: itself });
const serversAt = lookup({ azurerm_mssql_server: itself });

/** A key as a scope of role assignments. */
const scopeOfKey = (resource: Resource, name: string) =>
  resource.texts('key_vault_id').map((vault) => `${vault}/keys/${resource.text(name) ?? ''}`);
const keysAt = lookup(
  withDataSources(['azurerm_key_vault_key'], (key) => [
    key.id,
    key.attribute('versionless_id'),
    ...scopeOfKey(key, 'name'),
  ]),
);

/** Selects the grants that let the holders use a key, which is given by its URL or as a scope. */
function accessToKey(from: Resource, holders: readonly (string | undefined)[], keys: string[]) {
  const targets = keys.flatMap((spelling) => {
    const [key] = keysAt(from, spelling);
    if (!key) return spelling.startsWith('/') ? spelling : (vaultAt(spelling) ?? ANYWHERE);
    const attributes = ['resource_id', 'resource_versionless_id'];
    return [...scopeOfKey(key, 'name'), ...attributes.map((name) => key.attribute(name))];
  });
  return access(holders, targets);
}

const encryptionSettings: Record<string, Selector> = {
  azurerm_storage_account: (account) =>
    accessToKey(
      account,
      account.texts('customer_managed_key.user_assigned_identity_id'),
      account.texts('customer_managed_key.key_vault_key_id'),
    ),
  azurerm_storage_account_customer_managed_key: (setting) =>
    accessToKey(
      setting,
      [setting.text('user_assigned_identity_id') ?? setting.text('storage_account_id')],
      [...setting.texts('key_vault_key_id'), ...scopeOfKey(setting, 'key_name')],
    ),
  azurerm_cognitive_account_customer_managed_key: (setting) =>
    accessToKey(
      setting,
      setting.has('identity_client_id')
        ? identitiesByClient(setting, setting.texts('identity_client_id'))
        : setting.texts('cognitive_account_id'),
      setting.texts('key_vault_key_id'),
    ),
  ...each(
    [
      'azurerm_databricks_workspace_root_dbfs_customer_managed_key',
      // Its name before 4.0.
      'azurerm_databricks_workspace_customer_managed_key',
    ],
    (setting: Resource) =>
      accessToKey(setting, setting.texts('workspace_id'), setting.texts('key_vault_key_id')),
  ),
  azurerm_eventhub_namespace_customer_managed_key: (setting) =>
    accessToKey(
      setting,
      [setting.text('user_assigned_identity_id') ?? setting.text('eventhub_namespace_id')],
      setting.texts('key_vault_key_ids'),
    ),
  azurerm_servicebus_namespace_customer_managed_key: (setting) =>
    accessToKey(setting, setting.texts('namespace_id'), setting.texts('key_vault_key_id')),
  azurerm_kusto_cluster_customer_managed_key: (setting) =>
    accessToKey(
      setting,
      [setting.text('user_identity') ?? setting.text('cluster_id')],
      scopeOfKey(setting, 'key_name'),
    ),
  azurerm_mssql_server_transparent_data_encryption: (setting) => {
    const server = setting.text('server_id');
    const identity = serversAt(setting, server)[0]?.text('primary_user_assigned_identity_id');
    return accessToKey(setting, [identity ?? server], setting.texts('key_vault_key_id'));
  },
};

/** A vault that admits some addresses or subnets is taken to admit the deployer's. */
function isPrivate(vault: Resource): boolean {
  return (
    vault.flag('public_network_access_enabled') === false ||
    (is('network_acls.default_action', 'Deny')(vault) &&
      !vault.has('network_acls.ip_rules') &&
      !vault.has('network_acls.virtual_network_subnet_ids'))
  );
}

/** Selects the vault, for its endpoints, and the zone links that resolve its name. */
function privatePathTo(item: Resource) {
  const vault = item.text('key_vault_id');
  if (!vaultsAt(item, vault).some(isPrivate)) return undefined;
  const links = endpointsOf(item, vault).flatMap((endpoint) =>
    endpoint.texts('private_dns_zone_group.private_dns_zone_ids').map((zone) => {
      const toOwnNetwork = zoneLink(zone, endpoint.text('subnet_id'));
      // Without that link, names are resolved in some other network, and it could be any.
      return linksAt(item, toOwnNetwork).length > 0 ? toOwnNetwork : zone;
    }),
  );
  return [vault, ...links];
}

export const keyVaultRules: readonly Rule[] = [
  {
    id: 'key-vault-grant-before-items',
    severity: 'error',
    cause:
      "The provider fails at once on a vault that the deployer cannot read yet, and a destroy may remove the deployer's access before the item.",
    error: 'does not have secrets get permission on key vault',
    otherErrors: [
      'ForbiddenByRbac',
      'ForbiddenByPolicy',
      'Caller is not authorized to perform action on resource',
      'permission on key vault',
      'AccessDenied',
      '403 Forbidden',
      'StatusCode=403',
    ],
    remedy:
      "Add the deployer's access policy or role assignment to the item's depends_on. A new role may also need a time_sleep to take effect.",
    reports: [
      ...azurerm(4569, 6385, 11850, 9114, 17015, 19926, 10329, 6032),
      'terraform-linters/tflint-ruleset-azurerm#428',
    ],
    checks: Object.entries(ITEMS).map(([type, roles]) =>
      needsGrant(
        { [type]: (item) => access([DEPLOYER], item.texts('key_vault_id')) },
        vaultGrants(roles),
      ),
    ),
  },
  {
    id: 'key-vault-endpoint-before-items',
    severity: 'error',
    cause:
      'A vault that is closed to public networks can be reached only once its private endpoint and DNS link exist.',
    error: '403 Forbidden',
    otherErrors: [
      'ForbiddenByConnection',
      'ForbiddenByFirewall',
      'Public network access is disabled',
      'Client address is not authorized',
      'Connection is not an approved private link',
      'StatusCode=403',
    ],
    remedy:
      "Add the private endpoint and the zone's network link to the item's depends_on. Name resolution can still lag, and a second apply may be needed.",
    reports: azurerm(18659),
    checks: [
      mustFollow({
        dependents: each(Object.keys(ITEMS), privatePathTo),
        prerequisites: { ...endpoints, ...zoneLinks },
        reverseIsSafe: true,
      }),
    ],
  },
  {
    id: 'key-grant-before-customer-managed-key',
    severity: 'error',
    cause:
      "A service tries a customer-managed key as soon as it is set, and nothing waits for its identity's access to the vault.",
    error: 'KeyVaultAuthenticationFailure',
    otherErrors: [
      'KeyVaultAccessForbidden',
      'AzureKeyVaultMissingPermissions',
      'authentication issue on the keyvault',
    ],
    remedy: "Add that identity's access policy or role assignment to depends_on.",
    reports: [
      ...reportsIn('Azure/terraform-azurerm-avm-res-storage-storageaccount', 391, 364),
      ...azurerm(8839),
    ],
    checks: [needsGrant(encryptionSettings, vaultGrants(VAULT_ROLES))],
  },
];
