// Services that read from a vault with an identity of their own.
import type { Rule, Selector } from '../../../hazards/rule';
import { lookup } from '../../shared/lookup';
import { azurerm, reportsIn } from '../../shared/reports';
import { byId, each, selected } from '../../shared/selectors';
import { needsGrant } from '../../shared/grants';
import { identitiesByClient } from '../shared/grants';
import { byName } from '../shared/selectors';
import { FLEXIBLE_SERVERS } from '../shared/types';
import { accessToItems, READ_SECRETS, scopeOfItem, USE_KEYS, vaultGrants } from '../shared/vaults';

const serversAt = lookup({ azurerm_mssql_server: 'id' });
const apiService = byName('azurerm_api_management', 'api_management_name');

/** Selects the grants for a resource that names both a user-assigned identity and an item. */
function inline(identity: string, item = 'customer_managed_key.key_vault_key_id'): Selector {
  return (resource) => accessToItems(resource, resource.texts(identity), resource.texts(item));
}

/** The same for a block that names the identity by its client ID. */
function byClient(block: string, key = 'key_vault_key_id'): Selector {
  return (resource) =>
    accessToItems(
      resource,
      identitiesByClient(resource, resource.texts(`${block}.identity_client_id`)),
      resource.texts(`${block}.${key}`),
    );
}

/** The same for a setting of a service that acts as itself, unless a client ID names an identity. */
function onService(service: Selector, item: string, clientId?: string): Selector {
  return (setting) => {
    const clients = clientId === undefined ? [] : setting.texts(clientId);
    const holders =
      clients.length > 0 ? identitiesByClient(setting, clients) : selected(service, setting);
    return accessToItems(setting, holders, setting.texts(item));
  };
}

const encryptionSettings: Record<string, Selector> = {
  azurerm_storage_account: inline('customer_managed_key.user_assigned_identity_id'),
  ...each(FLEXIBLE_SERVERS, inline('customer_managed_key.primary_user_assigned_identity_id')),
  azurerm_servicebus_namespace: inline('customer_managed_key.identity_id'),
  ...each(['azurerm_ai_services', 'azurerm_cognitive_account'], byClient('customer_managed_key')),
  ...each(
    ['azurerm_ai_foundry', 'azurerm_machine_learning_workspace'],
    inline('encryption.user_assigned_identity_id', 'encryption.key_id'),
  ),
  azurerm_recovery_services_vault: inline(
    'encryption.user_assigned_identity_id',
    'encryption.key_id',
  ),
  azurerm_automation_account: inline(
    'encryption.user_assigned_identity_id',
    'encryption.key_vault_key_id',
  ),
  azurerm_cosmosdb_account: inline('identity.identity_ids', 'key_vault_key_id'),
  azurerm_data_factory: inline('customer_managed_key_identity_id', 'customer_managed_key_id'),
  azurerm_mssql_database: inline(
    'identity.identity_ids',
    'transparent_data_encryption_key_vault_key_id',
  ),
  azurerm_data_factory_customer_managed_key: onService(
    (setting) => setting.text('user_assigned_identity_id') ?? setting.text('data_factory_id'),
    'customer_managed_key_id',
  ),
  azurerm_data_protection_backup_vault_customer_managed_key: onService(
    byId('data_protection_backup_vault_id'),
    'key_vault_key_id',
  ),
  azurerm_log_analytics_cluster_customer_managed_key: onService(
    byId('log_analytics_cluster_id'),
    'key_vault_key_id',
  ),
  azurerm_mssql_managed_instance_transparent_data_encryption: onService(
    byId('managed_instance_id'),
    'key_vault_key_id',
  ),
  azurerm_storage_encryption_scope: onService(byId('storage_account_id'), 'key_vault_key_id'),
  azurerm_container_registry: byClient('encryption'),
  azurerm_app_configuration: byClient('encryption', 'key_vault_key_identifier'),
  azurerm_disk_encryption_set: inline('identity.identity_ids', 'key_vault_key_id'),
  azurerm_kubernetes_cluster: inline(
    'identity.identity_ids',
    'key_management_service.key_vault_key_id',
  ),
  azurerm_mssql_server: inline(
    'primary_user_assigned_identity_id',
    'transparent_data_encryption_key_vault_key_id',
  ),
  azurerm_storage_account_customer_managed_key: (setting) =>
    accessToItems(
      setting,
      [setting.text('user_assigned_identity_id') ?? setting.text('storage_account_id')],
      [...setting.texts('key_vault_key_id'), ...scopeOfItem(setting, 'keys', 'key_name')],
    ),
  azurerm_cognitive_account_customer_managed_key: onService(
    byId('cognitive_account_id'),
    'key_vault_key_id',
    'identity_client_id',
  ),
  ...each(
    [
      'azurerm_databricks_workspace_root_dbfs_customer_managed_key',
      // Its name before 4.0.
      'azurerm_databricks_workspace_customer_managed_key',
    ],
    onService(byId('workspace_id'), 'key_vault_key_id'),
  ),
  azurerm_eventhub_namespace_customer_managed_key: onService(
    (setting) => setting.text('user_assigned_identity_id') ?? setting.text('eventhub_namespace_id'),
    'key_vault_key_ids',
  ),
  azurerm_servicebus_namespace_customer_managed_key: onService(
    byId('namespace_id'),
    'key_vault_key_id',
  ),
  azurerm_kusto_cluster_customer_managed_key: (setting) =>
    accessToItems(
      setting,
      [setting.text('user_identity') ?? setting.text('cluster_id')],
      scopeOfItem(setting, 'keys', 'key_name'),
    ),
  azurerm_mssql_server_transparent_data_encryption: (setting) => {
    const server = setting.text('server_id');
    const identity = serversAt(setting, server)[0]?.text('primary_user_assigned_identity_id');
    return accessToItems(setting, [identity ?? server], setting.texts('key_vault_key_id'));
  },
};

export const vaultUserRules: readonly Rule[] = [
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
    checks: [needsGrant(encryptionSettings, vaultGrants(USE_KEYS))],
  },
  {
    id: 'key-vault-grant-before-reader',
    severity: 'error',
    cause:
      "An Application Gateway, API Management or a container app fetches its certificates and secrets while it is created, and referring to its identity does not wait for that identity's access to the vault.",
    error: 'Access denied for KeyVault Secret',
    otherErrors: ['Unable to get value using Managed identity'],
    remedy: "Add that identity's access policy or role assignment to depends_on.",
    reports: [
      'hashicorp/terraform-azurerm-terraform-enterprise#135',
      ...azurerm(12910),
      'microsoft/azure-container-apps#733',
    ],
    checks: [
      needsGrant(
        {
          azurerm_application_gateway: inline(
            'identity.identity_ids',
            'ssl_certificate.key_vault_secret_id',
          ),
          azurerm_api_management_certificate: onService(
            apiService,
            'key_vault_secret_id',
            'key_vault_identity_client_id',
          ),
          azurerm_api_management_named_value: onService(
            apiService,
            'value_from_key_vault.secret_id',
            'value_from_key_vault.identity_client_id',
          ),
          ...each(
            ['azurerm_container_app', 'azurerm_container_app_job'],
            inline('secret.identity', 'secret.key_vault_secret_id'),
          ),
        },
        vaultGrants(READ_SECRETS),
      ),
    ],
  },
];
