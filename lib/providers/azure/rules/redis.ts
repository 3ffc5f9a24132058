import { type Rule, takesTurns } from '../../../hazards/rule';
import { LOCKED_QUEUE_REMEDY } from '../../shared/remedies';
import { azurerm } from '../../shared/reports';
import { each } from '../../shared/selectors';

export const redisRules: readonly Rule[] = [
  {
    id: 'redis-access-policy-queue',
    severity: 'warning',
    cause:
      'The access policies and assignments of a cache wait for a lock in the provider, and their timeout of five minutes runs meanwhile.',
    error: 'context deadline exceeded',
    retryOn: ['is busy processing a previous update request'],
    remedy: LOCKED_QUEUE_REMEDY,
    reports: [...azurerm(25802, 27371, 26085), 'Azure/bicep-types-az#1760'],
    checks: [
      takesTurns({
        members: each(
          ['azurerm_redis_cache_access_policy', 'azurerm_redis_cache_access_policy_assignment'],
          'redis_cache_id',
        ),
        lock: { minutesEach: 2, timeoutMinutes: 5 },
      }),
    ],
  },
];
