import type { Resource } from '../../../planner/resource';
import { mustFollow, type Rule } from '../../../planner/rule';
import { access, ANY_ROLE, needsGrant, roles } from '../shared/grants';
import { azurerm } from '../../shared/reports';
import { pair } from '../../shared/selectors';

/** Selects a storage account as one Recovery Services vault knows it. */
function accountInVault(argument: string) {
  return (resource: Resource) =>
    pair(
      resource.idByName('azurerm_recovery_services_vault', 'recovery_vault_name'),
      resource.text(argument),
    );
}

export const backupRules: readonly Rule[] = [
  {
    id: 'backup-vault-role-before-instance',
    severity: 'error',
    cause:
      'A backup vault needs its roles on a resource before it can protect it, and the failure often hides that reason.',
    remedy: "Add the role assignments of the vault's identity to the backup instance's depends_on.",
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
        },
        roles(ANY_ROLE),
      ),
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
];
