// Sets of pools that every release can synthesize, and edits to make in the apply of an upgrade.
import { KubernetesCluster } from '@cdktf/provider-azurerm/lib/kubernetes-cluster';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { type App, TerraformStack } from 'cdktf';
import { ProviderLanes, ZonalNodePoolSet } from 'cdktf-safe-order';

interface Edit {
  /** The props that change in each set, and its new `id`. */
  readonly web?: object;
  readonly jobs?: object;
  readonly lane?: object;
  readonly own?: object;
  readonly spot?: object;
  /** The words with which the plan stops, if it does. */
  readonly stop?: string;
}

const SWAP = 'Take the change back, apply, and then make it';

export const EDITS: Record<string, Edit> = {
  'a rotation that is a replacement': { jobs: { vmSize: 'Standard_E4s_v5' } },
  'the same on a lane': { lane: { vmSize: 'Standard_E4s_v5' } },
  'a new name, with createBeforeDestroy': { jobs: { name: 'work' } },
  'createBeforeDestroy turned on': { web: { createBeforeDestroy: true } },
  renamedFrom: { web: { id: 'shop', renamedFrom: 'web' } },
  'a new name': { web: { name: 'shop' }, stop: 'first apply its upgrade alone' },
  'a replacement under one name': { web: { gpuInstance: 'MIG1g' }, stop: "Change the set's name" },
  'a replacement': { own: { gpuInstance: 'MIG1g' }, stop: 'the change of gpu_instance' },
  'a new name in an own cluster': { own: { name: 'shop' }, stop: 'the change of name' },
  'Spot to regular': { spot: { priority: undefined }, stop: 'Spot pools do not support' },
  'a swap': { web: { id: 'shop', name: 'shop' }, stop: SWAP },
  'a swap, with createBeforeDestroy': { jobs: { id: 'work', name: 'work' }, stop: SWAP },
  'a swap of zones': { own: { zones: ['1', '3'] }, stop: SWAP },
  'a new layout': { web: { layout: 'spanning' }, stop: SWAP },
  'a new ID': { own: { id: 'other' }, stop: SWAP },
};

/** `group` is the ID of the resource group that holds the clusters `web`, `jobs` and `lane`. */
export function build(app: App, group: string, edit = ''): void {
  const stack = new TerraformStack(app, 'pools');
  const provider = new AzurermProvider(stack, 'azurerm', { features: [{}] });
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
  const lanes = new ProviderLanes(stack, 'lanes', { provider, count: 2 });
  const sets = {
    web: { cluster: found('web') },
    jobs: { cluster: found('jobs'), createBeforeDestroy: true },
    lane: { cluster: found('lane'), createBeforeDestroy: true, lanes },
    own: { cluster: own },
    spot: { cluster: own, priority: 'Spot' },
  };
  for (const [name, props] of Object.entries(sets)) {
    const { id = name, ...changed } = EDITS[edit]?.[name] ?? {};
    new ZonalNodePoolSet(stack, id, {
      name,
      zones: ['1', '2'],
      vmSize: 'Standard_D4s_v5',
      autoScaling: { min: 0, max: 40 },
      ...props,
      ...changed,
    });
  }
}
