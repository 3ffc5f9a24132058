import { check, file, planOf } from '../cli/harness';
import { after, documentOf } from './case';
import { review } from './review';

const STREAM = 'aws_kinesis_stream';
const GROUP = 'aws_cloudwatch_log_group';
const FILTER = 'aws_cloudwatch_log_subscription_filter';

test('in a plan, a slow step gives a head start only if the plan creates it', () => {
  const findingsWhere = (streamAction: string) => {
    const block = (type: string, more = {}) => ({
      address: `${type}.it`,
      mode: 'managed',
      type,
      name: 'it',
      ...more,
    });
    const change = (type: string, action: string, values: object) => ({
      ...block(type),
      change: { actions: [action], after: values },
    });
    const resources = [block(STREAM), block(GROUP), block(FILTER, after(`${STREAM}.it`))];
    const plan = planOf(
      {},
      {
        configuration: { root_module: { resources } },
        resource_changes: [
          change(STREAM, streamAction, { name: 'logs' }),
          change(GROUP, 'create', { name: 'app' }),
          change(FILTER, 'create', { log_group_name: 'app' }),
        ],
      },
    );
    return check(file(plan, 'plan.json')).findings;
  };
  expect(findingsWhere('create')).toEqual([]);
  expect(findingsWhere('no-op')).toMatchObject([{ rule: 'parent-named-by-text' }]);
});

test('a slow create that both wait for neither gives a head start nor uses one up', () => {
  const findingsAfter = (earlier: string) =>
    review(
      documentOf({
        'aws_eks_cluster.shared': {},
        [`${STREAM}.stream`]: after('shared'),
        [`${GROUP}.logs`]: { name: 'app', ...after('shared') },
        [`${FILTER}.filter`]: { log_group_name: 'app', ...after(earlier) },
      }),
    ).findings;
  expect(findingsAfter('stream')).toEqual([]);
  expect(findingsAfter('shared')).toMatchObject([{ rule: 'parent-named-by-text' }]);
});
