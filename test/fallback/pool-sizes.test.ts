import { inheritedSizes } from '../../lib/fallback/runner/pool-sizes';

const pool = (name: string, count: number, properties = {}) => ({
  name,
  properties: { count, mode: 'User', osType: 'Linux', ...properties },
});
const system = pool('system', 3, { mode: 'System' });
const tainted = { nodeTaints: ['gpu=yes:NoSchedule'] };
const labelled = { nodeLabels: { colour: 'blue' } };

test.each([
  ['a namesake, before a larger pool', [pool('web1ab', 5, tainted), pool('jobs', 9)], false, 5],
  ['the same labels, before a larger pool', [pool('apps', 5), pool('jobs', 9, labelled)], false, 5],
  ['the largest of those that are alike', [pool('apps', 5), pool('jobs', 9)], false, 9],
  ['other labels and taints', [pool('apps', 5, { ...tainted, ...labelled })], false, 5],
  ['another system', [pool('apps', 2, { osType: 'Windows' })], false, 2],
  ['other labels, in a swap', [pool('blue', 5, labelled)], true, 5],
  ['no pool with other taints, in a swap', [pool('gpu', 5, tainted)], true, undefined],
])('a new pool inherits the size of %s', (_, others, isSwap, size) => {
  const set = { name: 'web', pools: ['web'], declared: ['web'], isSwap };
  expect(inheritedSizes(set, [system, pool('web', 0), ...others])[0]?.size).toBe(size);
});

test.each([
  ['a namesake and an adopted pool', ['legacy', 'web2']],
  ['pools of another name', ['apps1', 'apps2']],
])('a spanning pool inherits from %s in each of its zones', (_, names) => {
  const olds = names.map((name, index) => pool(name, 7, { availabilityZones: [`${index + 1}`] }));
  const heir = pool('web', 0, { availabilityZones: ['1', '2', '3'] });
  const set = { name: 'web', pools: ['web'], declared: ['web'], isSwap: false };
  expect(inheritedSizes(set, [system, heir, ...olds])).toMatchObject([{ size: 14 }]);
});

test('a pool that stays takes no forerunner from the one that is replaced', () => {
  const inZone = (name: string, count: number, zone: string) =>
    pool(name, count, { availabilityZones: [zone] });
  const live = [system, inZone('web2', 7, '2'), inZone('exact', 0, '1'), inZone('legacy', 7, '1')];
  const names = ['web2', 'exact'];
  const sizes = inheritedSizes({ name: 'web', pools: names, declared: names, isSwap: false }, live);
  expect(sizes).toMatchObject([{ pool: { name: 'exact' }, size: 7 }]);
});

test('the nodes of a zone that the set has left go to the zone that it has gained', () => {
  const counts = { web1aa: 9, web2aa: 4, web2bb: 0, web3bb: 0 };
  const live = Object.entries(counts).map(([name, count]) =>
    pool(name, count, { availabilityZones: [name[3]] }),
  );
  const names = ['web2bb', 'web3bb'];
  const sizes = inheritedSizes({ name: 'web', pools: names, declared: names, isSwap: false }, live);
  expect(sizes.map(({ size }) => size)).toEqual([4, 9]);
});
