import type { Resource } from '../../../hazards/resource';
import { mustFollow, type Rule } from '../../../hazards/rule';
import { needsGrant } from '../../shared/grants';
import { access, ANY_ROLE, ANYWHERE, roles } from '../shared/grants';
import { lookup } from '../../shared/lookup';
import { ONLY_ON_DESTROY } from '../../shared/notes';
import { azurerm } from '../../shared/reports';
import { each, is, itself, onlyIf, pair } from '../../shared/selectors';

/** Selects a storage account as one Recovery Services vault knows it. */
function accountInVault(argument: string) {
  return (resource: Resource) =>
    pair(
      resource.idByName('azurerm_recovery_services_vault', 'recovery_vault_name'),
      resource.text(argument),
    );
}

const isBackupExtension = is('extension_type', 'Microsoft.DataProtection.Kubernetes');
const backupExtensionsOf = lookup({
  azurerm_kubernetes_cluster_extension: onlyIf(isBackupExtension, 'cluster_id'),
});

/** The vault reads the cluster, the cluster writes snapshots, and its extension writes to storage. */
function accessForCluster(instance: Resource) {
  const cluster = instance.text('kubernetes_cluster_id');
  const snapshots = instance.idByName('azurerm_resource_group', 'snapshot_resource_group_name');
  return [
    ...access(instance.texts('vault_id'), [cluster, snapshots]),
    ...access([cluster], [snapshots]),
    ...access(backupExtensionsOf(instance, cluster).map(itself), [ANYWHERE]),
  ];
}

export const backupRules: readonly Rule[] = [
  {
    id: 'backup-vault-role-before-instance',
    severity: 'error',
    cause:
      'A backup vault needs its roles on a resource before it can protect it, and the failure often hides that reason.',
    error: 'UserErrorMissingRequiredPermissions',
    otherErrors: [
      'UserErrorMSIMissingPermissions',
      'Appropriate permissions to perform the operation is missing',
      'policy protection to be completed',
    ],
    remedy:
      "Add the vault's role assignments to the backup instance's depends_on; for a cluster, also its backup extension, its trusted access and their roles.",
    reports: azurerm(19633, 15844, 30863, 31107),
    checks: [
      needsGrant(
        {
          azurerm_data_protection_backup_instance_blob_storage: (instance) =>
            access(instance.texts('vault_id'), instance.texts('storage_account_id')),
          azurerm_data_protection_backup_instance_disk: (instance) =>
            access(instance.texts('vault_id'), [
              instance.text('disk_id'),
              instance.idByName('azurerm_resource_group', 'snapshot_resource_group_name'),
            ]),
          azurerm_data_protection_backup_instance_data_lake_storage: (instance) =>
            access(
              instance.texts('data_protection_backup_vault_id'),
              instance.texts('storage_account_id'),
            ),
          azurerm_data_protection_backup_instance_kubernetes_cluster: accessForCluster,
          ...each(
            [
              'azurerm_data_protection_backup_instance_mysql_flexible_server',
              'azurerm_data_protection_backup_instance_postgresql_flexible_server',
            ],
            (instance: Resource) => access(instance.texts('vault_id'), instance.texts('server_id')),
          ),
        },
        roles(ANY_ROLE),
      ),
      // Only the extension's settings name the storage account that the vault reads.
      needsGrant(
        {
          azurerm_data_protection_backup_instance_kubernetes_cluster: (instance) =>
            access(instance.texts('vault_id'), [ANYWHERE]),
        },
        roles(/^Storage Blob Data /i),
      ),
      mustFollow({
        dependents: {
          azurerm_data_protection_backup_instance_kubernetes_cluster: (instance) => [
            instance.text('kubernetes_cluster_id'),
            pair(instance.text('kubernetes_cluster_id'), instance.text('vault_id')),
          ],
        },
        prerequisites: {
          azurerm_kubernetes_cluster_extension: onlyIf(isBackupExtension, 'cluster_id'),
          azurerm_kubernetes_cluster_trusted_access_role_binding: (binding) =>
            pair(binding.text('kubernetes_cluster_id'), binding.text('source_resource_id')),
        },
      }),
    ],
  },
  {
    id: 'backup-container-before-file-share',
    severity: 'error',
    cause: 'A vault finds a file share only after its storage account has been registered with it.',
    error: 'not found in protectable or protected fileshares',
    remedy: "Add the azurerm_backup_container_storage_account to the protected share's depends_on.",
    reports: azurerm(11184, 13841, 14056),
    checks: [
      mustFollow({
        dependents: {
          azurerm_backup_protected_file_share: accountInVault('source_storage_account_id'),
        },
        prerequisites: {
          azurerm_backup_container_storage_account: accountInVault('storage_account_id'),
        },
      }),
    ],
  },
  {
    id: 'backup-lock-outlasts-registration',
    severity: 'warning',
    cause:
      "Azure Backup puts a lock of its own on a registered storage account, and lifts it only some time after the registration is gone. Until then the account's containers and shares cannot be deleted.",
    remedy:
      "Add them to the registration's depends_on, through a time_sleep with a destroy_duration of a minute.",
    reports: ['microsoft/AzureTRE#4664', ...azurerm(17478)],
    checks: [
      mustFollow({
        dependents: { azurerm_backup_container_storage_account: 'storage_account_id' },
        prerequisites: each(
          ['azurerm_storage_container', 'azurerm_storage_share'],
          'storage_account_id',
        ),
        reverseIsSafe: true,
        note: ONLY_ON_DESTROY,
      }),
    ],
  },
];
