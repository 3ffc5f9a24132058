// Written by hand, the extension runs past its 30 minutes, and nothing makes the configuration wait
// for it.
import { KubernetesCluster } from '@cdktf/provider-azurerm/lib/kubernetes-cluster';
import { KubernetesClusterNodePool } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { type App, TerraformStack } from 'cdktf';
import { FluxExtension } from 'cdktf-safe-order';

export function build(app: App): void {
  const stack = new TerraformStack(app, 'flux');
  new AzurermProvider(stack, 'azurerm', {
    features: [{}],
    resourceProvidersToRegister: ['Microsoft.Kubernetes', 'Microsoft.KubernetesConfiguration'],
  });
  const cluster = new KubernetesCluster(stack, 'aks', {
    name: 'gitops',
    location: 'westeurope',
    resourceGroupName: 'gitops',
    dnsPrefix: 'gitops',
    identity: { type: 'SystemAssigned' },
    defaultNodePool: { name: 'system', vmSize: 'Standard_D2s_v5', nodeCount: 1 },
  });

  const flux = new FluxExtension(stack, 'flux', { cluster });
  flux.addConfiguration('platform', {
    namespace: 'flux-system',
    scope: 'cluster',
    gitRepository: {
      url: 'https://git.example.com/shop/platform',
      referenceType: 'branch',
      referenceValue: 'main',
    },
    kustomizations: [{ name: 'infrastructure', path: './infrastructure' }],
  });

  // Declared later and by hand, and still ready before Flux is installed.
  new KubernetesClusterNodePool(stack, 'workers', {
    name: 'workers',
    kubernetesClusterId: cluster.id,
    vmSize: 'Standard_D4s_v5',
    nodeCount: 2,
  });
}
