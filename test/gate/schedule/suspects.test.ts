// After a retry, which differences in an object that still exists fail the apply.
import { setTimeout as sleep } from 'node:timers/promises';
import { failing, rig } from '../rig';

jest.setTimeout(60_000);

/** Runs the changes side by side. Each object then reads as `found`, and an update returns `result`. */
async function fails(...changes) {
  const own = (values) => changes[values.at];
  const type = {
    create: ({ at }) => sleep(20, { id: `7f${at}` }),
    update: (values) => sleep(20, own(values)),
    read: (values) => own(values).found ?? {},
  };
  const types = Object.fromEntries(changes.map((each) => [each.type, type]));
  const gate = rig({ ...types, y_loud: failing('409 Conflict') });
  const otherProvider = { ...gate.instance, pool: { env: {} } };
  await Promise.all([
    ...changes.map(({ type, prior, config, isOfOtherProvider }, at) =>
      gate.send(
        type,
        prior ? { id: `7f${at}`, at, ...prior } : null,
        { at, ...config },
        isOfOtherProvider && { via: otherProvider },
      ),
    ),
    gate.send('y_loud', null, {}, { via: otherProvider }),
  ]);
  await gate.dispatcher.confirmSuccess();
  return gate.dispatcher.hasFailed;
}

const stranger = { type: 'x_zone', config: { name: 'north' } };
const token = (policies, found = []) => ({
  type: 'x_token',
  config: { policies },
  found: { policies: found },
});
const pool = { type: 'x_pool', config: { name: 'gpu', size: 1 }, found: { size: 5 } };
const settings = { type: 'x_settings', config: { mtu: 9000 }, found: { mtu: 1500 } };
const resized = (found, more = {}) => ({
  type: 'x_pool',
  prior: { name: 'gpu', size: 1 },
  config: { name: 'gpu', size: 3 },
  found: { size: found },
  ...more,
});
const members = (ids, found, group_id = 'g') => ({
  type: 'x_members',
  config: { group_id, ids },
  found: { ids: found },
});
const AZURE = '/subscriptions/1/resourceGroups/rg/providers/Microsoft.Network/virtualNetworks';
const subnet = (network, name, found = {}) => ({
  type: 'x_subnet',
  prior: { name, resource_group_name: 'rg', policy: 'off' },
  config: { name, resource_group_name: 'rg', policy: 'on' },
  result: { id: `${AZURE}/${network}/subnets/${name}` },
  found,
});
const rule = (name, port) => ({
  type: 'x_rule',
  prior: { name, list: 'edge', port: 80 },
  config: { name, list: 'edge', port: 443 },
  result: { port },
});

test.concurrent.each([
  ['a credential that is always read without one value', false, token(['default']), stranger],
  ['the same beside one that is read whole', false, token(['default']), token(['a'], ['a'])],
  ['a new object that an autoscaler has resized', false, pool, stranger],
  ['the same beside a change that names it', true, pool, { type: 'x_tag', config: { on: 'gpu' } }],
  [
    'the same if another provider names its ID',
    true,
    pool,
    { type: 'z_tag', config: { target: 'pools/7f0' }, isOfOtherProvider: true },
  ],
  [
    'a new object that is blank, beside one that is whole',
    true,
    { ...pool, found: { size: null } },
    { type: 'x_pool', config: { name: 'cpu', size: 2 } },
  ],
  ['a setting with no name, which anything may overwrite', true, settings, stranger],
  ['the same beside another provider', false, settings, { ...stranger, isOfOtherProvider: true }],
  ['an update that has its old value again', true, resized(1), stranger],
  ['an update that has a third value', false, resized(5), stranger],
  ['siblings that lack the same value', false, members(['d', 'a'], ['a']), members(['d'], [])],
  ['the same if one lacks more', true, members(['d', 'a'], []), members(['d', 'b'], ['b'])],
  ['siblings that lack a value each', true, members(['a'], []), members(['b'], [])],
  ['an undone update on Azure', true, subnet('n', 'a', { policy: 'off' }), subnet('n', 'b')],
  ['the same in two networks', false, subnet('n', 'a', { policy: 'off' }), subnet('m', 'b')],
  ['an update whose own result has the old value', true, rule('a', 80), rule('b', 443)],
  ['the same if no sibling has done better', false, rule('a', 80), rule('b', 80)],
])('%s fails the apply: %s', async (_, expected, ...changes) => {
  expect(await fails(...changes)).toBe(expected);
});
