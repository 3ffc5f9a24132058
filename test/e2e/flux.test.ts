import { KubernetesClusterExtension } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-extension';
import { KubernetesClusterNodePool } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool';
import type { TerraformStack } from 'cdktf';
import { FluxExtension } from 'cdktf-safe-order';
import { describeE2e, PLATFORM } from '../support/e2e';
import { fluxSite } from './flux-site';

function neighbours(stack: TerraformStack, clusterId: string): void {
  new KubernetesClusterExtension(stack, 'dapr', {
    name: 'dapr',
    clusterId,
    extensionType: 'microsoft.dapr',
  });
  new KubernetesClusterNodePool(stack, 'workers', {
    name: 'workers',
    kubernetesClusterId: clusterId,
    vmSize: 'Standard_D4s_v5',
    nodeCount: 1,
  });
}

// One second stands for ten minutes: the default timeout is 3, the library's 9, and Flux takes 4.
describeE2e('Flux', () => {
  const flux = { name: 'flux', extensionType: 'microsoft.flux' };

  test('control: written by hand, it outlasts its timeout', async () => {
    const { arm, workspace, cluster } = await fluxSite();
    arm.setDuration({ name: 'flux' }, 4_000);
    workspace.synth((stack) => {
      const timeouts = { create: '3s' };
      new KubernetesClusterExtension(stack, 'flux', { ...flux, clusterId: cluster.id, timeouts });
    });
    expect((await workspace.tryApply()).flat).toContain('context deadline exceeded');
  });

  test('control: written by hand, it collides with a pool or another extension', async () => {
    const { arm, workspace, cluster } = await fluxSite();
    arm.setDuration({}, 4_000);
    workspace.synth((stack) => {
      new KubernetesClusterExtension(stack, 'flux', { ...flux, clusterId: cluster.id });
      neighbours(stack, cluster.id);
    });
    expect((await workspace.tryApply()).flat).toMatch(/OperationNotAllowed|EtagMismatch/);
  });

  test('follows pools, takes turns with extensions, and goes in the reverse order', async () => {
    const { arm, workspace, cluster } = await fluxSite();
    arm.setDuration({ name: 'flux' }, 4_000);
    workspace.synth((stack) => {
      const timeouts = { create: '9s', delete: '9s' };
      new FluxExtension(stack, 'flux', { cluster, timeouts }).addConfiguration(
        'platform',
        PLATFORM,
      );
      neighbours(stack, cluster.id);
    });
    const order = ['workers', 'dapr', 'flux', 'platform'];

    await workspace.apply();
    expect((await workspace.plan()).changes).toEqual([]);
    await workspace.destroy();
    expect(arm.history()).toEqual([
      ...order.map((name) => `create ${name}`),
      ...order.toReversed().map((name) => `delete ${name}`),
    ]);
    expect(arm.overlaps()).toEqual([]);
  });
});
