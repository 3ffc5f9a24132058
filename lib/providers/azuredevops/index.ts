import type { Provider } from '../../hazards/provider';
import { type Rule, takesTurns } from '../../hazards/rule';
import { uniqueWithin } from '../shared/identity';

const groupVariables: Rule = {
  id: 'azuredevops-group-variables',
  severity: 'warning',
  cause:
    "Each reads its group's variables, changes one and writes them all back. A delete takes no lock, so it can undo another change with no error.",
  remedy:
    'Apply with `safe-terraform`, or list the variables in the azuredevops_variable_group itself.',
  checks: [
    takesTurns({
      members: { azuredevops_variable_group_variable: 'variable_group_id' },
      note: 'Within one provider configuration, this fails only when a variable is removed or renamed.',
    }),
  ],
};

export const azuredevops: Provider = {
  names: ['azuredevops'],
  ...uniqueWithin('org_service_url'),
  rules: [groupVariables],
};
