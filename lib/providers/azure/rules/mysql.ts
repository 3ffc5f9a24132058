import { keepsApart, type Rule, takesTurns } from '../../../hazards/rule';
import { UNREPORTED } from '../../shared/notes';
import { azurerm } from '../../shared/reports';
import { byName } from '../shared/selectors';

const server = byName('azurerm_mysql_flexible_server', 'server_name');
const configurations = { azurerm_mysql_flexible_server_configuration: server };

export const mysqlRules: readonly Rule[] = [
  {
    id: 'mysql-flexible-server-children',
    severity: 'warning',
    cause:
      'A MySQL server is busy while a setting changes. The provider makes settings take turns among themselves, but not with databases, firewall rules or the administrator.',
    error: 'ServiceBusy',
    retryOn: ['ServiceBusy', 'ServerBusy', 'ServerIsBusy', 'is busy with another operation'],
    remedy:
      "Make the settings depend on the server's other children, and let them take turns if there are very many.",
    reports: azurerm(26289),
    checks: [
      takesTurns({ members: configurations, lock: { minutesEach: 0.5, timeoutMinutes: 30 } }),
      keepsApart({
        note: UNREPORTED,
        later: configurations,
        earlier: {
          azurerm_mysql_flexible_database: server,
          azurerm_mysql_flexible_server_firewall_rule: server,
          azurerm_mysql_flexible_server_active_directory_administrator: 'server_id',
        },
      }),
    ],
  },
];
