// What a shared lock store gets must be the same whatever the sensitive values are.
import { hinders } from '../../../lib/gate/locks/claim';
import { publicHold } from '../../../lib/gate/locks/entry';
import { knownPlan } from '../../../lib/gate/plan/known-plan';
import { discloserFor } from '../../../lib/gate/schedule/disclosure';
import { Rulebook } from '../../../lib/gate/schedule/rulebook';
import { catalogue } from '../../../lib/providers';
import { change as changeOf } from '../requests';

/** What the store is told of a create. `sensitive` marks its arguments, and `null` means no plan. */
function told([type, values, settings = {}], sensitive = {}, variables = {}) {
  const change = changeOf(type, null, values);
  const planned = { actions: ['create'], after: values, after_sensitive: sensitive };
  const each = (to) => Object.fromEntries(Object.entries(variables).map(([k, v]) => [k, to(v)]));
  const document = {
    format_version: '1.2',
    variables: each((value) => ({ value })),
    configuration: { root_module: { variables: each(() => ({ sensitive: true })) } },
    resource_changes: [{ address: `${type}.a`, mode: 'managed', type, name: 'a', change: planned }],
  };
  const via = { id: 'default', settings: new Map(Object.entries(settings)) };
  const ruling = new Rulebook(catalogue, {}, 1).judge(change, via);
  const plan = sensitive ? knownPlan(document, __dirname) : undefined;
  return publicHold(discloserFor({ change, ruling }, plan)(ruling.claimsByLane[0][0]));
}

const script = ({ subscription = 'sub-one', group = 'rg-one', cluster = 'east' } = {}) => [
  'azurerm_kusto_script',
  {
    name: 'east',
    script_content: `the password for ${cluster}`,
    database_id: `/subscriptions/${subscription}/resourceGroups/${group}/providers/Microsoft.Kusto/clusters/${cluster}/databases/logs`,
  },
];

test.each([
  ['its ID is sensitive', { database_id: true }],
  ['there is no plan to tell', null],
])('where %s, a parent leaves no trace, and still takes turns with itself', (_, sensitive) => {
  const other = script({ subscription: 'sub-two', group: 'rg-two' });
  expect(told(script(), sensitive)).toEqual(told(other, sensitive));
  // The control: an apply for which nothing is sensitive.
  expect(told(script())).not.toEqual(told(other));
  expect(hinders(told(script(), sensitive), told(script()))).toBe(true);
  expect(hinders(told(script()), told(script(), sensitive))).toBe(true);
});

test('a sensitive variable that an ID repeats unmarked is left out, and only that', () => {
  const within = (subscription, cluster) =>
    told(script({ subscription, cluster }), {}, { subscription });
  expect(within('sub-one', 'east')).toEqual(within('sub-two', 'east'));
  expect(hinders(within('sub-one', 'east'), within('sub-one', 'west'))).toBe(false);
});

test('a sensitive argument that does not name the parent costs nothing', () => {
  expect(told(script(), { script_content: true })).toEqual(told(script()));
});

test('nothing of a provider block is told, since no plan marks what is sensitive there', () => {
  const grantOn = (host) => ['postgresql_grant', { database: 'app', schema: 'web' }, { host }];
  expect(told(grantOn('db.example')).realm).toEqual(['*', '*']);
});
