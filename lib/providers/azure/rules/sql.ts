import { mustFollow, type Rule } from '../../../planner/rule';
import { bySubnet, ROUTE_TABLE_ASSOCIATION, SECURITY_GROUP_ASSOCIATION } from '../shared/networks';
import { azurerm } from '../../shared/reports';

export const sqlRules: readonly Rule[] = [
  {
    id: 'sql-managed-instance-subnet',
    severity: 'error',
    cause:
      'A SQL managed instance needs a subnet with a security group and a route table, and referring to the subnet waits for neither.',
    remedy: "Add both of the subnet's associations to the instance's depends_on.",
    reports: [...azurerm(29347), 'Azure/terraform#111'],
    checks: [
      mustFollow({
        dependents: bySubnet('azurerm_mssql_managed_instance'),
        prerequisites: bySubnet(SECURITY_GROUP_ASSOCIATION, ROUTE_TABLE_ASSOCIATION),
      }),
    ],
  },
];
