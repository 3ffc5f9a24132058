import { keepsApart, type Rule, takesTurns } from '../../../hazards/rule';
import { UNREPORTED } from '../../shared/notes';
import { azurerm } from '../../shared/reports';
import { each } from '../../shared/selectors';
import { endpointTarget } from '../shared/selectors';

const roleWrites = {
  ...each(['azurerm_cosmosdb_sql_role_assignment', 'azurerm_cosmosdb_sql_role_definition'], {
    on: 'azurerm_cosmosdb_account',
    named: 'account_name',
  }),
  ...each(['azurerm_cosmosdb_mongo_role_definition', 'azurerm_cosmosdb_mongo_user_definition'], {
    on: 'azurerm_cosmosdb_account',
    above: 'cosmos_mongo_database_id',
  }),
};

export const cosmosDbRules: readonly Rule[] = [
  {
    id: 'cosmos-role-writes',
    severity: 'warning',
    cause:
      "A role change needs a Cosmos DB account to itself. The provider's lock covers neither private endpoints nor other stacks and aliases.",
    error: 'There is another user operation in progress which requires an exclusive lock',
    retryOn: ['which requires an exclusive lock', 'which requires exclusive lock'],
    remedy:
      "Make role definitions and assignments depend on the account's private endpoints, and let those take turns that are very many or use different provider configurations.",
    reports: azurerm(15842, 17233, 14364),
    checks: [
      takesTurns({ members: roleWrites, lock: { minutesEach: 0.5, timeoutMinutes: 30 } }),
      keepsApart({
        later: roleWrites,
        earlier: { azurerm_private_endpoint: endpointTarget },
        note: UNREPORTED,
      }),
    ],
  },
];
