import type { Provider } from '../../hazards/provider';
import { type Rule, takesTurns } from '../../hazards/rule';
import { uniqueWithin } from '../shared/identity';
import { inTurns } from '../shared/remedies';
import { labelled } from '../shared/shapes';

/** From here on, creates share one lock, updates another and deletes a third. */
const PARTLY_LOCKED = '5.7.0';

const LISTS = [
  labelled('profiles', { keycloak_realm_client_policy_profile: 'realm_id' }),
  labelled('policies', { keycloak_realm_client_policy_profile_policy: 'realm_id' }),
];

const clientPolicies: Rule = {
  id: 'keycloak-client-policies',
  severity: 'error',
  cause:
    "Each reads the realm's list of client policies or profiles, changes it and writes it back, so of several at once some are lost.",
  remedy: inTurns('the client policies, and the profiles, of one realm'),
  reports: ['keycloak/terraform-provider-keycloak#1378'],
  checks: LISTS.flatMap((members) => [
    takesTurns({ members, versions: { before: PARTLY_LOCKED } }),
    takesTurns({
      members,
      versions: { from: PARTLY_LOCKED },
      note: 'Within one provider configuration, this fails only when an apply mixes creates, updates and deletes.',
    }),
  ]),
};

export const keycloak: Provider = {
  names: ['keycloak'],
  ...uniqueWithin('url'),
  rules: [clientPolicies],
};
