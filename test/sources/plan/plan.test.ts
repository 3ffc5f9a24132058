// Small plans written by hand. test/e2e/cli-*.test.ts reads those of the real engines.
import { check, endpoint, file, planOf, safeOrder } from '../../cli/harness';

const findingsIn = (plan) => check(file(plan, 'plan.json')).findings;

/** A plan with one resource, whose values are the same before and after. */
function planFor(type, actions, values, change = {}) {
  const after = actions[0] === 'delete' ? null : values;
  const resource_changes = [
    { address: `${type}.a`, type, change: { actions, before: values, after, ...change } },
  ];
  return planOf({}, { resource_changes });
}

describe('actions', () => {
  test.each([
    [['create'], 1],
    [['update'], 1],
    [['delete'], 1],
    [['delete', 'create'], 1],
    [['no-op'], 0],
    [['forget'], 0],
  ])('%j beside a creation makes %i findings', (actions, count) => {
    expect(findingsIn(planOf({ a: {}, b: { actions } }))).toHaveLength(count);
  });

  test('a removal needs no create timeout', () => {
    expect(findingsIn(planFor('maas_machine', ['create'], {}))).toHaveLength(1);
    expect(findingsIn(planFor('maas_machine', ['delete'], {}))).toEqual([]);
  });

  test('a setting that needs a later step is right in an update', () => {
    const vlan = (action) => {
      const plan = planFor('maas_vlan', [action], { dhcp_on: true, vid: 5, fabric: 'f' });
      plan.resource_changes.push(
        ...planFor('maas_subnet', ['create'], { vlan: '5', fabric: 'f' }).resource_changes,
      );
      return findingsIn(plan).map(({ rule }) => rule);
    };
    expect([vlan('create'), vlan('update')]).toEqual([['maas-vlan-dhcp'], []]);
  });
});

describe('secrets', () => {
  const after = endpoint('a', 'Hunter2');
  const variable = (value) => ({
    variables: { name: { value } },
    configuration: { root_module: { variables: { name: { sensitive: true } } } },
  });
  const outputs = (plan) =>
    ['check text', 'check json', 'check sarif', 'graph svg', 'graph mermaid', 'graph dot'].map(
      (line) => {
        const [command, format] = line.split(' ');
        const { stdout, stderr } = safeOrder(command, file(plan, 'plan.json'), '--format', format);
        return (stdout + stderr).toLowerCase();
      },
    );
  const pair = (first, more?) => planOf({ a: { after, ...first }, b: { after } }, more);

  test('a name that is no secret is printed', () => {
    for (const output of outputs(pair({}))) expect(output).toContain('hunter2');
  });

  test.each([
    ['marked on one resource only', pair({ after_sensitive: { cluster_name: true } })],
    ['a sensitive variable', pair({}, variable('Hunter2'))],
    ['part of a sensitive ID', pair({}, variable('/subscriptions/s/clusters/Hunter2'))],
    ['within a sensitive object', pair({}, variable({ names: ['Hunter2'] }))],
    [
      'a sensitive output',
      pair({}, { output_changes: { name: { after: 'Hunter2', after_sensitive: true } } }),
    ],
    ['in a key', planOf({ 'hunter2-a': {}, 'hunter2-b': {} }, variable('Hunter2'))],
  ])('a value that is %s is not', (_, plan) => {
    for (const output of outputs(plan)) {
      expect(output).toContain('(sensitive');
      expect(output).not.toContain('hunter2');
    }
  });

  test('nor is a sensitive timeout', () => {
    const marks = { after_sensitive: { timeouts: { create: true } } };
    const [{ message }] = findingsIn(
      planFor('maas_machine', ['create'], { timeouts: { create: '7m' } }, marks),
    );
    expect(message).toContain('allows (sensitive) to create');
  });
});

test('a value in a plan is text, not an expression', () => {
  const on = (cluster) => ({ after: endpoint('a', cluster) });
  expect(findingsIn(planOf({ a: on('${"x"}'), b: on('x') }))).toEqual([]);
});
