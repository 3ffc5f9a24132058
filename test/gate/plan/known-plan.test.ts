import { knownPlan } from '../../../lib/gate/plan/known-plan';
import { fromJson } from '../../../lib/terraform/values';

const planned = (name, actions, change) => ({
  address: `x_item.${name}`,
  mode: 'managed',
  type: 'x_item',
  name,
  change: { actions, ...change },
});
const plan = knownPlan(
  {
    format_version: '1.2',
    resource_changes: [
      planned('a', ['create'], {
        after: { name: 'a', size: 0.1, tags: {} },
        after_unknown: { id: true },
      }),
      planned('twin1', ['create'], {
        after: { name: 'twin' },
        after_unknown: { key: true },
        after_sensitive: { key: true },
      }),
      planned('twin2', ['create'], { after: { name: 'twin' }, after_unknown: { key: true } }),
      planned('swapped', ['delete', 'create'], {
        before: { id: '1', name: 'old' },
        after: { name: 'new', note: 'p/w "x"' },
        after_unknown: { id: true },
        after_sensitive: { note: true },
      }),
      planned('done', ['no-op'], {
        before: { id: '2', name: 'done' },
        after: { id: '2', name: 'done' },
      }),
    ],
  },
  __dirname,
);
const addressesFor = (action, values) =>
  plan
    .candidatesFor({ type: 'x_item', action, states: [fromJson(values)] } as never)
    .map(({ address }) => address);

test.each([
  ['create', { id: null, name: 'a', size: '0.1', tags: null }, ['x_item.a']],
  ['create', { name: 'a', size: 2 }, []],
  ['create', { name: 'twin', key: 'k' }, ['x_item.twin1', 'x_item.twin2']],
  ['delete', { id: '1', name: 'old' }, ['x_item.swapped']],
  ['create', { name: 'new', note: 'p/w "x"' }, ['x_item.swapped']],
  ['update', { id: '1', name: 'old' }, []],
  ['create', { id: null, name: 'done' }, ['x_item.done']],
])('a request to %s %j is for %j', (action, values, addresses) => {
  expect(addressesFor(action, values)).toEqual(addresses);
});

test('a sensitive value is hidden however it is quoted, and so is one that any candidate marks', () => {
  expect(plan.conceal('made-later')).toBe('made-later');
  addressesFor('create', { name: 'twin', key: 'made-later' });
  expect(plan.conceal('GET /p%2Fw%20%22x%22: "P/W \\"x\\"" and made-later are taken')).toBe(
    'GET /(sensitive): "(sensitive)" and (sensitive) are taken',
  );
  expect(['twin', 'made-later'].map(plan.isPublic)).toEqual([true, false]);
});
