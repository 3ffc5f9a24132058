import { KubernetesClusterNodePool } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool';
import { DataAzurermKubernetesCluster } from '@cdktf/provider-azurerm/lib/data-azurerm-kubernetes-cluster';
import {
  Fn,
  Lazy,
  TerraformHclModule,
  TerraformLocal,
  type TerraformStack,
  TerraformVariable,
} from 'cdktf';
import { ProviderLanes, ZonalNodePoolSet } from 'cdktf-safe-order';
import { aksClusterId, declareAksCluster, subnetId } from '../support';
import { annotationsIn, newStack, step, synthesize, variable } from '../support/stacks';

const cluster = { id: aksClusterId('aks') };
const vnetSubnetId = subnetId('net', 'nodes');

const addSet = (stack: TerraformStack, name: string, props = {}) =>
  new ZonalNodePoolSet(stack, name, {
    cluster,
    name,
    zones: ['1', '2', '3'],
    vmSize: 'Standard_D4s_v5',
    ...props,
  });

function bodiesOf(props = {}, name = 'apps') {
  const { stack } = newStack();
  const { pools } = addSet(stack, name, props);
  return pools.map(synthesize(stack).body);
}

describe('pools', () => {
  test('one in each zone, or one across them all', () => {
    const placed = (props: object) => bodiesOf(props).map(({ name, zones }) => `${name} ${zones}`);
    expect(placed({ zones: ['3', '1'] })).toEqual(['apps1 1', 'apps3 3']);
    expect(placed({ layout: 'spanning' })).toEqual(['apps 1,2,3']);
  });

  test('a spanning pool serves a region without zones', () => {
    const [body] = bodiesOf({ layout: 'spanning', zones: [] });
    expect([body.name, body.zones]).toEqual(['apps', undefined]);
  });

  test('the autoscaler owns the count, and a fixed count is enforced', () => {
    const [scaled] = bodiesOf({ autoScaling: { min: 1, max: 5 }, nodeCount: 2 });
    expect(scaled).toMatchObject({
      auto_scaling_enabled: true,
      min_count: 1,
      max_count: 5,
      node_count: 2,
      lifecycle: { ignore_changes: expect.arrayContaining(['node_count']) },
    });
    expect(bodiesOf({ nodeCount: 2 })[0].lifecycle.ignore_changes).not.toContain('node_count');
  });

  test('a zone overrides settings, and adds to labels', () => {
    const [first, second] = bodiesOf({
      nodeLabels: { team: 'shop' },
      zoneOverrides: { 2: { priority: 'Spot', nodeLabels: { cheap: 'yes' } } },
    });
    expect(first.upgrade_settings).toEqual({ max_surge: '10%' });
    expect(second.upgrade_settings).toBeUndefined();
    expect(second).toMatchObject({
      eviction_policy: 'Delete',
      node_labels: { team: 'shop', cheap: 'yes', 'kubernetes.azure.com/scalesetpriority': 'spot' },
      node_taints: ['kubernetes.azure.com/scalesetpriority=spot:NoSchedule'],
    });
  });

  test('Windows names, suffixes and rotation names fit in six characters and differ', () => {
    const names = bodiesOf({ osType: 'Windows', createBeforeDestroy: true }, 'win').flatMap(
      (body) => [body.name, body.temporary_name_for_rotation],
    );
    expect(new Set(names).size).toBe(6);
    expect(names.join(' ')).toMatch(/^([a-z][a-z0-9]{5} ?){6}$/);
  });

  test.each([
    [{ vmSize: 'Standard_D8s_v5' }, true],
    [{ kubeletConfig: { podMaxPid: 100 } }, true],
    [{ vnetSubnetId }, true],
    [{ priority: 'Spot' }, true],
    [{ priority: 'Regular', fipsEnabled: false }, false],
    [{ nodeCount: 9, nodeLabels: { a: 'b' }, orchestratorVersion: '1.33' }, false],
    [{ osSku: 'AzureLinux', timeouts: { create: '2h' } }, false],
  ])('with createBeforeDestroy, %j changes the name: %s', (change, isRenamed) => {
    const [before, after] = [{}, change].map(
      (props) => bodiesOf({ createBeforeDestroy: true, ...props })[0].name,
    );
    expect(after !== before).toBe(isRenamed);
  });

  test.each([
    [{ movedFrom: 'azurerm_kubernetes_cluster_node_pool.old' }, 'is adopted'],
    [{ importId: `${cluster.id}/agentPools/old` }, 'is adopted'],
    [{ name: 'exact' }, 'has an exact name'],
  ])('createBeforeDestroy is not dropped in silence for %j', (override, reason) => {
    const warningsWith = (more: object) => {
      const { stack } = newStack();
      const zoneOverrides = { 2: { ...override, ...more } };
      const { pools } = addSet(stack, 'apps', {
        cluster: declareAksCluster(stack, 'aks'),
        createBeforeDestroy: true,
        zoneOverrides,
      });
      const createsFirst = pools.map(synthesize(stack).body).map((body) => body.lifecycle);
      expect(createsFirst.map((each) => each.create_before_destroy)).toEqual([
        true,
        undefined,
        true,
      ]);
      return annotationsIn(stack, 'warn');
    };
    expect(warningsWith({})).toEqual([
      expect.stringContaining(`test/apps/zone-2, which ${reason}`),
    ]);
    expect(warningsWith({ createBeforeDestroy: false })).toEqual([]);
  });

  test('counts and sizes may be tokens', () => {
    const { stack } = newStack();
    const max = variable(stack, 'max').numberValue;
    const { pools } = addSet(stack, 'apps', {
      layout: 'spanning',
      zones: variable(stack, 'zones').listValue,
      autoScaling: { min: 3, max },
    });
    expect(synthesize(stack).body(pools[0])).toMatchObject({
      max_count: '${var.max}',
      zones: '${var.zones}',
    });
  });
});

describe('create_before_destroy is the default only where it cannot spread', () => {
  const found = (stack: TerraformStack, name = 'aks') =>
    new DataAzurermKubernetesCluster(stack, 'aks', { name, resourceGroupName: 'rg' });
  const made = (stack: TerraformStack) => step(stack, 'other').getStringAttribute('id');

  test.each<[string, (stack: TerraformStack) => unknown, boolean]>([
    ['a literal ID', () => ({}), true],
    ['a variable', (stack) => ({ vmSize: variable(stack).stringValue }), true],
    ['a data source', (stack) => ({ cluster: found(stack) }), true],
    [
      'another stack',
      (stack) => ({
        cluster: declareAksCluster(newStack(stack.node.root as never, 'base').stack, 'aks'),
      }),
      true,
    ],
    ['another set', (stack) => ({ dependsOn: [addSet(stack, 'other')] }), true],
    ['a cluster of the stack', (stack) => ({ cluster: declareAksCluster(stack, 'aks') }), false],
    ['dependsOn', (stack) => ({ dependsOn: [step(stack, 'other')] }), false],
    ['a resource behind a data source', (stack) => ({ cluster: found(stack, made(stack)) }), false],
    [
      'a resource behind a local',
      (stack) => ({ tags: { a: new TerraformLocal(stack, 'a', made(stack)).asString } }),
      false,
    ],
    [
      'a resource behind the provider',
      (stack) => stack.allProviders()[0].addOverride('partner_id', made(stack)),
      false,
    ],
    ['a resource in another file', () => ({ vnetSubnetId: '${azurerm_subnet.nodes.id}' }), false],
    [
      'a module',
      (stack) => ({
        vnetSubnetId: new TerraformHclModule(stack, 'net', { source: 'a/b/c' }).get('id'),
      }),
      false,
    ],
    [
      'a pool by hand',
      (stack) =>
        void new KubernetesClusterNodePool(stack, 'hand', {
          name: 'hand',
          kubernetesClusterId: cluster.id,
        }),
      false,
    ],
  ])('with %s', (_, props, createsFirst) => {
    const { app, stack } = newStack();
    const [pool] = addSet(stack, 'apps', props(stack) ?? {}).pools;
    // Only an app's synthesis turns a reference to another stack into its remote state.
    if (app.node.children.length > 1) app.synth();
    // A second synthesis must not take the first one's edges for the user's.
    const [first, second] = [1, 2].map(() => synthesize(stack));
    expect(first.body(pool).lifecycle.create_before_destroy ?? false).toBe(createsFirst);
    expect(second.json.resource).toEqual(first.json.resource);
  });
});

describe('order', () => {
  test('sets and hand-written pools of a cluster take turns, and other clusters do not wait', () => {
    const { stack } = newStack();
    const kubernetesClusterId = cluster.id.toLowerCase();
    const own = [
      ...addSet(stack, 'apps').pools,
      ...addSet(stack, 'edge', { layout: 'spanning' }).pools,
      new KubernetesClusterNodePool(stack, 'hand', { name: 'hand', kubernetesClusterId }),
    ];
    const [other] = addSet(stack, 'other', { cluster: { id: aksClusterId('other') } }).pools;
    const output = synthesize(stack);
    expect(output.takeTurns(own)).toBe(true);
    expect(own.every((pool) => output.areIndependent(pool, other))).toBe(true);
  });

  test('a pool that waits until its cluster is idle keeps a logical ID of the user', () => {
    const { stack } = newStack();
    addSet(stack, 'apps', { waitUntilIdle: true }).poolIn('1').overrideLogicalId('legacy');
    expect(synthesize(stack).addresses).toContain('azurerm_kubernetes_cluster_node_pool.legacy');
  });

  test('create_before_destroy never spreads to an ordinary pool or to its wait', () => {
    const { stack } = newStack();
    const ordinary = addSet(stack, 'a', { waitUntilIdle: true, createBeforeDestroy: false });
    const [first, , , ownWait] = addSet(stack, 'b', {
      createBeforeDestroy: true,
      waitUntilIdle: true,
    }).resources;
    const output = synthesize(stack);
    expect(ordinary.resources.some((resource) => output.waits(first, resource))).toBe(false);
    expect([output.waits(ordinary.poolIn('1'), first), output.waits(first, ownWait)]).toEqual([
      true,
      true,
    ]);
    expect(annotationsIn(stack, 'warn')).toEqual([]);
  });
});

describe('lanes', () => {
  function withLanes(count: number) {
    const { stack, azurerm } = newStack();
    return {
      stack,
      azurerm,
      lanes: new ProviderLanes(stack, 'lanes', { provider: azurerm, count }),
    };
  }

  test('copy the whole provider, later changes included', () => {
    const { stack, azurerm } = withLanes(2);
    azurerm.subscriptionId = 'later';
    azurerm.addOverride('partner_id', 'override');
    const blocks = synthesize(stack).json.provider.azurerm;
    const [source, ...copies] = blocks;
    expect(source).toMatchObject({ subscription_id: 'later', partner_id: 'override' });
    expect(copies).toEqual([1, 2].map(() => ({ ...source, alias: expect.any(String) })));
  });

  test('sets spread evenly, and each lane is a chain of its own', () => {
    const { stack, lanes } = withLanes(3);
    const pools = ['apps', 'jobs'].flatMap(
      (name) => addSet(stack, name, { lanes, vnetSubnetId }).pools,
    );
    const output = synthesize(stack);
    const byLane = lanes.providers.map((lane) => pools.filter(({ provider }) => provider === lane));
    expect(byLane.map((lane) => lane.length)).toEqual([2, 2, 2]);
    expect(byLane.every(output.takeTurns)).toBe(true);
    expect(output.areIndependent(byLane[0][1], byLane[1][0])).toBe(true);
  });

  test('pools with a pod subnet stay serial across clusters, with a note', () => {
    const { stack, lanes } = withLanes(4);
    const pools = ['a', 'b'].flatMap(
      (name) =>
        addSet(stack, name, {
          cluster: { id: aksClusterId(name) },
          lanes,
          vnetSubnetId: subnetId('net', `nodes-${name}`),
          podSubnetId: subnetId('net', `pods-${name}`),
        }).pools,
    );
    expect(synthesize(stack).takeTurns(pools)).toBe(true);
    expect(annotationsIn(stack, 'info').join()).toContain('SetVNetOwnershipFailed');
  });

  test.each([0, 1.5, 33])('a count of %d is refused', (count) => {
    expect(() => withLanes(count)).toThrow(`test/lanes: count is ${count}. Use a whole number`);
  });
});

describe('a name with tokens', () => {
  const SPELLINGS: Record<string, (stack: TerraformStack, text: string) => string> = {
    'a local': (stack, text) => new TerraformLocal(stack, 'name', text).asString,
    'a function': (_, text) => Fn.lower(text.toUpperCase()),
    'a lazy value': (_, text) => Lazy.stringValue({ produce: () => text }),
    'text beside a variable': (stack, text) => `${text}${variable(stack).stringValue}`,
  };
  function warningsFor(spell, length: number, props = {}) {
    const { stack } = newStack();
    addSet(stack, 'apps', { name: spell(stack, 'a'.repeat(length)), zones: ['1'], ...props });
    synthesize(stack);
    return annotationsIn(stack, 'warn');
  }

  describe.each(Object.entries(SPELLINGS))('as %s', (_, spell) => {
    test.each([
      [{}, 11, 13],
      [{ createBeforeDestroy: true }, 7, 13],
      [{ osType: 'Windows' }, 5, 7],
      [{ osType: 'Windows', createBeforeDestroy: true }, 3, 7],
    ])('with %j may have %d characters, and no more', (props, most, excess) => {
      expect(warningsFor(spell, most, props)).toEqual([]);
      expect(() => warningsFor(spell, most + 1, props)).toThrow(`at least ${excess} characters`);
    });
  });

  test("is warned of when only a variable's default is too long", () => {
    const spell = (stack, text) =>
      new TerraformVariable(stack, 'name', { default: text }).stringValue;
    expect(warningsFor(spell, 11)).toEqual([]);
    expect(warningsFor(spell, 12)).toEqual([
      expect.stringContaining('"aaaaaaaaaaaa1" comes to at least 13'),
    ]);
  });
});

describe('bad input', () => {
  test.each([
    [{ name: 'Apps' }, 'test/apps: name is "Apps". Use 1 to 11 lower-case'],
    [{ name: 'windows', osType: 'Windows' }, 'Use 1 to 5 lower-case'],
    [{ name: 'tenletters', createBeforeDestroy: true }, 'Use 1 to 9 lower-case'],
    [{ zones: [] }, 'give [] with layout "spanning"'],
    [{ zones: ['1', '1'] }, 'List each zone once'],
    [{ zones: ['7'] }, 'zones[0] is "7"'],
    [{ autoScaling: { min: 5, max: 1 } }, 'autoScaling.min is 5. It is above autoScaling.max, 1'],
    [
      { autoScaling: { min: 1, max: 5 }, nodeCount: 6 },
      'nodeCount is 6. Use a whole number from 1 to 5',
    ],
    [{ cluster: { id: 'aks' } }, 'cluster.id is "aks"'],
    [{ vnetSubnetId: 'nodes' }, 'virtualNetworks/NAME/subnets/NAME'],
    [{ evictionPolicy: 'Delete' }, 'It needs priority "Spot"'],
    [{ priority: 'Spot', spotMaxPrice: 0.1234567 }, 'up to five decimals'],
    [{ zones: ['1'], zoneOverrides: { 2: {} } }, 'a key of zoneOverrides is "2"'],
    [{ temporaryNameForRotation: 'spare' }, 'set it in zoneOverrides'],
  ])('%j', (props, message) => {
    expect(() => bodiesOf(props)).toThrow(message);
  });

  test('a rotation name that the default pool has fails the synthesis', () => {
    const { stack } = newStack();
    const cluster = declareAksCluster(stack, 'aks');
    addSet(stack, 'apps', { cluster, zones: ['1'], temporaryNameForRotation: 'system' });
    expect(() => synthesize(stack)).toThrow('"system" is taken twice');
  });

  test('two create-first sets with one name fail the synthesis', () => {
    const { stack } = newStack();
    addSet(stack, 'a', { name: 'apps', createBeforeDestroy: true });
    addSet(stack, 'b', { name: 'apps', createBeforeDestroy: true, vmSize: 'Standard_D8s_v5' });
    expect(() => synthesize(stack)).toThrow('is taken twice');
  });
});
