import {
  azurerm,
  after,
  deployer,
  endpoint,
  idOf,
  inGroup,
  named,
  ownIdentity,
  principalOf,
  role,
} from '../case';
import type { Case, Stack } from '../case';

const FILE_SYSTEM = 'azurerm_storage_data_lake_gen2_filesystem';

const account = (more = {}): Stack => ({
  'azurerm_storage_account.account': { ...named('account'), ...more },
});
const inAccount = { storage_account_id: '@account' };
const firewall = {
  'azurerm_storage_account_network_rules.firewall': { ...inAccount, default_action: 'Deny' },
};
const allowed = { 'rules that allow by default': { firewall: { default_action: 'Allow' } } };
const inVault = { ...inGroup, recovery_vault_name: 'vault' };

const privateEndpoint = (label: string, service: string) =>
  endpoint(label, '', {
    private_service_connection: {
      private_connection_resource_id: '@closed',
      subresource_names: [service],
    },
  });

export const storage: Case[] = [
  {
    rule: 'storage-role-before-data-plane',
    title: "a file system beside the deployer's role, before it could use the account's key",
    stack: {
      ...azurerm('3.95.0'),
      ...deployer,
      ...account(),
      ...role('owner', 'Storage Blob Data Owner', '@me.object_id', '@account'),
      [`${FILE_SYSTEM}.lake`]: inAccount,
    },
    repair: ['lake -> owner'],
    nearMisses: {
      'a release that uses the key': azurerm('3.96.0'),
      'a role that only reads': { owner: { role_definition_name: 'Storage Blob Data Reader' } },
      'a role on another account': { owner: { scope: idOf('Storage/storageAccounts/other') } },
    },
  },
  {
    rule: 'storage-account-exclusive-writes',
    title: 'network rules beside an endpoint',
    stack: { ...account(), ...firewall, ...endpoint('link', '@account') },
    repair: ['firewall -> link'],
    nearMisses: { 'the opposite order': { link: after('firewall') } },
  },
  {
    rule: 'storage-firewall-after-contents',
    title: 'contents that name their account, as in 4.x',
    stack: {
      ...account(),
      ...firewall,
      'azurerm_storage_container.container': { storage_account_name: '@account.name' },
      'azurerm_storage_blob.blob': {
        storage_account_name: 'account',
        storage_container_name: 'other',
      },
    },
    repair: ['firewall -> blob', 'firewall -> container'],
    nearMisses: {
      ...allowed,
      'a container that goes through Resource Manager': {
        blob: null,
        container: { storage_account_name: null, ...inAccount },
      },
    },
  },
  {
    rule: 'storage-firewall-after-contents',
    title: "contents with their container's ID and share's URL, as in 5.x",
    needs: 'azurerm 5',
    stack: {
      ...account(),
      ...firewall,
      'azurerm_storage_container.container': { name: 'container', ...inAccount },
      'azurerm_storage_blob.blob': { storage_container_id: '@container' },
      'azurerm_storage_share.share': { name: 'share', ...inAccount },
      'azurerm_storage_share_file.file': { storage_share_url: '@share.url' },
    },
    repair: ['firewall -> blob', 'firewall -> file'],
    nearMisses: allowed,
  },
  {
    rule: 'storage-firewall-after-contents',
    title: 'an account that is born closed',
    stack: {
      ...account({ network_rules: { default_action: 'Deny' } }),
      [`${FILE_SYSTEM}.lake`]: inAccount,
    },
    onlyReports: ['account'],
    nearMisses: {
      'no contents': { lake: null },
      'an admitted address': {
        account: { network_rules: { default_action: 'Deny', ip_rules: ['20.50.0.4'] } },
      },
      'a private endpoint': endpoint('link', '@account'),
    },
  },
  {
    rule: 'backup-vault-role-before-instance',
    title: 'an account and a disk',
    stack: {
      ...account(),
      'azurerm_managed_disk.disk': named('disk'),
      'azurerm_resource_group.snapshots': { name: 'snapshots' },
      'azurerm_data_protection_backup_vault.vault': { ...named('vault'), ...ownIdentity },
      ...role('onAccount', 'Storage Account Backup Contributor', principalOf('vault'), '@account'),
      ...role('onDisk', 'Disk Backup Reader', principalOf('vault'), '@disk'),
      ...role('onSnapshots', 'Disk Snapshot Contributor', principalOf('vault'), '@snapshots'),
      'azurerm_data_protection_backup_instance_blob_storage.blobs': {
        vault_id: '@vault',
        ...inAccount,
      },
      'azurerm_data_protection_backup_instance_disk.disks': {
        vault_id: '@vault',
        disk_id: '@disk',
        snapshot_resource_group_name: '@snapshots.name',
      },
    },
    repair: ['blobs -> onAccount', 'disks -> onDisk', 'disks -> onSnapshots'],
    nearMisses: {
      'another vault': {
        blobs: { vault_id: idOf('DataProtection/backupVaults/other') },
        disks: null,
      },
    },
  },
  {
    rule: 'backup-container-before-file-share',
    title: "a share beside its account's registration",
    stack: {
      ...account(),
      'azurerm_backup_container_storage_account.registration': { ...inVault, ...inAccount },
      'azurerm_backup_protected_file_share.share': {
        ...inVault,
        source_storage_account_id: '@account',
      },
    },
    repair: ['share -> registration'],
    nearMisses: {
      'another vault': { share: { recovery_vault_name: 'other' } },
      'another account': {
        share: { source_storage_account_id: idOf('Storage/storageAccounts/other') },
      },
    },
  },
  {
    rule: 'backup-vault-role-before-instance',
    title: 'a cluster and a database server',
    stack: {
      'azurerm_resource_group.snapshots': { name: 'snapshots' },
      'azurerm_kubernetes_cluster.aks': { ...named('aks'), ...ownIdentity },
      'azurerm_postgresql_flexible_server.server': named('server'),
      'azurerm_data_protection_backup_vault.vault': { ...named('vault'), ...ownIdentity },
      'azurerm_kubernetes_cluster_extension.agent': {
        cluster_id: '@aks',
        extension_type: 'Microsoft.DataProtection.Kubernetes',
      },
      'azurerm_kubernetes_cluster_trusted_access_role_binding.trust': {
        kubernetes_cluster_id: '@aks',
        source_resource_id: '@vault',
      },
      ...role('onCluster', 'Reader', principalOf('vault'), '@aks'),
      ...role('onServer', 'Reader', principalOf('vault'), '@server'),
      ...role('onSnapshots', 'Contributor', principalOf('aks'), '@snapshots'),
      ...role(
        'onStorage',
        'Storage Account Contributor',
        '@agent.aks_assigned_identity[0].principal_id',
        idOf('Storage/storageAccounts/backups'),
      ),
      'azurerm_data_protection_backup_instance_kubernetes_cluster.volumes': {
        vault_id: '@vault',
        kubernetes_cluster_id: '@aks',
        snapshot_resource_group_name: '@snapshots.name',
      },
      'azurerm_data_protection_backup_instance_postgresql_flexible_server.tables': {
        vault_id: '@vault',
        server_id: '@server',
      },
    },
    repair: [
      'tables -> onServer',
      'volumes -> onCluster',
      'volumes -> onSnapshots',
      'volumes -> onStorage',
      'volumes -> trust',
    ],
    nearMisses: {
      'a server on which the vault has no role here': {
        tables: { server_id: idOf('DBforPostgreSQL/flexibleServers/other') },
        volumes: null,
      },
    },
  },
  {
    rule: 'storage-endpoint-before-contents',
    title: 'a share and a file system in a private account',
    stack: {
      'azurerm_storage_account.closed': {
        ...named('closed'),
        public_network_access_enabled: false,
      },
      ...privateEndpoint('files', 'file'),
      ...privateEndpoint('lake', 'dfs'),
      'azurerm_storage_share.share': { storage_account_name: '@closed.name' },
      'azurerm_storage_data_lake_gen2_filesystem.system': { storage_account_id: '@closed' },
    },
    repair: ['share -> files', 'system -> lake'],
    nearMisses: {
      'a public account': { closed: { public_network_access_enabled: true } },
      'a share that goes through Resource Manager': {
        system: null,
        share: { storage_account_name: null, storage_account_id: '@closed' },
      },
    },
  },
  {
    rule: 'storage-role-before-data-plane',
    title: 'a blob that is written without a key',
    stack: {
      ...deployer,
      'provider.azurerm': { storage_use_azuread: true },
      'azurerm_storage_account.keyless': named('keyless'),
      ...role('grant', 'Storage Blob Data Contributor', '@me.object_id', '@keyless'),
      'azurerm_storage_blob.blob': { storage_account_name: '@keyless.name' },
    },
    repair: ['blob -> grant'],
    nearMisses: {
      "a provider that uses the account's key": { azurerm: { storage_use_azuread: false } },
    },
  },
  {
    rule: 'storage-role-before-data-plane',
    title: 'a blob in an account that has no keys',
    stack: {
      ...deployer,
      'azurerm_storage_account.keyless': { ...named('keyless'), shared_access_key_enabled: false },
      ...role('grant', 'Storage Blob Data Contributor', '@me.object_id', '@keyless'),
      'azurerm_storage_blob.blob': { storage_account_name: '@keyless.name' },
    },
    repair: ['blob -> grant'],
    nearMisses: { 'an account with keys': { keyless: { shared_access_key_enabled: true } } },
  },
  {
    rule: 'backup-vault-role-before-instance',
    title: "a cluster's backup beside the vault's role on the storage",
    stack: {
      ...account(),
      'azurerm_data_protection_backup_vault.vault': { ...named('vault'), ...ownIdentity },
      ...role('grant', 'Storage Blob Data Contributor', principalOf('vault'), '@account'),
      'azurerm_data_protection_backup_instance_kubernetes_cluster.backup': { vault_id: '@vault' },
    },
    repair: ['backup -> grant'],
    nearMisses: {
      "a role for the account's own backup": {
        grant: { role_definition_name: 'Storage Account Backup Contributor' },
      },
    },
  },
  {
    rule: 'storage-role-before-data-plane',
    title: 'a file system without keys, and a role for a principal that is an input',
    stack: {
      ...account({ shared_access_key_enabled: false }),
      ...role('owner', 'Storage Blob Data Owner', '${var.unknown}', '@account'),
      [`${FILE_SYSTEM}.lake`]: inAccount,
    },
    repair: ['lake -> owner'],
    nearMisses: { 'an account with keys': { account: { shared_access_key_enabled: true } } },
  },
  {
    rule: 'storage-account-exclusive-writes',
    title: 'network rules beside an endpoint that is not retried',
    stack: { ...azurerm('4.40.0'), ...account(), ...firewall, ...endpoint('link', '@account') },
    repair: ['firewall -> link'],
    nearMisses: { 'the opposite order': { link: after('firewall') } },
  },
  {
    rule: 'backup-lock-outlasts-registration',
    title: 'a container in a registered account',
    stack: {
      ...account(),
      'azurerm_storage_container.lake': inAccount,
      'azurerm_backup_container_storage_account.registration': inAccount,
    },
    repair: ['registration -> lake'],
    nearMisses: {
      'another account': { lake: { storage_account_id: idOf('Storage/storageAccounts/b') } },
    },
  },
];
