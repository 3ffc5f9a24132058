import type { Resource } from '../../../hazards/resource';
import { mustFollow, type Rule } from '../../../hazards/rule';
import { bySubnet, ROUTE_TABLE_ASSOCIATION, SECURITY_GROUP_ASSOCIATION } from '../shared/networks';
import { azurerm } from '../../shared/reports';
import { is, onlyIf, pair } from '../../shared/selectors';
import { needsGrant } from '../../shared/grants';
import { lookup, withDataSources } from '../../shared/lookup';
import { enclosingId } from '../ids';
import { access, ANYWHERE, roles } from '../shared/grants';

const serversAt = lookup({ azurerm_mssql_server: 'id' });
const accountsAt = lookup(
  withDataSources(['azurerm_storage_account'], (account) =>
    account.attribute('primary_blob_endpoint'),
  ),
);

/** Without a key, the server writes its audit log as itself or as its primary identity. */
function accessToAuditLog(policy: Resource, server: string | undefined) {
  // 5.0 drops the second.
  const endpoint = policy.text('blob_storage_endpoint') ?? policy.text('storage_endpoint');
  if (endpoint === undefined || policy.has('storage_account_access_key')) return undefined;
  const identity = serversAt(policy, server)[0]?.text('primary_user_assigned_identity_id');
  return access([identity ?? server], [accountsAt(policy, endpoint)[0]?.id ?? ANYWHERE]);
}

export const sqlRules: readonly Rule[] = [
  {
    id: 'sql-managed-instance-subnet',
    severity: 'error',
    cause:
      'A SQL managed instance needs a subnet with a security group and a route table, and referring to the subnet waits for neither.',
    error: 'VnetSubnetConflictWithIntendedPolicy',
    remedy: "Add both of the subnet's associations to the instance's depends_on.",
    reports: [...azurerm(29347), 'Azure/terraform#111'],
    checks: [
      mustFollow({
        dependents: bySubnet('azurerm_mssql_managed_instance'),
        prerequisites: bySubnet(SECURITY_GROUP_ASSOCIATION, ROUTE_TABLE_ASSOCIATION),
      }),
    ],
  },
  {
    id: 'sql-storage-role-before-auditing',
    severity: 'error',
    cause:
      "A SQL server tests its audit log's storage account at once, and referring to the two does not wait for the server's role there.",
    error: 'BlobAuditingInsufficientStorageAccountPermissions',
    remedy: "Add the server's Storage Blob Data Contributor assignment to the policy's depends_on.",
    reports: azurerm(9170, 11227),
    checks: [
      needsGrant(
        {
          azurerm_mssql_server_extended_auditing_policy: (policy) =>
            accessToAuditLog(policy, policy.text('server_id')),
          azurerm_mssql_database_extended_auditing_policy: (policy) =>
            accessToAuditLog(policy, enclosingId(policy.text('database_id'), 'servers')),
        },
        roles(/^Storage Blob Data (Owner|Contributor)$/i),
      ),
    ],
  },
  {
    id: 'sql-secondary-before-failover-group',
    severity: 'error',
    cause:
      'A failover group copies each of its databases to the partner server, and collides with a secondary that is being created there.',
    error: 'FailoverGroupUnableToPerformGroupOperationOnDatabases',
    remedy: "Add the secondary databases to the failover group's depends_on.",
    reports: ['cloudfoundry/csb-brokerpak-azure#8'],
    checks: [
      mustFollow({
        dependents: {
          azurerm_mssql_failover_group: (group) =>
            group.texts('databases').map((id) => pair(id, group.text('partner_server.id'))),
        },
        prerequisites: {
          azurerm_mssql_database: onlyIf(
            is('create_mode', 'Secondary', 'OnlineSecondary'),
            (copy) => pair(copy.text('creation_source_database_id'), copy.text('server_id')),
          ),
        },
      }),
    ],
  },
];
