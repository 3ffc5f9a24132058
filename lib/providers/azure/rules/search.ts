import { type Rule, takesTurns } from '../../../hazards/rule';
import { LOCKED_QUEUE_REMEDY } from '../../shared/remedies';
import { azurerm } from '../../shared/reports';

export const searchRules: readonly Rule[] = [
  {
    id: 'search-shared-private-links',
    severity: 'warning',
    cause:
      'A search service changes one shared private link at a time. Links wait for a lock in the provider while their timeouts run, and other stacks and aliases collide.',
    error: '409 Conflict',
    remedy: LOCKED_QUEUE_REMEDY,
    reports: azurerm(28601, 32517, 28766, 29294),
    checks: [
      takesTurns({
        members: { azurerm_search_shared_private_link_service: 'search_service_id' },
        lock: { minutesEach: 7, timeoutMinutes: 60 },
      }),
    ],
  },
];
