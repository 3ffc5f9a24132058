// What the page on node pools promises, and a sample of the edits that `npm run soak` makes.
import { writeFileSync } from 'node:fs';
import { KubernetesClusterNodePool } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool';
import { ProviderLanes, ZonalNodePoolSet } from 'cdktf-safe-order';
import { flux } from '../soak/law/flux';
import { pools } from '../soak/law/pools';
import { runWalks } from '../soak/law/run';
import { randomWalks, SUBJECTS } from '../soak/law/walks';
import {
  changesIn,
  declareAksCluster,
  describeE2e,
  errorReply,
  inSyntax,
  QUICK_RETRIES,
  seedAksCluster,
  testbed,
} from '../support/e2e';

/** A start, an edit, and the words with which it stops, if it does. */
const EDITS = [
  ['found cluster', 'swap'],
  ['found cluster', 'name, labels and taints'],
  ['imported', 'nothing'],
  ['imported', 'gpuInstance', "Change the set's name"],
  ['found cluster', 'layout'],
  ['found cluster', 'zones'],
  ['found cluster', 'priority', "Change the set's name"],
  ['found cluster', 'new ID', 'give renamedFrom'],
  ['own cluster', 'swap', 'Apply with both the old pools and the new'],
  ['own cluster', 'priority', 'Set createBeforeDestroy: true'],
  ['own cluster', 'createBeforeDestroy'],
  ['create first', 'vmSize'],
  ['create first', 'replace the cluster'],
  ['create first', 'dependsOn, and both replaced', 'First apply the change of dependsOn'],
  ['create first', 'dependsOn within a set, and replaced', 'First apply the change of dependsOn'],
];
const walksOf = (edits: string[][]) =>
  edits.map(([start, edit]) => ({ subject: pools, start, edits: [edit] }));
const shared = { zones: ['1'], vmSize: 'Standard_D4s_v5', autoScaling: { min: 0, max: 50 } };

describeE2e('later edits', () => {
  test('lose nothing, or stop and say what to do', async () => {
    const others = SUBJECTS.filter((subject) => subject !== pools && !subject.isMaas);
    const outcomes = await runWalks([
      ...walksOf(EDITS),
      { subject: flux, start: 'unnamed', edits: ['new key'] },
      ...others.flatMap((subject) => randomWalks(subject, 1, 1, 1)),
    ]);
    expect(outcomes.filter(({ faults }) => faults.length > 0)).toEqual([]);
    expect(outcomes.slice(0, EDITS.length).map(({ stop }) => stop)).toEqual(
      EDITS.map(([, , words]) => words && expect.stringContaining(words)),
    );
  });

  test('control: without the guards, pools lose their nodes', async () => {
    const outcomes = await runWalks(
      walksOf([
        ['own cluster', 'swap'],
        ['create first', 'vmSize'],
      ]),
      {
        rewrite({ resource }) {
          for (const named of Object.values<object>(resource))
            for (const body of Object.values(named)) {
              delete body.provisioner;
              delete body.lifecycle?.postcondition;
            }
        },
      },
    );
    expect(outcomes.map(({ faults }) => faults)).toEqual([
      [expect.stringContaining('nodes fell to 0'), '14 nodes came back as 2'],
      [expect.stringContaining('16 nodes came back as 2')],
    ]);
  });

  test('a new name that fails keeps the old pool, and a first apply needs no runner', async () => {
    const { arm, workspace } = await testbed({ duration: 50, env: QUICK_RETRIES });
    const cluster = seedAksCluster(arm, 'aks');
    const live = () =>
      arm.store.list(`${cluster.id}/agentPools`).filter(({ name }) => name !== 'system');
    const synth = (name: string) =>
      inSyntax('hcl', () =>
        workspace.synth(
          (stack) => new ZonalNodePoolSet(stack, 'apps', { ...shared, cluster, name }),
        ),
      );
    synth('apps');
    expect((await workspace.apply()).flat).not.toContain('main.mjs');
    live()[0].properties.count = 40;

    synth('web');
    const refuseCreate = arm.intercept(({ method }) =>
      method === 'PUT' ? errorReply(400, 'SkuNotAvailable', 'Not in this zone.') : undefined,
    );
    await workspace.tryApply();
    refuseCreate();
    const args = (await workspace.tryApply()).flat.match(/(?<=plan with )-replace=[\w.-]+\w/g);
    expect(args).toEqual([expect.stringContaining('node_pool.apps_zone-1')]);

    const refuse = arm.intercept(({ method, body }) =>
      method === 'PUT' && body.properties?.count === 40
        ? errorReply(400, 'QuotaExceeded', 'No more cores.')
        : undefined,
    );
    expect((await workspace.tryApply({ args })).flat).toContain('QuotaExceeded');
    expect(arm.history({ kind: 'delete' })).toEqual([]);
    refuse();
    await workspace.apply();
    expect(live()).toMatchObject([
      { name: 'web1', properties: { count: 40, enableAutoScaling: true, minCount: 0 } },
    ]);
  });

  test('a pool on a lane that is replaced in the apply of an upgrade keeps its size', async () => {
    const { arm, workspace } = await testbed({ duration: 20, env: QUICK_RETRIES });
    const cluster = seedAksCluster(arm, 'aks');
    const live = () =>
      arm.store.list(`${cluster.id}/agentPools`).filter(({ name }) => name !== 'system');
    const synth = (vmSize: string) =>
      inSyntax('hcl', () =>
        workspace.synth((stack, provider) => {
          const lanes = new ProviderLanes(stack, 'lanes', { provider, count: 1 });
          const props = { ...shared, cluster, name: 'apps', vmSize, lanes };
          new ZonalNodePoolSet(stack, 'apps', { ...props, createBeforeDestroy: true });
        }),
      );
    synth('Standard_D4s_v5');
    expect((await workspace.apply()).flat).not.toContain('main.mjs');
    live()[0].properties.count = 40;

    // A release left nothing but the pool.
    const state = workspace.state();
    state.resources = state.resources.filter(({ type }) => type.startsWith('azurerm_'));
    writeFileSync(workspace.stateFile, JSON.stringify(state));
    synth('Standard_E4s_v5');
    await workspace.apply();
    expect(live()).toMatchObject([{ properties: { vmSize: 'Standard_E4s_v5', count: 40 } }]);
  });

  test('-target cannot replace a pool that would be deleted first', async () => {
    const { workspace } = await testbed({ duration: 20 });
    const synth = (props: object) =>
      inSyntax('hcl', () =>
        workspace.synth((stack) => {
          const cluster = declareAksCluster(stack, 'aks');
          const all = { ...shared, cluster, name: 'apps', ...props };
          const [pool] = new ZonalNodePoolSet(stack, 'apps', all).pools;
          return [`-target=${pool.terraformResourceType}.${pool.friendlyUniqueId}`];
        }),
      );
    const args = synth({ upgradeSettings: { drainTimeoutInMinutes: 20 } });
    await workspace.apply();

    synth({ gpuInstance: 'MIG1g' });
    expect((await workspace.tryApply({ args })).flat).toContain(
      'the change of gpu_instance, upgrade_settings[0].drain_timeout_in_minutes would delete a pool',
    );
    synth({ priority: 'Spot', allowDowntime: true });
    expect((await workspace.plan({ args })).changes).toMatchObject([{ action: 'replace' }]);
    await workspace.apply();
    synth({ priority: 'Spot' });
    await workspace.apply();

    synth({});
    expect((await workspace.tryApply({ args })).flat).toContain(
      'the change of priority would delete a pool',
    );

    // A zone that was Spot when it left may come back as a regular one.
    synth({ zones: ['1', '2'], zoneOverrides: { 1: { priority: 'Spot' } } });
    await workspace.apply();
    synth({ zones: ['2'] });
    await workspace.apply();
    synth({ zones: ['1', '2'] });
    expect(changesIn(await workspace.plan())).toContain(
      'create azurerm_kubernetes_cluster_node_pool.apps_zone-1',
    );
  });

  test('adoption can be removed, and blue gives way to green in two applies', async () => {
    const { arm, workspace } = await testbed({ duration: 50 });
    const synth = (sets: Record<string, object>) =>
      inSyntax('hcl', () =>
        workspace.synth((stack) => {
          const cluster = declareAksCluster(stack, 'aks');
          const byHand = {
            name: 'legacy',
            kubernetesClusterId: cluster.id,
            zones: ['1'],
            vmSize: shared.vmSize,
          };
          if (Object.keys(sets).length === 0) new KubernetesClusterNodePool(stack, 'old', byHand);
          for (const [name, props] of Object.entries(sets))
            new ZonalNodePoolSet(stack, name, { ...shared, cluster, name, ...props });
        }),
      );
    synth({});
    await workspace.apply();
    synth({
      blue: { zoneOverrides: { 1: { movedFrom: 'azurerm_kubernetes_cluster_node_pool.old' } } },
    });
    await workspace.apply();
    arm.clearHistory();
    synth({ blue: {} });
    expect((await workspace.plan()).changes).toEqual([]);

    const green = { nodeCount: 12 };
    for (const sets of [{ blue: {}, green }, { green }]) {
      synth(sets);
      await workspace.apply();
    }
    expect(arm.history({ kind: 'create' })).toEqual(['create green1']);
    expect(arm.operations({ kind: 'create' })[0].body.properties?.count).toBe(12);
    expect(arm.history().at(-1)).toBe('delete legacy');
  });
});
