import { type Rule, takesTurns } from '../../../planner/rule';
import { azurerm } from '../../shared/reports';
import { byName } from '../../shared/selectors';

export const monitorRules: readonly Rule[] = [
  {
    id: 'monitor-private-link-scope-services',
    severity: 'warning',
    cause:
      'A private link scope sometimes refuses a service while it is still adding another, and the provider does not retry.',
    error: 'Cannot modify resource while in provisioning state',
    remedy: 'Chain the services of the scope with depends_on.',
    reports: azurerm(22236),
    checks: [
      takesTurns({
        members: {
          azurerm_monitor_private_link_scoped_service: byName(
            'azurerm_monitor_private_link_scope',
            'scope_name',
          ),
        },
      }),
    ],
  },
];
