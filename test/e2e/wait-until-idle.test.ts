import { FluxExtension, KustoManagedEndpointSet, ZonalNodePoolSet } from 'cdktf-safe-order';
import {
  changesIn,
  describeE2e,
  QUICK_RETRIES,
  rootOf,
  sameId,
  seedAksCluster,
  seedKustoCluster,
  storageAccountId,
  testbed,
} from '../support/e2e';

/** One cluster for each construct, and somebody else who writes to all three. */
async function site() {
  const { arm, workspace } = await testbed({ duration: 100, env: QUICK_RETRIES });
  const kusto = seedKustoCluster(arm, 'logs');
  const [first, second] = ['first', 'second'].map((name) => seedAksCluster(arm, name));
  const synth = (waitUntilIdle: boolean, note: string) =>
    workspace.synth((stack) => {
      new KustoManagedEndpointSet(stack, 'endpoints', {
        cluster: kusto,
        waitUntilIdle,
        requestMessage: note,
      }).addStorageAccount('raw', { id: storageAccountId('raw') });
      new ZonalNodePoolSet(stack, 'apps', {
        cluster: first,
        waitUntilIdle,
        name: 'apps',
        zones: ['1'],
        vmSize: 'Standard_D4s_v5',
        nodeLabels: { note },
      });
      const configurationSettings = { note };
      new FluxExtension(stack, 'flux', { cluster: second, waitUntilIdle, configurationSettings });
    });

  /** Each write lasts until the runner has looked at its cluster a few times. */
  const occupy = () => {
    for (const { id } of [kusto, first, second]) {
      const operation = arm.startOutsideOperation(id);
      let looks = 0;
      arm.intercept(({ path, fromProvider }) => {
        if (!fromProvider && sameId(rootOf(path), id) && ++looks === 3) arm.finish(operation);
        return undefined;
      });
    }
  };
  return { arm, workspace, synth, occupy };
}

describeE2e('waitUntilIdle', () => {
  test("control: without it, somebody else's write fails all three constructs", async () => {
    const { arm, workspace, synth, occupy } = await site();
    synth(false, 'one');
    occupy();
    expect((await workspace.tryApply()).code).toBe(1);
    expect(arm.operations({ outcome: 'conflict' })).toHaveLength(3);
  });

  test('delays creates and later updates, and runs only when something changes', async () => {
    const { arm, workspace, synth, occupy } = await site();
    for (const [note, kind] of [
      ['one', 'create'],
      ['two', 'update'],
    ] as const) {
      synth(true, note);
      occupy();
      const { flat } = await workspace.apply();
      expect(flat).toMatch(/Waiting for cluster logs to be idle \(attempt 1, \S+ left\)/);
      expect(arm.operations({ kind, outcome: 'succeeded' })).toHaveLength(3);
    }
    expect(arm.overlaps()).toEqual([]);
    synth(true, 'two');
    expect((await workspace.plan()).changes).toEqual([]);
  });

  test('does not run for what the user ignores, whole or in part', async () => {
    const { arm, workspace } = await testbed({ duration: 20, env: QUICK_RETRIES });
    const cluster = seedAksCluster(arm, 'aks');
    const synth = (n: number, ignores: boolean, team = 'a') =>
      workspace.synth((stack) => {
        const common = (...ignoreChanges: string[]) => ({
          cluster,
          waitUntilIdle: true,
          lifecycle: ignores ? { ignoreChanges } : undefined,
        });
        new ZonalNodePoolSet(stack, 'apps', {
          ...common('name', 'node_labels["a.io/n"]', 'tags["n"]', 'upgrade_settings[0].max_surge'),
          name: `apps${n}`,
          zones: ['1'],
          vmSize: 'Standard_D4s_v5',
          nodeLabels: { 'a.io/n': `${n}`, team },
          upgradeSettings: { maxSurge: `${n}` },
          tags: n > 1 ? { n: `${n}` } : undefined,
          nodeCount: 1,
        });
        new FluxExtension(stack, 'flux', {
          ...common('configuration_settings["a.n"]'),
          configurationSettings: { 'a.n': `${n}`, team },
        });
      });
    const planned = async () =>
      changesIn(await workspace.plan()).filter((change) => / (azurerm_|\S+_idle)/.test(change));
    synth(1, true);
    await workspace.apply();
    synth(2, true);
    expect(await planned()).toEqual([]);

    // The controls: two waits and two members.
    synth(1, true, 'b');
    expect(await planned()).toHaveLength(4);
    synth(2, false);
    expect(await planned()).toHaveLength(4);
  });
});
