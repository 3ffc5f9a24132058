// Programs that every release can synthesize. Their states are in fixtures, so they never change.
import { type App, TerraformStack } from 'cdktf';
import {
  FluxExtension,
  KustoManagedEndpointSet,
  MaasInstanceSet,
  MaasMachineInstance,
  MaasProvider,
  MaasTag,
  RetryingCommand,
  ZonalNodePoolSet,
} from 'cdktf-safe-order';
import { build as buildPlatform } from './released-platform';

/** `group` is the ID of the resource group that holds the clusters `shared` and `sharedlogs`. */
export function build(app: App, group: string): void {
  buildPlatform(app);
  addTenant(app.node.findChild('platform') as TerraformStack, group);
  addRack(new TerraformStack(app, 'rack'));
}

function addTenant(stack: TerraformStack, group: string): void {
  const cluster = { id: `${group}/providers/Microsoft.ContainerService/managedClusters/shared` };
  const pools = { cluster, zones: ['1', '2'], vmSize: 'Standard_D4s_v5' };
  new ZonalNodePoolSet(stack, 'web', {
    ...pools,
    name: 'web',
    autoScaling: { min: 0, max: 9 },
    zoneOverrides: { 2: { name: 'exact' } },
    waitUntilIdle: true,
  });
  new ZonalNodePoolSet(stack, 'jobs', { ...pools, name: 'jobs', createBeforeDestroy: true });
  new FluxExtension(stack, 'shared-flux', { cluster, version: '1.16.0' });
  new KustoManagedEndpointSet(stack, 'shared-links', {
    cluster: { name: 'sharedlogs', resourceGroupName: group.split('/').at(-1) },
    waitUntilIdle: true,
  }).addStorageAccount('raw', { id: `${group}/providers/Microsoft.Storage/storageAccounts/raw` });
  new RetryingCommand(stack, 'register', {
    program: 'echo',
    args: ['add'],
    destroy: { program: 'echo', args: ['remove'] },
  });
}

function addRack(stack: TerraformStack): void {
  new MaasProvider(stack, 'maas');
  const deploy = { distroSeries: 'noble', userData: '#cloud-config\n' };
  const { machineId } = new MaasMachineInstance(stack, 'head', {
    hostname: 'head',
    pxeMacAddress: '52:54:00:00:00:01',
    powerType: 'manual',
    networkInterfaces: [{ name: 'eno1', subnetCidr: '10.20.0.0/24' }],
    deploy,
  });
  new MaasMachineInstance(stack, 'known', { machine: { hostname: 'known' }, deploy });
  new MaasInstanceSet(stack, 'workers', { count: 1, pool: 'batch', deploy });
  new MaasTag(stack, 'head-tag', { name: 'head', machines: [machineId] });
}
