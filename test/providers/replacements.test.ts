import { check, file, planOf } from '../cli/harness';

function findingsFor(group: string[], balancer: string[]) {
  const reference = { references: ['aws_security_group.web.id', 'aws_security_group.web'] };
  const block = (type: string, expressions = {}) => ({
    address: `${type}.web`,
    mode: 'managed',
    type,
    name: 'web',
    expressions,
  });
  const change = (type: string, actions: string[], after_unknown: object) => ({
    address: `${type}.web`,
    type,
    change: { actions, before: { id: 'old' }, after: { name: 'web' }, after_unknown },
  });
  const resources = [block('aws_security_group'), block('aws_lb', { security_groups: reference })];
  const plan = planOf(
    {},
    {
      configuration: { root_module: { resources } },
      resource_changes: [
        change('aws_security_group', group, { id: true }),
        change('aws_lb', balancer, { security_groups: true }),
      ],
    },
  );
  return check(file(plan, 'plan.json')).findings;
}

test('a plan that deletes an attached group first is an error', () => {
  expect(findingsFor(['delete', 'create'], ['update'])).toMatchObject([
    {
      rule: 'replacement-must-create-first',
      severity: 'error',
      resources: ['aws_security_group.web', 'aws_lb.web'],
    },
  ]);
});

test.each([
  ['creates the new group first', ['create', 'delete'], ['update']],
  ['adds a group', ['create'], ['update']],
  ['replaces the user too', ['delete', 'create'], ['delete', 'create']],
])('one that %s is not', (_, group, balancer) => {
  expect(findingsFor(group, balancer)).toEqual([]);
});
