import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { KustoClusterManagedPrivateEndpoint } from '@cdktf/provider-azurerm/lib/kusto-cluster-managed-private-endpoint';
import { Aspects } from 'cdktf';
import {
  FluxExtension,
  KustoManagedEndpointSet,
  SafeOrdering,
  ZonalNodePoolSet,
} from 'cdktf-safe-order';
import {
  addressesOf,
  assertAddressesKept,
  assertIndependent,
  assertNoFindings,
  assertTakeTurns,
  assertWaitsFor,
} from 'cdktf-safe-order/testing';
import { Construct } from 'constructs';
import { aksClusterId, PLATFORM, storageAccountId } from '../support';
import { newStack, step } from '../support/stacks';

const cluster = { id: aksClusterId('aks') };
const kusto = { name: 'east', resourceGroupName: 'rg' };
const addPools = (scope) =>
  new ZonalNodePoolSet(scope, 'apps', { cluster, name: 'apps', zones: ['1', '2'] });

function addSet(scope, id = 'links', props = {}, keys = ['raw', 'logs']) {
  const set = new KustoManagedEndpointSet(scope, id, { cluster: kusto, ...props });
  for (const key of keys) set.addStorageAccount(key, { id: storageAccountId(key) });
  return set;
}

const byHand = (scope, name) =>
  new KustoClusterManagedPrivateEndpoint(scope, name, {
    name,
    clusterName: kusto.name,
    resourceGroupName: kusto.resourceGroupName,
    privateLinkResourceId: storageAccountId(name),
    groupId: 'blob',
  });

describe('order', () => {
  const { stack } = newStack();
  const flux = new FluxExtension(stack, 'flux', { cluster, forceDeleteAfter: '1m' });
  flux.addConfiguration('platform', PLATFORM);
  const [pools, links] = [addPools(stack), addSet(stack)];

  test('what holds passes', () => {
    assertWaitsFor(flux, pools);
    assertTakeTurns(pools, flux);
    expect(() => assertIndependent(links, pools)).not.toThrow();
  });

  test.each([
    [() => assertWaitsFor(pools, flux), 'test/apps/zone-1 comes before test/flux/extension.'],
    [
      () => assertWaitsFor(links, pools),
      'test/links/raw and test/apps/zone-1 can run at the same time.',
    ],
    [() => assertTakeTurns(links, pools), 'test/links, test/apps do not take turns:'],
    [() => assertIndependent(pools, flux), 'test/flux/extension waits for test/apps/zone-2.'],
    [
      () => assertWaitsFor(flux, new Construct(stack, 'empty')),
      'test/empty holds no managed resource',
    ],
    [() => assertIndependent(flux, flux.extension), 'overlap'],
    [() => assertTakeTurns(step(stack, 'loop', { count: 2 })), 'The instances of test/loop'],
  ])('a failure speaks of construct paths: %#', (assertion, message) => {
    expect(assertion).toThrow(message);
  });

  test('across stacks, the stacks must wait', () => {
    const { app, stack: gitops } = newStack(undefined, 'gitops');
    const [workers, data] = ['workers', 'data'].map((name) => newStack(app, name).stack);
    const flux = new FluxExtension(gitops, 'flux', { cluster });
    assertWaitsFor(flux, addPools(workers));
    assertWaitsFor(gitops, workers);
    expect(() => assertWaitsFor(flux, addSet(data))).toThrow(
      'gitops/flux does not wait for data/links',
    );
  });
});

describe('findings', () => {
  function hazardous(props?) {
    const { app, stack } = newStack();
    for (const name of ['a', 'b']) byHand(stack, name);
    if (props) Aspects.of(stack).add(new SafeOrdering(props));
    return { app, stack };
  }

  test('without a SafeOrdering, the built-in rules judge', () => {
    expect(() => assertNoFindings(hazardous().stack)).toThrow(
      /\[kusto-cluster-writes\].* At test\/a and test\/b/,
    );
    expect(() => assertNoFindings(addSet(newStack().stack).node.root)).not.toThrow();
  });

  test.each([
    { fix: true },
    { gate: true },
    { suppress: [{ rule: 'kusto-cluster-writes', reason: 'One by one.' }] },
  ])("the stack's own decides: %j", (props) => {
    const { app } = hazardous(props);
    newStack(app, 'unreviewed');
    expect(() => assertNoFindings(app)).not.toThrow();
  });

  test('a hazard between stacks counts', () => {
    const { app, stack } = newStack();
    byHand(stack, 'a');
    byHand(newStack(app, 'other').stack, 'b');
    expect(() => assertNoFindings(stack)).toThrow('can be deployed at the same time');
  });
});

describe('addresses', () => {
  const folder = mkdtempSync(join(tmpdir(), 'safe-order-snapshot-'));
  const declared = (...args) => addSet(newStack().stack, ...args).node.root;
  const snapshot = addressesOf(declared());
  const inCi = (CI: string) => jest.replaceProperty(process, 'env', { ...process.env, CI });
  afterEach(() => jest.restoreAllMocks());
  afterAll(() => rmSync(folder, { recursive: true }));

  test('a new ID fails, unless it is moved; an addition passes', () => {
    expect(Object.keys(snapshot.test)).toEqual(['test/links/logs', 'test/links/raw']);
    expect(() => assertAddressesKept(declared('new'), snapshot)).toThrow(
      'test/links/raw (azurerm_',
    );
    assertAddressesKept(
      declared('new', { renamedFrom: 'links' }, ['raw', 'logs', 'more']),
      snapshot,
    );
  });

  test('a file is written and extended, but never in CI', () => {
    const file = join(folder, 'new', 'addresses.json');
    inCi('true');
    expect(() => assertAddressesKept(declared(), file)).toThrow('is missing');
    inCi('');
    assertAddressesKept(declared('links', {}, ['raw']), file);
    assertAddressesKept(declared(), file);
    expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual(snapshot);
    expect(() => assertAddressesKept(declared('links', {}, ['raw']), file)).toThrow(
      'test/links/logs',
    );
  });

  test('a file that is something else is left alone', () => {
    const file = join(folder, 'package.json');
    writeFileSync(file, '{ "name": "app" }');
    expect(() => assertAddressesKept(declared(), file)).toThrow('is no snapshot of addresses');
  });
});
