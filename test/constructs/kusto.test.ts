import { DataAzurermKustoCluster } from '@cdktf/provider-azurerm/lib/data-azurerm-kusto-cluster';
import { KustoClusterCustomerManagedKey } from '@cdktf/provider-azurerm/lib/kusto-cluster-customer-managed-key';
import { KustoClusterManagedPrivateEndpoint } from '@cdktf/provider-azurerm/lib/kusto-cluster-managed-private-endpoint';
import { KustoScript } from '@cdktf/provider-azurerm/lib/kusto-script';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { TerraformIterator } from 'cdktf';
import { KustoManagedEndpointSet, SafeOrdering } from 'cdktf-safe-order';
import { declareKustoCluster, kustoClusterId, resourceId, storageAccountId } from '../support';
import { addressOf, annotationsIn, newStack, step, synthesize, variable } from '../support/stacks';

const cluster = { name: 'east', resourceGroupName: 'rg' };
const account = (name = 'raw') => ({ id: storageAccountId(name) });

function newSet(props = {}) {
  const { stack } = newStack();
  return { stack, set: new KustoManagedEndpointSet(stack, 'set', { cluster, ...props }) };
}

describe('order', () => {
  test('every writer on a cluster shares one queue, however it names the cluster', () => {
    const { stack } = newStack();
    const resource = declareKustoCluster(stack, 'east');
    const source = new DataAzurermKustoCluster(stack, 'source', cluster);
    const members = [
      ...[resource, source, { name: 'east', resourceGroupName: 'RG' }].map((cluster, n) =>
        new KustoManagedEndpointSet(stack, `set${n}`, { cluster }).addStorageAccount(
          `e${n}`,
          account(),
        ),
      ),
      new KustoScript(stack, 'script', {
        name: 'script',
        databaseId: `${kustoClusterId('east').toUpperCase()}/databases/events`,
      }),
      new KustoClusterCustomerManagedKey(stack, 'key', { clusterId: resource.id }),
    ];
    const output = synthesize(stack);
    expect(output.takeTurns(members)).toBe(true);
    expect(output.anchors).toHaveLength(1);
  });

  test('clusters do not wait for each other, and one without a construct is left alone', () => {
    const { stack, set } = newSet();
    const west = new KustoManagedEndpointSet(stack, 'west', {
      cluster: { ...cluster, name: 'west' },
    });
    const [a, b] = ['a', 'b'].map(
      (name) =>
        new KustoClusterManagedPrivateEndpoint(stack, name, {
          name,
          clusterName: 'north',
          resourceGroupName: 'rg',
          privateLinkResourceId: account().id,
          groupId: 'blob',
        }),
    );
    const pair = [set, west].map((each) => each.addStorageAccount('raw', account()));
    const output = synthesize(stack);
    expect([output.areIndependent(pair[0], pair[1]), output.areIndependent(a, b)]).toEqual([
      true,
      true,
    ]);
  });

  test('the order of the calls changes nothing, and nor does synthesizing again', () => {
    const texts = ['abc', 'cab'].flatMap((keys) => {
      const { stack, set } = newSet({ approve: true, waitUntilIdle: true });
      for (const key of keys) set.addStorageAccount(key, account(key));
      return [synthesize(stack).text, synthesize(stack).text];
    });
    expect(new Set(texts).size).toBe(1);
  });

  test('waiting for the set waits for later additions and their approvals', () => {
    const { stack, set } = newSet({ approve: true });
    const consumer = step(stack, 'consumer', { dependsOn: [set] });
    set.addStorageAccount('late', account());
    expect(synthesize(stack).waits(consumer, set.approvalOf('late'))).toBe(true);
  });

  test('approvals take turns on their target, and hold no endpoint up', () => {
    const { stack, set } = newSet({ approve: true });
    const [, b] = ['a', 'b', 'c'].map((key) =>
      set.addStorageAccount(key, account(key === 'c' ? 'logs' : 'raw')),
    );
    const output = synthesize(stack);
    expect(output.takeTurns([set.approvalOf('a'), set.approvalOf('b')])).toBe(true);
    expect(output.areIndependent(set.approvalOf('b'), set.approvalOf('c'))).toBe(true);
    expect(output.waits(b, set.approvalOf('a'))).toBe(false);
  });
});

describe('endpoints', () => {
  test('a plain set has default names and timeouts, and needs no runner', () => {
    const { stack, set } = newSet({ timeouts: { create: '2h' } });
    const endpoint = set.addEventHubNamespace('events', { id: variable(stack).stringValue });
    const output = synthesize(stack);
    expect(output.body(endpoint)).toMatchObject({
      name: 'events',
      group_id: 'namespace',
      private_link_resource_id: '${var.value}',
      timeouts: { create: '2h', update: '60m', delete: '60m' },
    });
    expect(output.text).not.toMatch(/provisioner|assets/);
  });

  test.each([
    ['brings blob', ['dfs'], ['dfs-blob', 'dfs']],
    ['uses an earlier blob', ['blob', 'dfs'], ['blob', 'dfs']],
    ['uses a later blob', ['dfs', 'blob'], ['dfs', 'blob']],
  ])('dfs %s', (_, groups, keys) => {
    const { stack, set } = newSet({ approve: true });
    for (const groupId of groups) set.addStorageAccount(groupId, account(), { groupId });
    expect(Object.keys(set.endpoints)).toEqual(keys);
    const output = synthesize(stack);
    expect(set.resources.map(addressOf).sort()).toEqual(
      output.addresses.filter((address) => !/\.(safe_order|\w+_guard)_/.test(address)).sort(),
    );
  });

  test("they use the provider of the cluster's resource", () => {
    const { stack } = newStack();
    const provider = new AzurermProvider(stack, 'hub', { alias: 'hub', features: [{}] });
    const cluster = declareKustoCluster(stack, 'east', { provider });
    const endpoint = new KustoManagedEndpointSet(stack, 'set', { cluster }).addStorageAccount(
      'a',
      account(),
    );
    expect(synthesize(stack).body(endpoint).provider).toBe('azurerm.hub');
  });

  test('a moved endpoint keeps its message, since its connection has no marker', () => {
    const { stack, set } = newSet({ approve: true, requestMessage: 'Please' });
    const movedFrom = 'azurerm_kusto_cluster_managed_private_endpoint.old["raw"]';
    const endpoint = set.addStorageAccount('raw', account(), { movedFrom });
    const { body, json } = synthesize(stack);
    expect(body(endpoint).request_message).toBe('Please');
    expect(json.moved).toEqual([{ from: movedFrom, to: addressOf(endpoint) }]);
  });

  test('a fallback warns of credentials that stand only in the provider block', () => {
    const { stack, azurerm } = newStack();
    azurerm.clientSecretFilePath = '/run/secrets/client';
    new KustoManagedEndpointSet(stack, 'set', { cluster, waitUntilIdle: true });
    synthesize(stack);
    expect(annotationsIn(stack, 'warn')).toEqual([
      expect.stringContaining('export ARM_CLIENT_SECRET_FILE_PATH'),
    ]);
  });
});

describe('bad input', () => {
  test.each([
    [{ cluster: undefined }, 'test/set: cluster is missing.'],
    [{ cluster: { ...cluster, name: 'East_1' } }, 'cluster.name is "East_1". Use 4 to 22'],
    [{ timeouts: { create: 'soon' } }, 'timeouts.create is "soon". Use a duration'],
    [{ timeouts: { create: '0m' } }, 'timeouts.create is "0m"'],
    [{ timeouts: { destroy: '1h' } }, 'timeouts.destroy is "1h". Only these can be set'],
  ])('props %j', (props, message) => {
    expect(() => newSet(props)).toThrow(message);
  });

  test.each([
    ['raw', account(), {}, 'key is "raw". The set already has that key'],
    ['other', account(), { name: 'RAW' }, 'name is "RAW". "raw" already has it'],
    ['a/b', account(), {}, 'key is "a/b"'],
    ['other', { id: 'raw' }, {}, 'account.id is "raw". Use a resource\'s id'],
    ['other', { id: resourceId('Microsoft.KeyVault/vaults', 'v') }, {}, 'storageAccounts/NAME'],
    ['other', account(), { movedFrom: 'azurerm_subnet.a' }, 'movedFrom is "azurerm_subnet.a"'],
    ['other', account(), { importId: kustoClusterId('east') }, 'managedPrivateEndpoints/NAME'],
  ])(
    'an endpoint %s %j %j is refused and leaves nothing behind',
    (key, target, options, message) => {
      const { stack, set } = newSet();
      set.addStorageAccount('raw', account());
      const before = synthesize(stack).text;
      expect(() => set.addStorageAccount(key, target, options)).toThrow(message);
      expect(synthesize(stack).text).toBe(before);
    },
  );

  test('a token as a key', () => {
    const { stack, set } = newSet();
    expect(() => set.addStorageAccount(variable(stack).stringValue, account())).toThrow(
      'key is a token. It is part of a Terraform address',
    );
  });

  test('an approval that was not asked for', () => {
    expect(() => newSet().set.approvalOf('raw')).toThrow('added with `approve: true`');
  });

  test('one name in two sets fails the synthesis', () => {
    const { stack, set } = newSet();
    set.addStorageAccount('raw', account());
    new KustoManagedEndpointSet(stack, 'other', { cluster }).addStorageAccount('RAW', account());
    expect(() => synthesize(stack)).toThrow(/taken twice.*test\/other\/RAW and test\/set\/raw/);
  });

  test('a cycle fails the synthesis with its path', () => {
    const { stack, set } = newSet();
    const endpoint = set.addStorageAccount('raw', account());
    endpoint.dependsOn = [addressOf(step(stack, 'after', { dependsOn: [endpoint] }))];
    expect(() => synthesize(stack)).toThrow(/cycle: .*terraform_data\.after/);
  });
});

describe('a number token inside a string', () => {
  test('passes the checks on names and timeouts', () => {
    const { stack } = newStack();
    const number = variable(stack).numberValue;
    const set = new KustoManagedEndpointSet(stack, 'set', {
      cluster: { ...cluster, name: `east${number}` },
      timeouts: { create: `${number}m` },
    });
    const endpoint = set.addStorageAccount('raw', account());
    expect(synthesize(stack).body(endpoint)).toMatchObject({
      cluster_name: 'east${var.value}',
      timeouts: { create: '${var.value}m' },
    });
  });

  test('names one cluster, however often it is read', () => {
    const { stack } = newStack();
    const index = variable(stack);
    const members = ['a', 'b'].map((key) =>
      new KustoManagedEndpointSet(stack, key, {
        cluster: { ...cluster, name: `east${index.numberValue}` },
      }).addStorageAccount(key, account()),
    );
    expect(synthesize(stack).takeTurns(members)).toBe(true);
  });
});

describe('an iterator', () => {
  function looped(isPassed: boolean, gate: boolean) {
    const { app, stack } = newStack();
    SafeOrdering.applyTo(app, { gate });
    const forEach = TerraformIterator.fromList(variable(stack).listValue);
    const set = new KustoManagedEndpointSet(stack, 'set', { cluster });
    const endpoint = set.addStorageAccount(
      'to',
      { id: forEach.value },
      isPassed ? { forEach } : {},
    );
    return { stack, body: synthesize(stack).body(endpoint) };
  }

  test('becomes for_each where the gate applies the stack, with no warning', () => {
    const { stack, body } = looped(true, true);
    expect(body).toMatchObject({
      for_each: '${toset(var.value)}',
      name: 'to-${basename(each.key)}',
    });
    expect(annotationsIn(stack, 'warn')).toEqual([]);
  });

  test('is refused elsewhere', () => {
    expect(() => looped(true, false)).toThrow('test/set/to: forEach needs the gate.');
  });

  test.each([true, false])('is refused without forEach (gate: %s)', (gate) => {
    expect(() => looped(false, gate)).toThrow('It comes from an iterator: pass that as forEach.');
  });
});

test.each([
  ['its attributes', ({ name, resourceGroupName }) => ({ name, resourceGroupName }), true],
  [
    'the same text',
    (own) => ({ name: 'east', resourceGroupName: own.resourceGroupNameInput }),
    true,
  ],
  ['another group', () => ({ name: 'east', resourceGroupName: 'other' }), false],
])('an endpoint names a cluster of the stack by %s', (_, refer, isReplaced) => {
  const { stack } = newStack();
  const set = new KustoManagedEndpointSet(stack, 'set', {
    cluster: refer(declareKustoCluster(stack, 'east')),
  });
  const endpoint = set.addStorageAccount('raw', account());
  expect(synthesize(stack).body(endpoint).lifecycle.replace_triggered_by).toEqual(
    isReplaced ? ['azurerm_kusto_cluster.east.id'] : undefined,
  );
});
