import { ZonalNodePoolSet } from 'cdktf-safe-order';
import { Construct } from 'constructs';
import { resourcesIn } from '../../lib/ordering/stack-reader';
import { aksClusterId } from '../support';
import { addressOf, newStack, synthesize } from '../support/stacks';

const addSet = (scope: Construct, id: string, props = {}) =>
  new ZonalNodePoolSet(scope, id, {
    cluster: { id: aksClusterId('aks') },
    name: 'apps',
    zones: ['1', '2'],
    createBeforeDestroy: true,
    waitUntilIdle: true,
    ...props,
  });

test.each(['apps', '/cluster/apps'])('%s moves every resource, and changes none', (renamedFrom) => {
  const [before, after] = [['apps'], ['workers', renamedFrom]].map(([id, renamedFrom]) => {
    const { stack } = newStack();
    const set = addSet(new Construct(stack, 'cluster'), id, { renamedFrom });
    const { json, body } = synthesize(stack);
    const kept = set.pools.map(body).map(({ name, lifecycle }) => ({ name, lifecycle }));
    return { addresses: resourcesIn(set).map(addressOf), moved: json.moved, kept };
  });
  expect(after.moved).toEqual(
    before.addresses.map((from, n) => ({ from, to: after.addresses[n] })),
  );
  expect(after.kept).toEqual(before.kept);
});

test('an old ID that is in use again fails the synthesis', () => {
  const { stack } = newStack();
  addSet(stack, 'workers', { renamedFrom: 'apps' });
  addSet(stack, 'apps', { name: 'other' });
  expect(() => synthesize(stack)).toThrow('test/apps/zone-1, which is still declared');
});

test.each(['', 'cluster/apps', '/', '${var.id}'])('%j is refused', (renamedFrom) => {
  expect(() => addSet(newStack().stack, 'apps', { renamedFrom })).toThrow('Give the former ID');
});
