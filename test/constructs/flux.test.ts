import { KubernetesClusterExtension } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-extension';
import { KubernetesFluxConfiguration } from '@cdktf/provider-azurerm/lib/kubernetes-flux-configuration';
import { FluxExtension, ZonalNodePoolSet } from 'cdktf-safe-order';
import { aksClusterId, declareAksCluster, PLATFORM } from '../support';
import { annotationsIn, newApp, newStack, synthesize, variable } from '../support/stacks';

const cluster = { id: aksClusterId('aks') };
const pools = { cluster, name: 'apps', zones: ['1', '2'] };

function newFlux(props = {}) {
  const { stack } = newStack();
  return { stack, flux: new FluxExtension(stack, 'flux', { cluster, ...props }) };
}

test('the extension and its configurations outlast the default of 30 minutes', () => {
  const { stack, flux } = newFlux();
  const configuration = flux.addConfiguration('platform', {
    ...PLATFORM,
    timeouts: { create: '2h' },
  });
  const { body } = synthesize(stack);
  expect(body(flux.extension).timeouts).toEqual({ create: '90m', update: '90m', delete: '90m' });
  expect(body(configuration).timeouts).toEqual({ create: '2h', update: '90m', delete: '90m' });
});

test('it follows pools that are declared later, even after a first synthesis', () => {
  const { stack, flux } = newFlux();
  synthesize(stack);
  const set = new ZonalNodePoolSet(stack, 'apps', pools);
  const output = synthesize(stack);
  expect(set.pools.map((pool) => output.waits(flux.extension, pool))).toEqual([true, true]);
});

test('pools in another stack order the stacks', () => {
  const app = newApp();
  const [addons, nodes] = ['addons', 'nodes'].map((name) => newStack(app, name).stack);
  new FluxExtension(addons, 'flux', { cluster });
  new ZonalNodePoolSet(nodes, 'apps', pools);
  app.synth();
  expect(app.manifest.stacks.addons.dependencies).toEqual(['nodes']);
  expect(app.manifest.stacks.nodes.dependencies).toEqual([]);
});

test('the guard of a forced delete goes after every configuration, and alone', () => {
  const { stack, flux } = newFlux({ forceDeleteAfter: '20m' });
  const [extension, guard] = flux.resources;
  const clusterId = cluster.id;
  const configurations = [
    flux.addConfiguration('platform', PLATFORM),
    new KubernetesFluxConfiguration(stack, 'hand', { ...PLATFORM, name: 'hand', clusterId }),
  ];
  const other = new KubernetesClusterExtension(stack, 'other', {
    name: 'other',
    clusterId,
    extensionType: 'microsoft.dapr',
  });
  const output = synthesize(stack);
  expect(configurations.map((each) => output.waits(each, guard))).toEqual([true, true]);
  expect(output.takeTurns([extension, guard, other])).toBe(true);
});

test('uninstall leaves no instance and no warning', () => {
  const { stack, flux } = newFlux({
    forceDeleteAfter: '20m',
    waitUntilIdle: true,
    uninstall: true,
  });
  flux.addConfiguration('platform', PLATFORM);
  const { body } = synthesize(stack);
  expect(flux.resources.map((resource) => body(resource).count)).toEqual([0, 0, 0]);
  expect(annotationsIn(stack, 'warn')).toEqual([]);
});

test('the value of a protected setting has no part in any trigger', () => {
  const [first, second] = ['hunter2', 'other'].map((password) => {
    const { stack } = newFlux({
      waitUntilIdle: true,
      configurationProtectedSettings: { password },
    });
    return synthesize(stack).json.resource.null_resource;
  });
  expect(first).toEqual(second);
});

describe('bad input', () => {
  test.each([
    [{ name: '-flux' }, 'test/flux: name is "-flux"'],
    [{ version: '1.16.0', releaseTrain: 'Stable' }, 'A pinned version follows no train'],
    [{ configurationSettings: { a: '' } }, 'configurationSettings["a"] is ""'],
    [{ forceDeleteAfter: '20 minutes' }, 'forceDeleteAfter is "20 minutes"'],
  ])('props %j', (props, message) => {
    expect(() => newFlux(props)).toThrow(message);
  });

  test.each([
    [{ name: 'Platform' }, 'name is "Platform"'],
    [{ gitRepository: undefined }, 'Set exactly one of gitRepository, bucket, blobStorage'],
    [{ kustomizations: [] }, 'Add at least one'],
    [{ kustomizations: [{ name: 'a' }, { name: 'a' }] }, 'kustomizations[1].name is "a"'],
  ])('a configuration with %j', (props, message) => {
    expect(() => newFlux().flux.addConfiguration('platform', { ...PLATFORM, ...props })).toThrow(
      message,
    );
  });

  test('a token for forceDeleteAfter', () => {
    const { stack } = newStack();
    const forceDeleteAfter = variable(stack).stringValue;
    expect(() => new FluxExtension(stack, 'flux', { cluster, forceDeleteAfter })).toThrow(
      'only a literal duration',
    );
  });

  test('a cluster with a service principal, whose secret is not shown', () => {
    const { stack } = newStack();
    const servicePrincipal = { clientId: 'id', clientSecret: 'hunter2' };
    const cluster = declareAksCluster(stack, 'aks', { identity: undefined, servicePrincipal });
    expect(() => new FluxExtension(stack, 'flux', { cluster })).toThrow(
      'test/flux: cluster is test/aks. Extensions do not work with a service principal',
    );
  });

  test('two on one cluster fail the synthesis', () => {
    const { stack } = newFlux();
    new FluxExtension(stack, 'second', {
      cluster: { id: cluster.id.toUpperCase() },
      name: 'second',
    });
    expect(() => synthesize(stack)).toThrow('only one Flux extension');
  });
});

test('a pool that the user has wait for Flux keeps that order', () => {
  const { stack, flux } = newFlux();
  const set = new ZonalNodePoolSet(stack, 'apps', { ...pools, dependsOn: [flux] });
  const { waits } = synthesize(stack);
  expect(set.resources.map((pool) => waits(pool, flux.resources[0]))).not.toContain(false);
  expect(annotationsIn(stack, 'warn')).toEqual([]);
});

test("fromExisting adds configurations in a tenant's stack, which follows the extension's", () => {
  const { app, stack: tenant } = newStack(undefined, 'a-tenant');
  const { stack: platform } = newStack(app, 'platform');
  const cluster = { id: aksClusterId('shared') };
  const { extension } = new FluxExtension(platform, 'flux', { cluster, version: '1.17.0' });
  const existing = FluxExtension.fromExisting(tenant, 'flux', { cluster });
  const configuration = existing.addConfiguration('shop', PLATFORM);

  expect(existing.resources).toEqual([configuration]);
  expect(synthesize(tenant).body(configuration)).toMatchObject({
    name: 'shop',
    timeouts: { delete: '90m' },
  });
  expect(tenant.dependencies).toEqual([platform]);
  expect(synthesize(platform).body(extension).lifecycle.ignore_changes).toContain('version');
});
