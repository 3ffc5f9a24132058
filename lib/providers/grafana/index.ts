import type { Provider } from '../../hazards/provider';
import { type Rule, takesTurns } from '../../hazards/rule';
import { uniqueWithin } from '../shared/identity';
import { throughOneProvider } from '../shared/remedies';
import { quickLock } from '../shared/shapes';

const roleAssignments: Rule = {
  id: 'grafana-role-assignments',
  severity: 'error',
  cause:
    "Each reads who has the role, adds its own and writes them all back. The provider's lock covers one provider configuration, so between aliases or applies an assignment is lost with no error.",
  remedy: throughOneProvider('the assignments of one role'),
  checks: [
    takesTurns({
      members: { grafana_role_assignment_item: { together: ['org_id', 'role_uid'] } },
      lock: quickLock,
    }),
  ],
};

export const grafana: Provider = {
  names: ['grafana'],
  ...uniqueWithin('url'),
  rules: [roleAssignments],
};
