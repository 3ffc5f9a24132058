import type { Provider } from '../../hazards/provider';
import { type Rule, takesTurns } from '../../hazards/rule';
import { uniqueWithin } from '../shared/identity';
import { inTurns } from '../shared/remedies';
import { each } from '../shared/selectors';

const attachments: Rule = {
  id: 'consul-attachments',
  severity: 'error',
  cause:
    'An attachment reads its token, role or namespace, adds itself and writes the whole back, with no lock. Of several at once most are lost, and some of those report success.',
  remedy: `${inTurns('the attachments of one token, role or namespace')} Or list the policies in the token or role itself.`,
  checks: [
    takesTurns({
      members: {
        ...each(
          ['consul_acl_token_policy_attachment', 'consul_acl_token_role_attachment'],
          'token_id',
        ),
        consul_acl_role_policy_attachment: 'role_id',
        ...each(
          ['consul_namespace_policy_attachment', 'consul_namespace_role_attachment'],
          'namespace',
        ),
      },
    }),
  ],
};

/** Tokens and roles have UUIDs, and one cluster answers at many addresses, so no setting parts them. */
export const consul: Provider = {
  names: ['consul'],
  ...uniqueWithin(),
  // Its `id` is the ID by which attachments name it.
  computed: (type, attribute, from) =>
    type === 'consul_acl_token' && attribute === 'id' ? from.argument('accessor_id') : undefined,
  rules: [attachments],
};
