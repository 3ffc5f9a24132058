import { Testing } from 'cdktf';
import {
  FluxExtension,
  KustoManagedEndpointSet,
  MaasInstanceSet,
  MaasMachineInstance,
  MaasProvider,
  RetryingCommand,
  ZonalNodePoolSet,
} from 'cdktf-safe-order';
import { aksClusterId, declareKustoCluster, storageAccountId } from '../support';
import { addressOf, newStack, step, synthesize } from '../support/stacks';
import { dell } from './maas/stacks';

const cluster = { id: aksClusterId('aks') };
const POOLS = {
  cluster,
  name: 'apps',
  zones: ['1'],
  autoScaling: { min: 1, max: 3 },
  createBeforeDestroy: true,
};

/** Each gives the main resource of a construct. */
const CONSTRUCTS = Object.entries({
  pool: (stack, props) => new ZonalNodePoolSet(stack, 'it', { ...POOLS, ...props }).pools[0],
  endpoint: (stack, props) =>
    new KustoManagedEndpointSet(stack, 'it', {
      cluster: declareKustoCluster(stack, 'east'),
      ...props,
    }).addStorageAccount('raw', { id: storageAccountId('raw') }),
  extension: (stack, props) => new FluxExtension(stack, 'it', { cluster, ...props }).extension,
  server: (stack, props) =>
    new MaasMachineInstance(stack, 'it', { ...dell(1), importId: 'dell1', ...props }).instance,
  servers: (stack, props) => new MaasInstanceSet(stack, 'it', { count: 1, ...props }).instances[0],
  command: (stack, props) =>
    new RetryingCommand(stack, 'it', { program: 'true', ...props }).resource,
});

function declared(declare, props?, edit?) {
  const { stack } = newStack();
  new MaasProvider(stack, 'maas');
  const resource = declare(stack, props?.(stack));
  edit?.(resource);
  const { body, json } = synthesize(stack);
  return { stack, resource, moved: json.moved, lifecycle: body(resource).lifecycle ?? {} };
}

describe.each(CONSTRUCTS)('a %s', (_, declare) => {
  const { lifecycle: ours } = declared(declare);

  test.each([
    ['the setter', (resource) => void (resource.lifecycle = { preventDestroy: true })],
    [
      'an override',
      (resource) =>
        void resource.addOverride('lifecycle', {
          prevent_destroy: true,
          ignore_changes: undefined,
        }),
    ],
  ])('keeps its own settings through %s', (_, edit) => {
    expect(declared(declare, undefined, edit).lifecycle).toEqual({
      ...ours,
      prevent_destroy: true,
    });
  });

  test('takes lifecycle', () => {
    const { lifecycle } = declared(declare, (stack) => ({
      lifecycle: { preventDestroy: true, replaceTriggeredBy: [addressOf(step(stack, 'other'))] },
    }));
    expect(lifecycle).toEqual({
      ...ours,
      prevent_destroy: true,
      replace_triggered_by: ['terraform_data.other', ...(ours.replace_triggered_by ?? [])],
    });
  });

  test('takes renamedFrom', () => {
    const { moved, resource } = declared(declare, () => ({ renamedFrom: 'former' }));
    expect(moved).toContainEqual({
      from: expect.stringContaining('.former'),
      to: addressOf(resource),
    });
  });
});

test('ignoring all changes stays so, in HCL too', () => {
  const [, declare] = CONSTRUCTS[1];
  const { lifecycle, stack } = declared(declare, () => ({ lifecycle: { ignoreChanges: 'all' } }));
  expect(lifecycle.ignore_changes).toBe('all');
  expect(Testing.synthHcl(stack)).not.toContain('"all"');
  expect(Testing.synthHcl(stack)).toContain(
    'replace_triggered_by = [azurerm_kusto_cluster.east.id]',
  );
});

test.each([
  [
    'version',
    (stack, props) =>
      new FluxExtension(stack, 'it', { cluster, version: '1.0.0', ...props }).extension,
    'postcondition',
  ],
  [
    'name',
    (stack, props) =>
      new ZonalNodePoolSet(stack, 'it', { cluster, name: 'apps', zones: ['1'], ...props }).pools[0],
    'replace_triggered_by',
  ],
])('a %s that the user ignores is not acted on', (argument, declare, guard) => {
  expect(declared(declare).lifecycle).toHaveProperty(guard);
  const props = () => ({ lifecycle: { ignoreChanges: [argument] } });
  expect(declared(declare, props).lifecycle).not.toHaveProperty(guard);
});

test('createBeforeDestroy is refused', () => {
  const lifecycle = { createBeforeDestroy: true };
  expect(() => declared(CONSTRUCTS[2][1], () => ({ lifecycle }))).toThrow(
    'test/it: lifecycle.createBeforeDestroy is true',
  );
});

test('replaceTriggeredBy takes a resource', () => {
  const props = (stack) => ({ lifecycle: { replaceTriggeredBy: [step(stack, 'other')] } });
  expect(declared(CONSTRUCTS[2][1], props).lifecycle.replace_triggered_by).toEqual([
    'terraform_data.other',
  ]);
});
