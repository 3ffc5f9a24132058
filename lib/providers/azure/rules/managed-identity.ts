import { type Rule, takesTurns } from '../../../hazards/rule';
import { inTurns } from '../../shared/remedies';
import { azurerm } from '../../shared/reports';
import { quickLock } from '../../shared/shapes';

export const managedIdentityRules: readonly Rule[] = [
  {
    id: 'federated-credentials',
    severity: 'warning',
    cause:
      "An identity accepts one write to its federated credentials at a time, and the provider's lock does not reach other stacks or aliases.",
    error: 'ConcurrentFederatedIdentityCredentialsWritesForSingleManagedIdentity',
    retryOn: [
      'ConcurrentFederatedIdentityCredentialsWritesForSingleManagedIdentity',
      'Concurrent Federated Identity Credentials writes',
    ],
    remedy: `${inTurns('the credentials of one identity')} Or use one provider configuration for all.`,
    reports: [...azurerm(19968, 20003, 29242), 'Azure/bicep#10928'],
    checks: [
      takesTurns({
        members: {
          azurerm_federated_identity_credential: ['user_assigned_identity_id', 'parent_id'],
        },
        lock: quickLock,
      }),
    ],
  },
];
