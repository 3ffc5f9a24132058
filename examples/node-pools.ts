// Three zonal pools and an ingress pool share a subnet. Written by hand, they queue for the
// provider's lock while their timeouts run.
import { DataAzurermKubernetesCluster } from '@cdktf/provider-azurerm/lib/data-azurerm-kubernetes-cluster';
import { DataAzurermSubnet } from '@cdktf/provider-azurerm/lib/data-azurerm-subnet';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { type App, TerraformStack } from 'cdktf';
import { ZonalNodePoolSet } from 'cdktf-safe-order';

export function build(app: App): void {
  const stack = new TerraformStack(app, 'node-pools');
  new AzurermProvider(stack, 'azurerm', { features: [{}] });
  const resourceGroupName = 'shop';
  const cluster = new DataAzurermKubernetesCluster(stack, 'aks', {
    name: 'shop',
    resourceGroupName,
  });
  const subnet = new DataAzurermSubnet(stack, 'nodes', {
    name: 'nodes',
    virtualNetworkName: 'shop',
    resourceGroupName,
  });

  const shared = {
    cluster,
    zones: ['1', '2', '3'],
    vnetSubnetId: subnet.id,
    orchestratorVersion: '1.33',
    upgradeSettings: { maxSurge: '33%' },
    createBeforeDestroy: true,
  };
  new ZonalNodePoolSet(stack, 'apps', {
    ...shared,
    name: 'apps',
    vmSize: 'Standard_D8s_v5',
    autoScaling: { min: 1, max: 10 },
    nodeCount: 3,
    kubeletConfig: { containerLogMaxSizeMb: 100, imageGcHighThreshold: 80 },
    nodeLabels: { workload: 'apps' },
  });
  new ZonalNodePoolSet(stack, 'ingress', {
    ...shared,
    name: 'ingress',
    layout: 'spanning',
    vmSize: 'Standard_D4s_v5',
    nodeCount: 3,
    nodeTaints: ['dedicated=ingress:NoSchedule'],
  });
}
