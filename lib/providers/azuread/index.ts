import type { Provider } from '../../hazards/provider';
import { keepsApart, type Rule } from '../../hazards/rule';
import { azureIdentity } from '../azure/identity';
import { byId, each } from '../shared/selectors';

const group = byId('group_id');

const groupPolicyAndSchedules: Rule = {
  id: 'azuread-group-policy-and-schedules',
  severity: 'warning',
  cause:
    "A group's role management policy and its schedules leave a broken state when they are created together, and neither takes a lock.",
  remedy: "Add the group's policy to the depends_on of its schedules, or the reverse.",
  reports: ['hashicorp/terraform-provider-azuread#1466'],
  checks: [
    keepsApart({
      // The policy decides which schedules are allowed.
      later: each(
        [
          'azuread_privileged_access_group_assignment_schedule',
          'azuread_privileged_access_group_eligibility_schedule',
        ],
        group,
      ),
      earlier: { azuread_group_role_management_policy: group },
    }),
  ],
};

/** Its object IDs are compared as Azure's are, since role assignments hold them. */
export const azuread: Provider = {
  names: ['azuread'],
  computed: () => undefined,
  parentOf: azureIdentity.parentOf,
  rules: [groupPolicyAndSchedules],
};
