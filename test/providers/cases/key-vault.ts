import type { JsonObject } from '../../../lib/terraform/json';
import {
  after,
  deployer,
  endpoint,
  identity,
  idOf,
  inGroup,
  named,
  ownIdentity,
  principalOf,
  role,
  SOMEBODY_ELSE,
  subnet,
} from '../case';
import type { Case, Stack } from '../case';

const ENCRYPTION_USER = 'Key Vault Crypto Service Encryption User';

const vault = (more = {}): Stack => ({ 'azurerm_key_vault.vault': { ...named('vault'), ...more } });
const roleId = (guid: string) => `/providers/Microsoft.Authorization/roleDefinitions/${guid}`;
const inVault = { key_vault_id: '@vault' };
const key = { ...vault(), 'azurerm_key_vault_key.key': { name: 'key', ...inVault } };

/** A setting that encrypts `@owner` with the key, through the owner's own identity. */
const encrypts = (title: string, owner: string, type: string, body: JsonObject): Case => ({
  rule: 'key-grant-before-customer-managed-key',
  title,
  stack: {
    ...key,
    [`${owner}.owner`]: { ...named('owner'), ...ownIdentity },
    ...role('grant', ENCRYPTION_USER, principalOf('owner'), '@vault'),
    [`${type}.setting`]: body,
  },
  repair: ['setting -> grant'],
  nearMisses: {
    "somebody else's grant": { grant: { principal_id: SOMEBODY_ELSE } },
    'a grant on another vault': { grant: { scope: idOf('KeyVault/vaults/other') } },
  },
});

export const keyVault: Case[] = [
  {
    rule: 'key-vault-grant-before-items',
    title: "items beside the deployer's access policy",
    stack: {
      ...deployer,
      ...key,
      'azurerm_key_vault_access_policy.grant': { ...inVault, object_id: '@me.object_id' },
      'azurerm_key_vault_secret.secret': inVault,
      'azurerm_key_vault_certificate.certificate': inVault,
    },
    repair: ['certificate -> grant', 'key -> grant', 'secret -> grant'],
    nearMisses: { "somebody else's policy": { grant: { object_id: SOMEBODY_ELSE } } },
  },
  {
    rule: 'key-vault-grant-before-items',
    title: 'a role on the resource group, for secrets alone',
    stack: {
      ...deployer,
      ...key,
      'azurerm_resource_group.group': { name: 'rg' },
      ...role('grant', 'Key Vault Secrets Officer', '@me.object_id', '@group'),
      'azurerm_key_vault_secret.secret': inVault,
    },
    repair: ['secret -> grant'],
    nearMisses: {
      'a role that only reads': { grant: { role_definition_name: 'Key Vault Secrets User' } },
      'another group': { group: { name: 'other' } },
      'a grant that waits for the item': { grant: after('secret') },
    },
  },
  {
    rule: 'key-vault-endpoint-before-items',
    title: 'a secret in a private vault',
    stack: {
      ...vault({ public_network_access_enabled: false }),
      ...subnet('links'),
      'azurerm_private_dns_zone.zone': named('privatelink.vaultcore.azure.net'),
      'azurerm_private_dns_zone_virtual_network_link.dns': {
        ...inGroup,
        private_dns_zone_name: '@zone.name',
        virtual_network_id: '@net',
      },
      ...endpoint('link', '@vault', {
        subnet_id: '@links',
        private_dns_zone_group: { private_dns_zone_ids: ['@zone'] },
      }),
      'azurerm_key_vault_secret.secret': inVault,
    },
    repair: ['secret -> dns', 'secret -> link'],
    nearMisses: {
      'a vault that admits a subnet': {
        vault: {
          public_network_access_enabled: true,
          network_acls: { default_action: 'Deny', virtual_network_subnet_ids: ['@links'] },
        },
      },
      'a public vault': { vault: { public_network_access_enabled: true } },
      'a vault that admits an address': {
        vault: {
          public_network_access_enabled: true,
          network_acls: { default_action: 'Deny', ip_rules: ['20.50.0.4'] },
        },
      },
    },
  },
  encrypts(
    'storage, by vault and name as in 4.55',
    'azurerm_storage_account',
    'azurerm_storage_account_customer_managed_key',
    { storage_account_id: '@owner', ...inVault, key_name: '@key.name' },
  ),
  encrypts(
    "storage, by the key's ID as in 5.x",
    'azurerm_storage_account',
    'azurerm_storage_account_customer_managed_key',
    { storage_account_id: '@owner', key_vault_key_id: '@key.versionless_id' },
  ),
  encrypts('Kusto', 'azurerm_kusto_cluster', 'azurerm_kusto_cluster_customer_managed_key', {
    cluster_id: '@owner',
    ...inVault,
    key_name: 'key',
  }),
  encrypts(
    'Cognitive Services',
    'azurerm_cognitive_account',
    'azurerm_cognitive_account_customer_managed_key',
    { cognitive_account_id: '@owner', key_vault_key_id: '@key' },
  ),
  encrypts(
    "SQL, by the key's URL",
    'azurerm_mssql_server',
    'azurerm_mssql_server_transparent_data_encryption',
    {
      server_id: '@owner',
      key_vault_key_id: `https://vault.vault.azure.net/keys/key/${'0'.repeat(32)}`,
    },
  ),
  {
    rule: 'key-grant-before-customer-managed-key',
    title: 'an inline key, and a role on that key alone',
    stack: {
      ...key,
      ...identity,
      ...role('grant', ENCRYPTION_USER, '@identity.principal_id', '@key.resource_versionless_id'),
      'azurerm_storage_account.account': {
        customer_managed_key: { key_vault_key_id: '@key', user_assigned_identity_id: '@identity' },
      },
    },
    repair: ['account -> grant'],
    nearMisses: { 'a role on another key': { grant: { scope: '@vault.id/keys/other' } } },
  },
  {
    rule: 'key-vault-grant-before-items',
    title: 'the one policy of a new vault, for a principal that is an input',
    stack: {
      ...vault(),
      'azurerm_key_vault_access_policy.grant': {
        ...inVault,
        object_id: '${var.unknown}',
        secret_permissions: ['Get', 'Set'],
      },
      'azurerm_key_vault_secret.secret': inVault,
    },
    repair: ['secret -> grant'],
    nearMisses: {
      'a policy that only reads': { grant: { secret_permissions: ['Get'] } },
      'a vault that heeds roles': { vault: { rbac_authorization_enabled: true } },
      'a vault with a policy of its own, and a policy for a known stranger': {
        vault: { access_policy: { object_id: '${var.unknown}' } },
        grant: { object_id: SOMEBODY_ELSE },
      },
      "the deployer's own policy, which the item waits for": {
        ...deployer,
        'azurerm_key_vault_access_policy.own': { ...inVault, object_id: '@me.object_id' },
        secret: after('own'),
      },
    },
  },
  {
    rule: 'key-vault-grant-before-items',
    title: 'a role and a principal that data sources look up',
    stack: {
      ...deployer,
      ...vault(),
      'data.azuread_service_principal.self': { client_id: '@me.client_id' },
      'data.azurerm_role_definition.officer': { name: 'Key Vault Secrets Officer' },
      'azurerm_role_assignment.grant': {
        scope: '@vault',
        role_definition_id: '@officer',
        principal_id: '@self.object_id',
      },
      'azurerm_key_vault_secret.secret': inVault,
    },
    needs: 'another provider',
    repair: ['secret -> grant'],
    nearMisses: {
      'another role': { officer: { name: 'Reader' } },
      'another principal': { grant: { principal_id: SOMEBODY_ELSE } },
      'a vault that heeds policies': { vault: { enable_rbac_authorization: false } },
    },
  },
  ...Object.entries({
    azurerm_postgresql_flexible_server: {
      customer_managed_key: {
        key_vault_key_id: '@key',
        primary_user_assigned_identity_id: '@identity',
      },
    },
    azurerm_container_registry: {
      encryption: [{ key_vault_key_id: '@key', identity_client_id: '@identity.client_id' }],
    },
    azurerm_disk_encryption_set: {
      key_vault_key_id: '@key',
      identity: { identity_ids: ['@identity'] },
    },
  }).map(([type, body]): Case => ({
    rule: 'key-grant-before-customer-managed-key',
    title: `an inline key of ${type}`,
    stack: {
      ...key,
      ...identity,
      ...role('grant', ENCRYPTION_USER, '@identity.principal_id', '@vault'),
      [`${type}.service`]: body,
    },
    repair: ['service -> grant'],
    nearMisses: {
      'a role for secrets': { grant: { role_definition_name: 'Key Vault Secrets User' } },
    },
  })),
  {
    rule: 'key-vault-grant-before-reader',
    title: "a gateway's certificate and an app's secret",
    stack: {
      ...vault(),
      ...identity,
      ...role('grant', 'Key Vault Secrets User', '@identity.principal_id', '@vault'),
      'azurerm_key_vault_certificate.tls': { name: 'tls', ...inVault },
      'azurerm_key_vault_secret.token': { name: 'token', ...inVault },
      'azurerm_application_gateway.gateway': {
        identity: { identity_ids: ['@identity'] },
        ssl_certificate: { key_vault_secret_id: '@tls.secret_id' },
      },
      'azurerm_container_app.app': {
        secret: { identity: '@identity', key_vault_secret_id: '@token.versionless_id' },
      },
    },
    repair: ['app -> grant', 'gateway -> grant'],
    nearMisses: {
      'a role on another vault': { grant: { scope: idOf('KeyVault/vaults/other') } },
      'a role for keys': { grant: { role_definition_name: ENCRYPTION_USER } },
    },
  },
  {
    rule: 'key-vault-grant-before-reader',
    title: 'an app that waits minutes for its database',
    stack: {
      ...vault(),
      ...identity,
      ...role('grant', 'Key Vault Secrets User', '@identity.principal_id', '@vault'),
      'azurerm_key_vault_secret.token': { name: 'token', ...inVault },
      'azurerm_redis_cache.slow': {},
      'azurerm_container_app.app': {
        secret: { identity: '@identity', key_vault_secret_id: '@token.versionless_id' },
        ...after('slow'),
      },
    },
    repair: ['app -> grant'],
    noteUnless: { grant: after('slow') },
    nearMisses: { 'the edge': { app: after('grant') } },
  },
  {
    rule: 'key-vault-grant-before-items',
    title: 'a role by its GUID, for an identity that may be the deployer',
    stack: {
      ...vault(),
      'data.azurerm_user_assigned_identity.pipeline': named('pipeline'),
      'azurerm_role_assignment.grant': {
        scope: '@vault',
        role_definition_id: roleId('B86A8FE4-44CE-4948-AEE5-ECCB2C155CD7'),
        principal_id: '@pipeline.principal_id',
      },
      'azurerm_key_vault_secret.secret': inVault,
    },
    repair: ['secret -> grant'],
    nearMisses: {
      "Reader's GUID": {
        grant: { role_definition_id: roleId('acdd72a7-3385-48ef-bd42-f606fba81ae7') },
      },
      'an identity that is new': { ...identity, grant: { principal_id: '@identity.principal_id' } },
      'a second grant, which the item waits for': {
        ...deployer,
        ...role('admin', 'Key Vault Administrator', '@me.object_id', '@vault'),
        secret: after('admin'),
      },
    },
  },
  {
    rule: 'key-vault-grant-before-items',
    title: 'a role for a group that the deployer joins',
    needs: 'another provider',
    stack: {
      ...deployer,
      ...vault(),
      'azuread_group.admins': { members: ['@me.object_id'] },
      ...role('grant', 'Key Vault Administrator', '@admins.object_id', '@vault'),
      'azurerm_key_vault_secret.secret': inVault,
    },
    repair: ['secret -> grant'],
    nearMisses: { 'a group of others': { admins: { members: [SOMEBODY_ELSE] } } },
  },
  {
    rule: 'key-vault-endpoint-before-items',
    title: 'a vault whose public access is an input',
    stack: {
      'variable.unknown': {},
      ...vault({ public_network_access_enabled: '${var.unknown}' }),
      ...endpoint('link', '@vault'),
      'azurerm_key_vault_secret.secret': inVault,
    },
    repair: ['secret -> link'],
    nearMisses: { 'a vault that is open': { vault: { public_network_access_enabled: true } } },
  },
  encrypts('a storage scope', 'azurerm_storage_account', 'azurerm_storage_encryption_scope', {
    storage_account_id: '@owner',
    key_vault_key_id: '@key',
  }),
  encrypts('Data Factory', 'azurerm_data_factory', 'azurerm_data_factory_customer_managed_key', {
    data_factory_id: '@owner',
    customer_managed_key_id: '@key',
  }),
  {
    rule: 'key-vault-grant-before-reader',
    title: 'a named value of API Management',
    stack: {
      ...vault(),
      'azurerm_key_vault_secret.secret': { name: 'token', ...inVault },
      'azurerm_api_management.apim': { ...named('apim'), ...ownIdentity },
      ...role('grant', 'Key Vault Secrets User', principalOf('apim'), '@vault'),
      'azurerm_api_management_named_value.value': {
        ...inGroup,
        api_management_name: '@apim.name',
        secret: true,
        value_from_key_vault: { secret_id: '@secret' },
      },
    },
    repair: ['value -> grant'],
    nearMisses: { "somebody else's grant": { grant: { principal_id: SOMEBODY_ELSE } } },
  },
  {
    rule: 'key-vault-endpoint-before-items',
    title: 'a private vault with two endpoints',
    stack: {
      ...vault({ public_network_access_enabled: false }),
      ...endpoint('agents', '@vault'),
      ...endpoint('apps', '@vault', after('agents')),
      'azurerm_key_vault_secret.secret': inVault,
    },
    repair: ['secret -> apps'],
    nearMisses: { 'a secret that waits for one of them': { secret: after('agents') } },
  },
  {
    rule: 'key-vault-grant-before-items',
    title: 'a key and a certificate, and a role for a principal that is an input',
    stack: {
      ...vault(),
      ...role('admin', 'Key Vault Administrator', '${var.unknown}', '@vault'),
      'azurerm_key_vault_certificate.certificate': inVault,
      'azurerm_key_vault_key.key': inVault,
    },
    repair: ['certificate -> admin', 'key -> admin'],
    nearMisses: { 'a known stranger': { admin: { principal_id: SOMEBODY_ELSE } } },
  },
];
