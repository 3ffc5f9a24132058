// Whether stacks that name a cluster alike share it, in the ways that teams write them.
import { type App, TerraformVariable } from 'cdktf';
import { KustoManagedEndpointSet, OperationQueue, ZonalNodePoolSet } from 'cdktf-safe-order';
import { aksClusterId, declareKustoCluster, RESOURCE_GROUP, storageAccountId } from '../support';
import { annotationsIn, newApp, newStack } from '../support/stacks';

interface Spec {
  subscriptionId?: string;
  tenantId?: string;
  clientId?: string;
  environment?: string;
  /** Takes the subscription from a variable of this name, with this default. */
  variable?: [string, string?];
  group?: string;
  creates?: boolean;
  /** The name of its endpoint, or null for none. By default, that of the stack. */
  endpoint?: string | null;
  after?: string[];
}

function appOf(specs: [string, Spec][]) {
  const app = newApp();
  const declared = specs.map(([name, spec]) => {
    const { variable, group = RESOURCE_GROUP, creates, endpoint = name, after, ...settings } = spec;
    const { stack, azurerm } = newStack(app, name);
    Object.assign(azurerm, settings);
    if (variable) {
      const input = new TerraformVariable(stack, variable[0], { default: variable[1] });
      azurerm.subscriptionId = input.stringValue;
    }
    if (creates) declareKustoCluster(stack, 'logs');
    const cluster = { name: 'logs', resourceGroupName: group };
    const member =
      endpoint &&
      new KustoManagedEndpointSet(stack, 'links', { cluster }).addStorageAccount(endpoint, {
        id: storageAccountId(name),
      });
    return { stack, after, member };
  });
  for (const { stack, after = [] } of declared)
    for (const name of after) stack.addDependency(app.node.findChild(name) as typeof stack);
  return { app, declared };
}

function outcomeOf(app: App) {
  app.synth();
  const said = annotationsIn(app, 'info').join('\n');
  const waits = [...said.matchAll(/Stack (\S+) waits for (\S+):/g)].map(([, a, b]) => [a, b]);
  for (const [later, earlier] of waits)
    expect(app.manifest.stacks[later].dependencies).toContain(earlier);
  return [
    ...waits.map((pair) => pair.join(' > ')).sort(),
    ...(said.match(/nothing shows which/g) ?? []).map(() => 'note'),
  ];
}

function check(_: string, stacks: Record<string, Spec>, expected: string[]) {
  const specs = Object.entries(stacks);
  for (const order of [specs, specs.toReversed()])
    expect(outcomeOf(appOf(order).app)).toEqual(expected);
}

type Case = [string, Record<string, Spec>, string[]];

test.each<Case>([
  ['nothing stated', { a: {}, b: {} }, ['b > a']],
  ['a client each', { a: { clientId: '1' }, b: { clientId: '2' } }, ['b > a']],
  ['a subscription stated once', { a: { subscriptionId: 's' }, b: {} }, ['b > a']],
  ['a variable and the environment', { a: { variable: ['sub'] }, b: {} }, ['b > a']],
  ['a variable and a literal', { a: { variable: ['sub'] }, b: { subscriptionId: 's' } }, ['b > a']],
  ['equal defaults', { a: { variable: ['x', 's'] }, b: { variable: ['y', 's'] } }, ['b > a']],
  ['one tenant in two spellings', { a: { tenantId: 't' }, b: { tenantId: 'T' } }, ['b > a']],
  ['a tenant stated once', { a: { tenantId: 't' }, b: {} }, ['b > a']],
  [
    'one subscription, managed from two tenants',
    { a: { subscriptionId: 's', tenantId: '1' }, b: { subscriptionId: 's', tenantId: '2' } },
    ['b > a'],
  ],
  [
    'a variable each, and one stack that creates the cluster',
    { a: { variable: ['sub'] }, b: { variable: ['sub'], creates: true } },
    ['a > b'],
  ],
  [
    "a variable each, after the cluster's stack",
    {
      base: { variable: ['id'], creates: true, endpoint: null },
      a: { variable: ['sub'], after: ['base'] },
      b: { variable: ['sub'], after: ['base'] },
    },
    ['b > a'],
  ],
])('teams on one cluster take turns: %s', check);

test.each<Case>([
  ['subscriptions', { prod: { subscriptionId: '1' }, staging: { subscriptionId: '2' } }, []],
  ['defaults', { prod: { variable: ['sub', '1'] }, staging: { variable: ['sub', '2'] } }, []],
  ['variables', { prod: { variable: ['prod_id'] }, staging: { variable: ['staging_id'] } }, []],
  ['tenants', { prod: { tenantId: '1' }, staging: { tenantId: '2' } }, []],
  ['clouds', { prod: { environment: 'china' }, staging: { environment: 'public' } }, []],
  ['resource groups', { prod: { group: 'prod' }, staging: { group: 'staging' } }, []],
  ['a cluster each', { prod: { creates: true }, staging: { creates: true } }, []],
  ['the same endpoint', { prod: { endpoint: 'raw' }, staging: { endpoint: 'raw' } }, []],
  [
    'the same endpoint and a variable each',
    {
      prod: { endpoint: 'raw', variable: ['sub'] },
      staging: { endpoint: 'raw', variable: ['sub'] },
    },
    [],
  ],
  [
    "another tenant than the creator's",
    { prod: { tenantId: '1', creates: true }, staging: { tenantId: '2' } },
    [],
  ],
  [
    'subscriptions, beside a stack that states none and so waits for both',
    { prod: { subscriptionId: '1' }, staging: { subscriptionId: '2' }, tools: {} },
    ['tools > prod', 'tools > staging'],
  ],
])('staging does not wait for prod: %s', check);

test.each<Case>([
  [
    'the subscription that it states',
    {
      p1: { subscriptionId: '1' },
      p2: { subscriptionId: '1' },
      s1: { subscriptionId: '2' },
      s2: { subscriptionId: '2' },
    },
    ['p2 > p1', 's2 > s1'],
  ],
  [
    'the subscription of the stack that it follows',
    {
      p: { subscriptionId: '1' },
      p1: { after: ['p'] },
      p2: { after: ['p'] },
      s: { subscriptionId: '2' },
      s1: { after: ['s'] },
    },
    ['p2 > p1'],
  ],
  [
    'the nearest creator, where prod follows staging',
    {
      s: { creates: true },
      s1: { after: ['s'] },
      s2: { after: ['s'] },
      p: { creates: true, after: ['s1'] },
      p1: { after: ['p'] },
      p2: { after: ['p'] },
    },
    ['p2 > p1', 's2 > s1'],
  ],
  [
    'the client ID, where each environment has its own',
    {
      p1: { clientId: 'p', endpoint: 'one' },
      p2: { clientId: 'p', endpoint: 'two' },
      s1: { clientId: 's', endpoint: 'one' },
      s2: { clientId: 's', endpoint: 'two' },
    },
    ['p2 > p1', 's2 > s1'],
  ],
])('of several clusters, a stack is placed by %s', check);

test.each<Case>([
  [
    'variables of one name',
    { prod: { variable: ['sub'] }, staging: { variable: ['sub'] } },
    ['note'],
  ],
  [
    'two creators that nothing ties to their users',
    {
      p: { creates: true, endpoint: null, clientId: '1' },
      s: { creates: true, endpoint: null, clientId: '2' },
      prod: { clientId: 'apps' },
      staging: { clientId: 'apps' },
    },
    ['note'],
  ],
  [
    'two teams with a client each, in two environments',
    {
      p1: { clientId: '1', endpoint: 'one' },
      p2: { clientId: '2', endpoint: 'two' },
      s1: { clientId: '1', endpoint: 'one' },
      s2: { clientId: '2', endpoint: 'two' },
    },
    ['note'],
  ],
])('what cannot be told gets one note: %s', check);

test.each([
  [{}, true],
  [{ subscriptionId: 's' }, false],
])('with %j on both providers, the wait says how to tell two clusters apart: %s', (spec, says) => {
  const { app } = appOf([
    ['prod', spec],
    ['staging', spec],
  ]);
  expect(outcomeOf(app)).toEqual(['staging > prod']);
  expect(annotationsIn(app, 'info').join().includes('If each has its own, state')).toBe(says);
});

test('a wait that another parent needs too does not say how to tell clusters apart', () => {
  const { app, declared } = appOf([
    ['prod', {}],
    ['staging', {}],
  ]);
  for (const { stack } of declared)
    new ZonalNodePoolSet(stack, 'pools', {
      cluster: { id: aksClusterId('aks') },
      name: stack.node.id,
      zones: ['1'],
    });
  expect(outcomeOf(app)).toEqual(['staging > prod']);
  expect(annotationsIn(app, 'info').join()).not.toContain('If each has its own');
});

test('a queue that the user declares holds across tenants', () => {
  const { app, declared } = appOf([
    ['a', { tenantId: '1', endpoint: 'raw' }],
    ['b', { tenantId: '2', endpoint: 'raw' }],
  ]);
  const queue = OperationQueue.of(declared[0].stack, 'licence server');
  for (const { member } of declared) if (member) queue.add(member);
  expect(outcomeOf(app)).toEqual(['b > a']);
});
