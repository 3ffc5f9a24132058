import { rmSync } from 'node:fs';
import { peakConcurrency, seedAksCluster, seedSubnet } from '../../support';
import { describeE2e, resourceId, VIRTUAL_NETWORK, testbed } from '../../support/e2e';
import { PROVIDER, poolsOn } from '../../support/gate/pools';
import { nothingLeftOf, Running, until } from '../../support/gate/running';

describeE2e('azurerm through the gate', () => {
  test('pools of one subnet run at once on lanes, unless they have a pod subnet', async () => {
    const { arm, workspace } = await testbed({ gated: true, duration: Infinity });
    const nodes = seedSubnet(arm, 'net', 'nodes');
    const { id } = seedAksCluster(arm, 'aks');
    const pools = poolsOn(id, 3, { vnet_subnet_id: nodes });
    workspace.write({ 'main.tf.json': pools, 'safe-order.json': { lanes: 2 } });
    const applied = workspace.apply();
    await until(() => arm.operations().length === 2);
    arm.setDuration({}, 700);
    for (const operation of arm.operations()) arm.finish(operation);
    await applied;
    expect([arm.operations().length, peakConcurrency(arm.operations())]).toEqual([3, 2]);
    await nothingLeftOf(workspace);

    const withPods = { vnet_subnet_id: nodes, pod_subnet_id: seedSubnet(arm, 'net', 'pods') };
    rmSync(workspace.stateFile);
    const others = poolsOn(seedAksCluster(arm, 'other').id, 2, withPods);
    workspace.write({ 'main.tf.json': others, 'safe-order.json': { lanes: 2 } });
    arm.setDuration({}, 2_000);
    arm.clearHistory();
    await workspace.apply();
    expect([arm.operations().length, arm.overlaps()]).toEqual([2, []]);
  });

  test("a queue behind the provider's own lock costs no timeout; without the gate it does", async () => {
    const { arm, workspace } = await testbed({ gated: true, duration: 1_500 });
    const settings = {
      vnet_subnet_id: seedSubnet(arm, 'net', 'nodes'),
      timeouts: { create: '5s' },
    };
    workspace.write({ 'main.tf.json': poolsOn(seedAksCluster(arm, 'aks').id, 5, settings) });
    await workspace.apply();

    workspace.gated = false;
    const other = poolsOn(seedAksCluster(arm, 'other').id, 5, settings);
    rmSync(workspace.stateFile);
    workspace.write({ 'main.tf.json': other });
    expect((await workspace.tryApply()).flat).toContain('context deadline exceeded');
  });

  test('a rotation whose temporary pool fails keeps the live pool; sent again it does not', async () => {
    const writesAfterFailure = async (settings) => {
      const { arm, workspace } = await testbed({ gated: true });
      const { id } = seedAksCluster(arm, 'aks');
      const pool = (vm_size) => poolsOn(id, 1, { vm_size, temporary_name_for_rotation: 'spare' });
      workspace.write({ 'main.tf.json': pool('Standard_D4s_v5') });
      await workspace.apply();
      arm.clearHistory();
      const error = { code: 'OperationNotAllowed', message: 'Another operation is in progress.' };
      // The provider itself tries three times.
      arm.failOperation({ name: 'spare' }, error, { orphan: true, times: 3 });
      workspace.write({ 'main.tf.json': pool('Standard_D8s_v5'), 'safe-order.json': settings });
      await workspace.tryApply();
      return arm.history();
    };
    expect(await writesAfterFailure({})).toEqual(['create spare', 'update spare', 'update spare']);
    const repeatableUpdates = ['azurerm_kubernetes_cluster_node_pool'];
    expect(await writesAfterFailure({ repeatableUpdates })).toContain('delete pool0');
  });

  test('a type that no rule knows outlasts another writer; without the gate it fails', async () => {
    const { arm, workspace } = await testbed();
    const resource = {
      azurerm_virtual_network: {
        net: {
          name: 'net',
          location: 'westeurope',
          resource_group_name: 'rg',
          address_space: ['10.0.0.0/16'],
        },
      },
    };
    workspace.write({ 'main.tf.json': { ...PROVIDER, resource } });
    const outside = arm.startOutsideOperation(resourceId(VIRTUAL_NETWORK, 'net'));
    expect((await workspace.tryApply()).flat).toContain('AnotherOperationInProgress');

    workspace.gated = true;
    const run = new Running(workspace, ['apply', '-auto-approve']);
    await run.printed('met "AnotherOperationInProgress"');
    arm.finish(outside);
    expect((await run.ended).code).toBe(0);
  });
});
