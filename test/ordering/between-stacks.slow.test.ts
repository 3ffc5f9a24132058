import { DataAzurermKubernetesCluster } from '@cdktf/provider-azurerm/lib/data-azurerm-kubernetes-cluster';
import { KubernetesClusterExtension } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-extension';
import { KubernetesClusterNodePool } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool';
import { KubernetesFluxConfiguration } from '@cdktf/provider-azurerm/lib/kubernetes-flux-configuration';
import { KustoClusterManagedPrivateEndpoint } from '@cdktf/provider-azurerm/lib/kusto-cluster-managed-private-endpoint';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type App, type TerraformStack, Testing } from 'cdktf';
import {
  AksAuthorizedIpRanges,
  FluxExtension,
  KustoManagedEndpointSet,
  SafeOrdering,
  ZonalNodePoolSet,
} from 'cdktf-safe-order';
import { appRules, structuralRules } from '../../lib/hazards/structural-rules';
import { constructRules } from '../../lib/providers';
import { safeOrder } from '../cli/harness';
import {
  aksClusterId,
  declareAksCluster,
  declareKustoCluster,
  PLATFORM,
  RESOURCE_GROUP,
  storageAccountId,
} from '../support';
import { annotationsIn, newApp, newStack, synthesize, variable } from '../support/stacks';

const aks = { id: aksClusterId('aks') };
const logs = { name: 'logs', resourceGroupName: RESOURCE_GROUP };

function stacksOf(...names: string[]) {
  const app = newApp();
  return { app, stacks: names.map((name) => newStack(app, name).stack) };
}

/** What `cdktf deploy` reads, as `team > platform`. */
function orderOf(app: App): string[] {
  app.synth();
  const { stacks } = JSON.parse(readFileSync(join(app.outdir, 'manifest.json'), 'utf8'));
  return Object.keys(stacks)
    .flatMap((name) => stacks[name].dependencies.map((earlier) => `${name} > ${earlier}`))
    .sort();
}

const addPool = (stack: TerraformStack, cluster, props = {}) =>
  new ZonalNodePoolSet(stack, 'pool', { cluster, name: stack.node.id, zones: ['1'], ...props });
const addFlux = (stack: TerraformStack, cluster, props = {}) =>
  new FluxExtension(stack, 'flux', { cluster, ...props });
const addEndpoint = (stack: TerraformStack, cluster, props = {}) =>
  new KustoManagedEndpointSet(stack, 'links', { cluster, ...props }).addStorageAccount(
    stack.node.id,
    { id: storageAccountId(stack.node.id) },
  );

/** The same resources, as they are written without the library. */
const BY_HAND = {
  addPool: (stack: TerraformStack, { id }) =>
    new KubernetesClusterNodePool(stack, 'pool', { name: stack.node.id, kubernetesClusterId: id }),
  addFlux: (stack: TerraformStack, { id }) =>
    new KubernetesClusterExtension(stack, 'flux', {
      name: 'flux',
      clusterId: id,
      extensionType: 'microsoft.flux',
    }),
  addEndpoint: (stack: TerraformStack, { name, resourceGroupName }) =>
    new KustoClusterManagedPrivateEndpoint(stack, 'link', {
      name: stack.node.id,
      clusterName: name,
      resourceGroupName,
      privateLinkResourceId: storageAccountId(stack.node.id),
      groupId: 'blob',
    }),
};
const CONSTRUCTS = { addPool, addFlux, addEndpoint };

const FOUND_BY = {
  'a reference': (_: TerraformStack, cluster) => cluster,
  'a data source': (stack: TerraformStack) =>
    new DataAzurermKubernetesCluster(stack, 'aks', {
      name: 'aks',
      resourceGroupName: RESOURCE_GROUP,
    }),
  'its ID': () => aks,
};

describe.each([
  ['constructs', CONSTRUCTS, false],
  ['constructs under SafeOrdering', CONSTRUCTS, true],
  ['resources by hand under SafeOrdering', BY_HAND, true],
])('%s', (_, { addPool, addFlux, addEndpoint }, isReviewed) => {
  /** The result must depend neither on the stacks' names nor on which is declared first. */
  function inEveryOrder(names: string[], check: (app: App, ...stacks: TerraformStack[]) => void) {
    for (const roles of [names, names.toReversed()]) {
      for (const declared of [names, names.toReversed()]) {
        const { app, stacks } = stacksOf(...declared);
        if (isReviewed) SafeOrdering.applyTo(app, { fix: true, failOn: 'warning' });
        check(app, ...roles.map((role) => stacks[declared.indexOf(role)]));
        expect(annotationsIn(app, 'warn')).toEqual([]);
      }
    }
  }
  const after = (later: TerraformStack, earlier: TerraformStack) =>
    `${later.node.id} > ${earlier.node.id}`;

  test.each(Object.entries(FOUND_BY))(
    'the stack with the cluster and Flux precedes a pool that finds it by %s',
    (_, find) => {
      inEveryOrder(['platform', 'team'], (app, platform, team) => {
        const cluster = declareAksCluster(platform, 'aks');
        addFlux(platform, cluster);
        addPool(team, find(team, cluster));
        expect(orderOf(app)).toEqual([after(team, platform)]);
      });
    },
  );

  test('the stack that creates a Kusto cluster takes the first turn on it', () => {
    inEveryOrder(['platform', 'team'], (app, platform, team) => {
      addEndpoint(platform, declareKustoCluster(platform, 'logs'));
      addEndpoint(team, logs);
      expect(orderOf(app)).toEqual([after(team, platform)]);
    });
  });

  test("the user's order wins over a preference", () => {
    inEveryOrder(['gitops', 'workers'], (app, gitops, workers) => {
      addFlux(gitops, aks);
      addPool(workers, aks);
      workers.addDependency(gitops);
      expect(orderOf(app)).toEqual([after(workers, gitops)]);
    });
  });

  test('a direction goes before a tie-break', () => {
    inEveryOrder(['gitops', 'workers'], (app, gitops, workers) => {
      addPool(workers, aks);
      addEndpoint(workers, logs);
      addFlux(gitops, aks);
      addEndpoint(gitops, logs);
      expect(orderOf(app)).toEqual([after(gitops, workers)]);
    });
  });

  test('stacks that each create a cluster of one name do not wait', () => {
    inEveryOrder(['prod', 'staging'], (app, ...stacks) => {
      for (const stack of stacks) {
        const cluster = declareAksCluster(stack, 'aks');
        addPool(stack, cluster);
        addFlux(stack, cluster);
        addEndpoint(stack, declareKustoCluster(stack, 'logs'));
      }
      expect(orderOf(app)).toEqual([]);
    });
  });

  test('nor do the stacks that build on each of them', () => {
    inEveryOrder(['a', 'b', 'c', 'd', 'e', 'f'], (app, ...stacks) => {
      const expected = [stacks.slice(0, 3), stacks.slice(3)].flatMap(([base, gitops, workers]) => {
        const cluster = declareAksCluster(base, 'aks');
        addFlux(gitops, cluster);
        addPool(workers, cluster);
        return [after(gitops, base), after(workers, base), after(gitops, workers)];
      });
      expect(orderOf(app)).toEqual(expected.sort());
    });
  });

  test('nor do stacks that declare the same members on a cluster that they look up', () => {
    inEveryOrder(['prod', 'staging'], (app, ...stacks) => {
      for (const stack of stacks) {
        const found = new DataAzurermKubernetesCluster(stack, 'aks', logs);
        addPool(stack, found, { name: 'apps' });
        addFlux(stack, found);
        new KustoManagedEndpointSet(stack, 'links', { cluster: logs }).addStorageAccount('raw', {
          id: storageAccountId(stack.node.id),
        });
      }
      expect([orderOf(app), annotationsIn(app, 'warn')]).toEqual([[], []]);
    });
  });

  test('control: stacks that share a cluster take turns', () => {
    inEveryOrder(['a', 'b'], (app, ...stacks) => {
      for (const stack of stacks) addEndpoint(stack, logs);
      expect(orderOf(app)).toEqual(['b > a']);
    });
  });
});

test("a construct's tie-break yields to a direction that only SafeOrdering knows", () => {
  const { app, stacks } = stacksOf('gitops', 'workers');
  const [gitops, workers] = stacks;
  for (const stack of stacks) addEndpoint(stack, logs);
  BY_HAND.addPool(workers, aks);
  BY_HAND.addFlux(gitops, aks);
  SafeOrdering.applyTo(app, { fix: true, failOn: 'warning' });
  expect(orderOf(app)).toEqual(['gitops > workers']);
});

test.each(Object.entries(FOUND_BY))('the ranges do not wait for a pool that has %s', (_, find) => {
  const { app, stacks } = stacksOf('platform', 'apps');
  const [platform, apps] = stacks;
  const cluster = declareAksCluster(platform, 'aks');
  new AksAuthorizedIpRanges(platform, 'access', {
    cluster,
    ranges: ['20.50.0.4'],
    timing: 'after-create',
  });
  addPool(platform, cluster, { waitUntilIdle: true });
  addPool(apps, find(apps, cluster), { waitUntilIdle: true });
  expect([orderOf(app), annotationsIn(app, 'warn')]).toEqual([['apps > platform'], []]);
});

test.each([false, true])(
  'within a stack, a pool may depend on Flux (waits: %s)',
  (waitUntilIdle) => {
    const { stack } = newStack();
    const flux = addFlux(stack, aks, { waitUntilIdle, forceDeleteAfter: '20m' });
    const [late] = addPool(stack, aks, { waitUntilIdle, dependsOn: [flux] }).pools;
    const [other] = new ZonalNodePoolSet(stack, 'z', { cluster: aks, name: 'z', zones: ['1'] })
      .pools;
    const { waits, takeTurns } = synthesize(stack);
    expect([waits(late, flux.extension), takeTurns([late, other, flux.extension])]).toEqual([
      true,
      true,
    ]);
    expect(annotationsIn(stack, 'warn')).toEqual([]);
  },
);

test('and so may a pool in another stack', () => {
  const { app, stacks } = stacksOf('gitops', 'workers');
  addPool(stacks[1], aks, { dependsOn: [addFlux(stacks[0], aks)] });
  expect([orderOf(app), annotationsIn(app, 'warn')]).toEqual([['workers > gitops'], []]);
});

test("a needed order that contradicts the user's fails with the cycle", () => {
  const { app, stacks } = stacksOf('config', 'gitops');
  const [config, gitops] = stacks;
  addFlux(gitops, aks);
  new KubernetesFluxConfiguration(config, 'base', { ...PLATFORM, name: 'base', clusterId: aks.id });
  gitops.addDependency(config);
  expect(() => app.synth()).toThrow('config -> gitops -> config');
});

describe('turning it off', () => {
  const rule = 'aks-extensions-after-pools';
  function contending(orderStacks?: unknown) {
    const app = newApp();
    if (orderStacks !== undefined) app.node.setContext('safe-order:orderStacks', orderStacks);
    const [gitops, workers] = ['gitops', 'workers'].map((name) => newStack(app, name).stack);
    addFlux(gitops, aks);
    return { app, workers, gitops, pools: addPool(workers, aks, { zones: ['1', '2'] }).pools };
  }

  test('control: the wait is made and announced', () => {
    const { app } = contending();
    expect(orderOf(app)).toEqual(['gitops > workers']);
    expect(annotationsIn(app, 'info').join()).toContain(`[${rule}] Stack gitops waits for workers`);
  });

  test.each([false, 'false'])('the context %j turns waits into warnings', (value) => {
    const { app, workers, pools } = contending(value);
    expect(orderOf(app)).toEqual([]);
    expect(annotationsIn(app, 'warn')).toEqual([expect.stringContaining(`[${rule}]`)]);
    expect(synthesize(workers).takeTurns(pools)).toBe(true);
  });

  test.each(['gitops', 'workers'])('a suppression on %s drops both', (name) => {
    const built = contending();
    const suppress = [{ rule, reason: 'One pipeline runs both.', scope: built[name] }];
    SafeOrdering.applyTo(built.app, { fix: true, suppress });
    expect([orderOf(built.app), annotationsIn(built.app, 'warn')]).toEqual([[], []]);
  });

  test('every ID that a synthesis can print can be suppressed and explained', () => {
    for (const { id } of [...constructRules, ...structuralRules, ...appRules]) {
      expect(() => new SafeOrdering({ suppress: [{ rule: id, reason: 'Known.' }] })).not.toThrow();
      expect(safeOrder('explain', id)).toMatchObject({
        code: 0,
        stdout: expect.stringContaining(id),
      });
    }
  });

  test('a suppression that matches nothing is reported', () => {
    const { app } = contending();
    SafeOrdering.applyTo(app, { suppress: [{ rule: 'kusto-cluster-writes', reason: 'Serial.' }] });
    app.synth();
    expect(annotationsIn(app, 'warn')).toEqual([
      'The suppression of kusto-cluster-writes matches nothing. Remove it.',
    ]);
  });
});

describe('a cluster under a provider of another stack', () => {
  function site(theirs: object, ours?: string) {
    const app = newApp();
    const [platform, team] = ['platform', 'team'].map((name) => newStack(app, name));
    const provider = new AzurermProvider(platform.stack, 'data', {
      features: [{}],
      alias: 'data',
      ...theirs,
    });
    if (ours) team.azurerm.subscriptionId = ours;
    const warnings = () => (app.synth(), annotationsIn(app, 'warn'));
    const cluster = declareKustoCluster(platform.stack, 'logs', { provider });
    return { platform, team, provider, cluster, warnings };
  }

  test.each([
    [{ subscriptionId: 'one' }, undefined],
    [{}, 'one'],
    [{}, undefined],
  ])('an alias with %j beside a default with %s is warned of', (theirs, ours) => {
    const { team, cluster, warnings } = site(theirs, ours);
    addEndpoint(team.stack, cluster);
    expect(warnings()).toEqual([
      expect.stringMatching(
        /platform\/data, .* team\/links takes the default one.* pass it as provider/,
      ),
    ]);
  });

  test('another subscription fails for an endpoint, which would not find the cluster', () => {
    const { team, cluster, warnings } = site({ subscriptionId: 'one' }, 'two');
    addEndpoint(team.stack, cluster);
    expect(warnings).toThrow(
      'team/links: provider is missing. The default one has another subscription',
    );
  });

  test('so does another subscription with no alias', () => {
    const { platform, team, warnings } = site({}, 'two');
    platform.azurerm.subscriptionId = 'one';
    addEndpoint(team.stack, declareKustoCluster(platform.stack, 'other'));
    expect(warnings).toThrow('would not find platform/other');
  });

  test('it is a warning for pools and Flux, whose ID names the subscription', () => {
    const { platform, team, provider, warnings } = site({ subscriptionId: 'one' }, 'two');
    const cluster = declareAksCluster(platform.stack, 'aks', { provider });
    addPool(team.stack, cluster);
    addFlux(team.stack, cluster);
    expect(warnings()).toHaveLength(2);
  });

  test('the same subscription, as a literal or a variable, is no cause for a word', () => {
    const literal = site({ subscriptionId: 'ONE' }, 'one');
    const variables = site({});
    variables.provider.subscriptionId = variable(variables.platform.stack).stringValue;
    variables.team.azurerm.subscriptionId = variable(variables.team.stack).stringValue;
    for (const { team, cluster, warnings } of [literal, variables]) {
      addEndpoint(team.stack, cluster);
      expect(warnings()).toEqual([]);
    }
  });

  test('the remedy works', () => {
    const { team, cluster, warnings } = site({ subscriptionId: 'one' }, 'two');
    const settings = { features: [{}], alias: 'data', subscriptionId: 'one' };
    const provider = new AzurermProvider(team.stack, 'data', settings);
    const endpoint = addEndpoint(team.stack, cluster, { provider });
    expect(warnings()).toEqual([]);
    expect(synthesize(team.stack).body(endpoint).provider).toBe('azurerm.data');
  });
});

describe('a wait between stacks', () => {
  test.each([
    ['gitops', 'workers'],
    ['workers', 'gitops'],
  ])('is printed under the stack that waits (%s, %s)', (...names) => {
    const { app } = stacksOf(...names);
    addFlux(app.node.findChild('gitops'), aks);
    addPool(app.node.findChild('workers'), aks);
    app.synth();
    const { gitops, workers } = app.manifest.stacks;
    expect([gitops.annotations, workers.annotations]).toMatchObject([
      [{ constructPath: 'gitops', message: expect.stringContaining('gitops waits for workers') }],
      [],
    ]);
  });

  test.each([0, 1])('survives Testing.synth of stack %i, and follows what is added after', (n) => {
    const { app, stacks } = stacksOf('a', 'b');
    SafeOrdering.applyTo(app, { fix: true });
    for (const stack of stacks) addEndpoint(stack, logs);
    Testing.synth(stacks[n]);
    expect(stacks[1].dependencies).toEqual([stacks[0]]);
    BY_HAND.addFlux(stacks[0], aks);
    BY_HAND.addPool(stacks[1], aks);
    Testing.synth(stacks[1 - n]);
    expect(orderOf(app)).toEqual(['a > b']);
    expect(orderOf(app)).toEqual(['a > b']);
  });

  test('stays if the user asks for it too', () => {
    const { app, stacks } = stacksOf('a', 'b');
    for (const stack of stacks) addEndpoint(stack, logs);
    Testing.synth(stacks[0]);
    stacks[1].addDependency(stacks[0]);
    stacks[1].node.tryRemoveChild('links');
    expect(orderOf(app)).toEqual(['b > a']);
  });
});
