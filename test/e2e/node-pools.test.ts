import { KubernetesClusterNodePool } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool';
import { TerraformVariable } from 'cdktf';
import { ProviderLanes, ZonalNodePoolSet } from 'cdktf-safe-order';
import {
  AKS_POOL,
  describeE2e,
  peakConcurrency,
  seedAksCluster,
  seedSubnet,
  testbed,
} from '../support/e2e';

const zones = ['1', '2', '3'];
const vmSize = 'Standard_D4s_v5';

async function site(duration: number) {
  const { arm, workspace } = await testbed({ duration });
  const cluster = seedAksCluster(arm, 'aks');
  const pools = () =>
    arm.store.list(`${cluster.id}/agentPools`).filter(({ name }) => name !== 'system');
  return { arm, workspace, cluster, pools, vnetSubnetId: seedSubnet(arm, 'net', 'nodes') };
}

describeE2e('node pools', () => {
  // Four pools of four seconds against a timeout of twelve stand for nine of seven minutes against sixty.
  const timeouts = { create: '12s' };

  test("control: written by hand, the last one spends its timeout on the provider's lock", async () => {
    const { arm, workspace, cluster, vnetSubnetId } = await site(4_000);
    workspace.synth((stack) => {
      for (const name of ['apps1', 'apps2', 'apps3', 'ingress']) {
        const config = { name, kubernetesClusterId: cluster.id, vmSize, vnetSubnetId, timeouts };
        new KubernetesClusterNodePool(stack, name, config);
      }
    });
    expect((await workspace.tryApply()).flat).toContain('context deadline exceeded');
    expect(arm.overlaps({ outcome: 'succeeded' })).toEqual([]);
  });

  test('the reported pools apply, plan empty, come up before they go, and are destroyed', async () => {
    const { arm, workspace, cluster, pools, vnetSubnetId } = await site(4_000);
    const synth = (ingressSize: string, asToken = false) =>
      workspace.synth((stack) => {
        const shared = { cluster, zones, vnetSubnetId, timeouts, createBeforeDestroy: true };
        const size = new TerraformVariable(stack, 'size', { default: vmSize }).stringValue;
        new ZonalNodePoolSet(stack, 'apps', {
          ...shared,
          name: 'apps',
          vmSize: asToken ? size : vmSize,
          autoScaling: { min: 1, max: 5 },
          nodeCount: 2,
          orchestratorVersion: '1.33.2',
          upgradeSettings: { maxSurge: '33%' },
          kubeletConfig: { imageGcHighThreshold: 80 },
          nodeLabels: { note: '${not.a.reference}' },
          zoneOverrides: { 3: { priority: 'Spot', upgradeSettings: undefined } },
        });
        new ZonalNodePoolSet(stack, 'ingress', {
          ...shared,
          name: 'ingress',
          layout: 'spanning',
          vmSize: ingressSize,
          nodeTaints: ['dedicated=ingress:NoSchedule'],
        });
      });

    synth(vmSize);
    await workspace.apply();
    const [first] = pools();
    expect(pools().map(({ name }) => name.slice(0, -4))).toEqual([
      'apps1',
      'apps2',
      'apps3',
      'ingress',
    ]);
    expect(first.properties).toMatchObject({
      count: 2,
      nodeLabels: { note: '${not.a.reference}' },
    });

    // Neither the autoscaler's work nor a value that moves into a variable is a change.
    arm.setDuration({}, 200);
    first.properties.count = 4;
    synth(vmSize, true);
    expect((await workspace.plan()).changes).toEqual([]);

    const old = pools().at(-1)?.name;
    arm.clearHistory();
    synth('Standard_D8s_v5');
    await workspace.apply();
    expect(arm.history()).toEqual([`create ${pools().at(-1)?.name}`, `delete ${old}`]);

    await workspace.destroy();
    expect([arm.overlaps(), pools()]).toEqual([[], []]);
  });

  test('lanes run pools side by side, and can come, grow, shrink and go', async () => {
    const { arm, workspace, cluster, pools, vnetSubnetId } = await site(3_000);
    const synth = (count: number, sets: Record<string, string[]>) =>
      workspace.synth((stack, provider) => {
        const lanes =
          count > 0 ? new ProviderLanes(stack, 'lanes', { provider, count }) : undefined;
        for (const [name, zones] of Object.entries(sets)) {
          new ZonalNodePoolSet(stack, name, { cluster, name, zones, vmSize, vnetSubnetId, lanes });
        }
      });
    const applied = async (count: number, sets: Record<string, string[]>) => {
      arm.clearHistory();
      synth(count, sets);
      await workspace.apply();
      return arm.history().sort();
    };

    expect(await applied(0, { apps: ['1'] })).toEqual(['create apps1']);
    expect(await applied(3, { apps: zones, edge: ['1'] })).toEqual([
      'create apps2',
      'create apps3',
      'create edge1',
    ]);
    expect(peakConcurrency(arm.operations({ type: AKS_POOL }))).toBe(3);
    arm.setDuration({}, 100);

    // The control: a pool cannot go in the same apply as its lane.
    synth(2, { apps: ['1', '2'] });
    expect((await workspace.tryApply()).flat).toContain('Provider configuration not present');
    expect(await applied(3, { apps: ['1', '2'] })).toEqual(['delete apps3', 'delete edge1']);
    expect(await applied(1, { apps: ['1', '2'] })).toEqual([]);
    expect(await applied(0, { apps: ['1', '2'] })).toEqual([]);
    expect(pools().map(({ name }) => name)).toEqual(['apps1', 'apps2']);
  });
});
