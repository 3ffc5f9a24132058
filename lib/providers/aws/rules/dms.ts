import { afterCreate, type Rule } from '../../../hazards/rule';
import { aws } from '../../shared/reports';
import { is } from '../../shared/selectors';

export const taskStartDeadline: Rule = {
  id: 'aws-dms-task-start-deadline',
  severity: 'warning',
  cause:
    'The provider waits five minutes for a replication task to start, and no timeouts block changes that.',
  error: "start: timeout while waiting for state to become 'running'",
  remedy: 'Set start_replication_task = false, and start the task outside Terraform.',
  reports: aws(37026),
  checks: [
    afterCreate({
      resources: { aws_dms_replication_task: is('start_replication_task', 'true') },
      problem: 'is started within its create',
      note: 'This fails only if the start is slow.',
    }),
  ],
};
