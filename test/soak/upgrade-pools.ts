// Sets of pools that every release can synthesize, and edits to make in the apply of an upgrade.
import { KubernetesCluster } from '@cdktf/provider-azurerm/lib/kubernetes-cluster';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { type App, TerraformStack } from 'cdktf';
import { ZonalNodePoolSet } from 'cdktf-safe-order';

/** The props that change in each set, and the words with which the plan stops, if it does. */
export const EDITS: Record<string, { web?: object; jobs?: object; own?: object; stop?: string }> = {
  'a rotation that is a replacement': { jobs: { vmSize: 'Standard_E4s_v5' } },
  'a new name, with createBeforeDestroy': { jobs: { name: 'work' } },
  'createBeforeDestroy turned on': { web: { createBeforeDestroy: true } },
  'a new name': { web: { name: 'shop' }, stop: 'first apply its upgrade alone' },
  'a replacement under one name': { web: { gpuInstance: 'MIG1g' }, stop: "Change the set's name" },
  'a replacement': { own: { gpuInstance: 'MIG1g' }, stop: 'the change of gpu_instance' },
  'a new name in an own cluster': { own: { name: 'shop' }, stop: 'the change of name' },
};

/** `group` is the ID of the resource group that holds the clusters `web` and `jobs`. */
export function build(app: App, group: string, edit = ''): void {
  const stack = new TerraformStack(app, 'pools');
  new AzurermProvider(stack, 'azurerm', { features: [{}] });
  stack.addOverride('terraform.required_providers.azurerm.version', '>= 4.55.0, < 5.0.0');
  stack.addOverride('terraform.required_providers.null.version', '~> 3.2');
  const found = (name: string) => ({
    id: `${group}/providers/Microsoft.ContainerService/managedClusters/${name}`,
  });
  const own = new KubernetesCluster(stack, 'aks', {
    name: 'own',
    location: 'westeurope',
    resourceGroupName: String(group.split('/').at(-1)),
    dnsPrefix: 'own',
    identity: { type: 'SystemAssigned' },
    defaultNodePool: { name: 'system', vmSize: 'Standard_D2s_v5', nodeCount: 1 },
  });
  const sets = {
    web: { cluster: found('web') },
    jobs: { cluster: found('jobs'), createBeforeDestroy: true },
    own: { cluster: own },
  };
  for (const [name, props] of Object.entries(sets)) {
    new ZonalNodePoolSet(stack, name, {
      name,
      zones: ['1', '2'],
      vmSize: 'Standard_D4s_v5',
      autoScaling: { min: 0, max: 40 },
      ...props,
      ...EDITS[edit]?.[name],
    });
  }
}
