import { mustFollow, type Rule, takesTurns } from '../../../hazards/rule';
import { inTurns, LOCKED_QUEUE_REMEDY } from '../../shared/remedies';
import { azurerm } from '../../shared/reports';
import { byId, each, is, onlyIf } from '../../shared/selectors';
import { SERVER_BUSY } from '../shared/conflicts';

const SERVER = 'azurerm_postgresql_flexible_server';

const children = {
  ...each(
    [
      'azurerm_postgresql_flexible_server_configuration',
      'azurerm_postgresql_flexible_server_database',
      'azurerm_postgresql_flexible_server_firewall_rule',
      'azurerm_postgresql_flexible_server_backup',
    ],
    'server_id',
  ),
  azurerm_postgresql_flexible_server_active_directory_administrator: {
    on: SERVER,
    named: 'server_name',
  },
};
const primary = byId('source_server_id');
const replicas = { [SERVER]: onlyIf(is('create_mode', 'Replica'), primary) };

export const postgresqlRules: readonly Rule[] = [
  {
    id: 'postgres-flexible-server-children',
    severity: 'warning',
    cause:
      'A PostgreSQL server takes one change at a time. Its children wait for a lock in the provider while their timeouts run, and other stacks and aliases find it busy.',
    error: 'ServerBusy',
    otherErrors: ['Current Server State = Updating'],
    retryOn: SERVER_BUSY,
    remedy: LOCKED_QUEUE_REMEDY,
    reports: [
      ...azurerm(28298, 27332, 19953, 19962, 27355),
      'Azure/bicep-registry-modules#4451',
      'Azure/azure-postgresql#134',
    ],
    checks: [takesTurns({ members: children, lock: { minutesEach: 1, timeoutMinutes: 30 } })],
  },
  {
    id: 'postgres-replica-queue',
    severity: 'warning',
    cause:
      "A new replica occupies its primary until it is ready, while the timeouts of other replicas and of the primary's children run.",
    error: 'is busy with another operation',
    retryOn: SERVER_BUSY,
    remedy: inTurns("the replicas and the primary's children"),
    reports: azurerm(22211, 29337, 28298),
    checks: [
      takesTurns({
        members: { ...replicas, ...children },
        when: (members) => members.some(({ type }) => type === SERVER),
        lock: {
          minutesEach: { [SERVER]: 15, ...each(Object.keys(children), 1) },
          timeoutMinutes: { [SERVER]: 60, ...each(Object.keys(children), 30) },
        },
      }),
    ],
  },
  {
    id: 'postgres-replicas-before-virtual-endpoint',
    severity: 'warning',
    cause:
      'A virtual endpoint has ten minutes to be created, and any new replica occupies the primary for longer, not only the one that it names.',
    error: 'could not locate postgres replica server',
    remedy: "Add every replica of the primary to the endpoint's depends_on.",
    reports: azurerm(29141, 29071),
    checks: [
      mustFollow({
        dependents: { azurerm_postgresql_flexible_server_virtual_endpoint: primary },
        prerequisites: replicas,
        reverseIsSafe: true,
      }),
    ],
  },
];
