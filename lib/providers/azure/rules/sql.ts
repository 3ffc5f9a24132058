import { mustFollow, type Rule } from '../../../hazards/rule';
import { bySubnet, ROUTE_TABLE_ASSOCIATION, SECURITY_GROUP_ASSOCIATION } from '../shared/networks';
import { azurerm } from '../../shared/reports';
import { is, onlyIf, pair } from '../../shared/selectors';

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
