import type { Provider } from '../../hazards/provider';
import { type Rule, takesTurns } from '../../hazards/rule';
import { uniqueWithin } from '../shared/identity';
import { throughOneProvider } from '../shared/remedies';
import { each } from '../shared/selectors';
import { labelled, quickLock } from '../shared/shapes';

const GROUP_LISTS = [
  'vault_identity_group_member_entity_ids',
  'vault_identity_group_member_group_ids',
  'vault_identity_group_policies',
];

const sharedLists: Rule = {
  id: 'vault-shared-lists',
  severity: 'error',
  cause:
    "Each reads a group's, an entity's or a key's list, changes it and writes it back. The provider's lock covers one provider configuration, so between aliases or applies a write is lost with no error.",
  remedy: throughOneProvider('the writes to one list'),
  checks: [
    takesTurns({ members: each(GROUP_LISTS, 'group_id'), lock: quickLock }),
    takesTurns({
      members: labelled('policies', { vault_identity_entity_policies: 'entity_id' }),
      lock: quickLock,
    }),
    takesTurns({
      members: labelled('clients', { vault_identity_oidc_key_allowed_client_id: 'key_name' }),
      lock: quickLock,
    }),
  ],
};

export const vault: Provider = {
  names: ['vault'],
  ...uniqueWithin('address', 'namespace'),
  rules: [sharedLists],
};
