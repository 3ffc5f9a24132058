import { keepsApart, type Rule, takesTurns } from '../../../hazards/rule';
import { lookup } from '../../shared/lookup';
import { inTurns, throughOneProvider } from '../../shared/remedies';
import { aws } from '../../shared/reports';
import { is, onlyIf } from '../../shared/selectors';
import { quickLock } from '../../shared/shapes';
import { named } from '../identity';

const lambda = named('function', 'function_name');
const stackSet = named('stackSet', 'stack_set_name');

/** With managed execution, CloudFormation queues the operations itself. */
const managedSetsAt = lookup({
  aws_cloudformation_stack_set: onlyIf(
    is('managed_execution.active', 'true'),
    named('stackSet', 'name'),
  ),
});

export const queueRules: readonly Rule[] = [
  {
    id: 'aws-lambda-policy-writes',
    severity: 'warning',
    cause:
      "A public function URL adds a statement to the function's policy with no retry, and fails while a permission does the same.",
    error: 'The function could not be updated due to a concurrent update operation',
    remedy: "Add the function's URL to the depends_on of its permissions.",
    reports: [
      ...aws(5154),
      'anomalyco/sst#6923',
      'braintrustdata/terraform-aws-braintrust-data-plane#361',
    ],
    checks: [
      keepsApart({
        later: { aws_lambda_permission: lambda },
        earlier: { aws_lambda_function_url: onlyIf(is('authorization_type', 'NONE'), lambda) },
      }),
    ],
  },
  {
    id: 'aws-stack-set-instances',
    severity: 'warning',
    cause:
      "A stack set runs one operation at a time, and the provider's retries can end before a long one does.",
    error: 'OperationInProgressException',
    retryOn: ['OperationInProgressException'],
    remedy: `${inTurns('the instances of one stack set')} Or turn on its managed_execution.`,
    reports: aws(9174, 10969, 28675, 36686),
    checks: [
      takesTurns({
        members: {
          aws_cloudformation_stack_set_instance: (instance) =>
            stackSet(instance).filter((set) => managedSetsAt(instance, set).length === 0),
        },
      }),
    ],
  },
  {
    id: 'aws-elasticache-user-group-members',
    severity: 'warning',
    cause:
      'A user group takes one member at a time, and the others retry while their timeouts of ten minutes run.',
    error: 'InvalidUserGroupState',
    retryOn: ['InvalidUserGroupState'],
    remedy: `${inTurns('the members of one group')} Or list them in the group's user_ids.`,
    reports: aws(28688),
    checks: [
      takesTurns({
        members: { aws_elasticache_user_group_association: named('userGroup', 'user_group_id') },
        lock: { minutesEach: 2, timeoutMinutes: 10 },
      }),
    ],
  },
  {
    id: 'aws-lake-formation-locations',
    severity: 'warning',
    cause:
      "Locations that are registered together overwrite each other in the service-linked role's policy, without an error.",
    remedy: `${inTurns('the locations')} Or give each a role_arn.`,
    reports: aws(49685),
    checks: [
      takesTurns({
        members: {
          aws_lakeformation_resource: (location) =>
            location.has('role_arn')
              ? undefined
              : 'arn:aws:iam::*:role/AWSServiceRoleForLakeFormationDataAccess',
        },
      }),
    ],
  },
  {
    id: 'aws-interface-security-groups',
    severity: 'error',
    cause:
      "Each reads the interface's security groups, adds its own and writes them all back. The provider's lock covers one provider configuration, so between aliases or applies a group is lost.",
    remedy: throughOneProvider('the attachments of one interface'),
    checks: [
      takesTurns({
        members: { aws_network_interface_sg_attachment: 'network_interface_id' },
        lock: quickLock,
      }),
    ],
  },
  {
    id: 'aws-concurrent-modification',
    severity: 'warning',
    cause:
      'AWS turns a change away while another to the same bucket, API, role or policy is under way. Current releases of the provider retry most of these.',
    error: 'ConcurrentModification',
    retryOn: [
      'ConcurrentModification',
      'ConcurrentUpdateException',
      'Unable to complete operation due to concurrent modification',
      'A conflicting conditional operation is currently in progress',
      'PrefixListVersionMismatch',
    ],
    otherErrors: ['OperationAborted'],
    remedy: 'Upgrade the provider, or apply with `safe-terraform`, which sends the change again.',
    reports: aws(16439, 7628, 5073, 34371, 21835, 17915),
    checks: [],
  },
];
