import { KustoClusterManagedPrivateEndpoint } from '@cdktf/provider-azurerm/lib/kusto-cluster-managed-private-endpoint';
import { KustoDatabase } from '@cdktf/provider-azurerm/lib/kusto-database';
import { KustoScript } from '@cdktf/provider-azurerm/lib/kusto-script';
import { KustoManagedEndpointSet } from 'cdktf-safe-order';
import {
  eventHubsId,
  seedConnection,
  servePrivateLinks,
  stateOfConnection,
} from '../support/arm/services/private-links';
import {
  declareKustoCluster,
  describeE2e,
  KUSTO_DATABASE,
  KUSTO_ENDPOINT,
  KUSTO_SCRIPT,
  LOCATION,
  peakConcurrency,
  RESOURCE_GROUP,
  seedKustoCluster,
  storageAccountId,
  testbed,
} from '../support/e2e';

const ACCOUNTS = ['raw', 'logs', 'exports'];
const MESSAGE = 'Needs "blob" for ${team} %{ now }';

describeE2e('Kusto endpoints', () => {
  test('control: written by hand, all but one on each cluster fail', async () => {
    const { arm, workspace } = await testbed({ duration: 4_000 });
    workspace.synth((stack) => {
      for (const cluster of ['east', 'west'].map((name) => seedKustoCluster(arm, name))) {
        for (const name of ACCOUNTS) {
          new KustoClusterManagedPrivateEndpoint(stack, `${cluster.name}-${name}`, {
            name,
            clusterName: cluster.name,
            resourceGroupName: RESOURCE_GROUP,
            privateLinkResourceId: storageAccountId(name),
            groupId: 'blob',
          });
        }
      }
    });
    expect((await workspace.tryApply()).flat).toContain('ServiceIsInMaintenance');
    expect(arm.operations({ outcome: 'succeeded' })).toHaveLength(2);
    expect(arm.operations({ outcome: 'conflict' })).toHaveLength(4);
  });

  test('take turns with each other and with a script, while clusters run side by side', async () => {
    const { arm, workspace } = await testbed({ duration: 1_000 });
    workspace.synth((stack) => {
      const clusters = [declareKustoCluster(stack, 'east'), seedKustoCluster(arm, 'west')];
      for (const [index, cluster] of clusters.entries()) {
        const set = new KustoManagedEndpointSet(stack, `set${index}`, {
          cluster,
          requestMessage: MESSAGE,
        });
        for (const name of ACCOUNTS) set.addStorageAccount(name, { id: storageAccountId(name) });
      }
      const database = new KustoDatabase(stack, 'database', {
        name: 'events',
        clusterName: 'west',
        resourceGroupName: RESOURCE_GROUP,
        location: LOCATION,
      });
      new KustoScript(stack, 'tables', {
        name: 'tables',
        databaseId: database.id,
        scriptContent: '.create table Events (At: datetime)',
        forceAnUpdateWhenValueChanged: '1',
      });
    });

    await workspace.apply();
    const endpoints = arm.operations({ type: KUSTO_ENDPOINT });
    expect(endpoints.map(({ body }) => body.properties?.requestMessage)).toEqual(
      Array(6).fill(MESSAGE),
    );
    expect(peakConcurrency(endpoints)).toBe(2);
    expect(arm.history({ type: KUSTO_SCRIPT })).toEqual(['create tables']);
    expect((await workspace.plan()).changes).toEqual([]);

    await workspace.destroy();
    expect(arm.overlaps(({ type }) => type !== KUSTO_DATABASE)).toEqual([]);
    expect(arm.store.all().map(({ name }) => name)).toEqual(['west']);
  });

  test('approve accepts its own connections and no other, before what waits for them', async () => {
    const { arm, workspace } = await testbed({ duration: 100 });
    const connections = servePrivateLinks(arm);
    const account = { id: storageAccountId('raw') };
    const stranger = seedConnection(arm, account.id, MESSAGE);
    const statuses = () =>
      Object.fromEntries(
        [...connections, ['stranger', stranger]].map(([name, id]) => [
          name,
          stateOfConnection(arm, id).status,
        ]),
      );
    const synth = (region?: string) =>
      workspace.synth((stack) => {
        const cluster = seedKustoCluster(arm, 'east');
        const set = new KustoManagedEndpointSet(stack, 'set', {
          cluster,
          approve: true,
          requestMessage: MESSAGE,
        });
        set.addStorageAccount('lake', account, { groupId: 'dfs' });
        set.addEventHubNamespace('events', { id: eventHubsId('events') }, { region });
        set.addStorageAccount('control', { id: storageAccountId('logs') }, { approve: false });
        new KustoDatabase(stack, 'consumer', {
          name: 'consumer',
          clusterName: cluster.name,
          resourceGroupName: RESOURCE_GROUP,
          location: LOCATION,
          dependsOn: [set.approvalOf('events')],
        });
      });
    const expected = {
      lake: 'Approved',
      'lake-blob': 'Approved',
      events: 'Approved',
      control: 'Pending',
      stranger: 'Pending',
    };

    synth();
    await workspace.apply();
    expect(statuses()).toEqual(expected);
    const first = connections.get('events');
    const [approval] = arm.operations({ resourceId: first });
    expect(arm.operations({ name: 'consumer' })[0].start).toBeGreaterThan(approval.end);
    expect(stateOfConnection(arm, String(first)).description).toContain(`] ${MESSAGE}`);

    // A replaced endpoint requests a new connection, and nothing else is touched.
    arm.clearHistory();
    synth(LOCATION);
    await workspace.apply();
    expect(connections.get('events')).not.toBe(first);
    expect(statuses()).toEqual(expected);
    expect(arm.history({ type: KUSTO_ENDPOINT })).toEqual(['delete events', 'create events']);
  });
});
