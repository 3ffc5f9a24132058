// Every Azure construct, with a value from Terraform in each prop that a stock binding would take.
import type { TerraformStack } from 'cdktf';
import {
  AksAuthorizedIpRanges,
  FluxExtension,
  KustoManagedEndpointSet,
  ZonalNodePoolSet,
} from 'cdktf-safe-order';
import { aksClusterId, declareAksCluster, storageAccountId, subnetId } from '../support';

/** Hands out a token that stands for a value, in whichever way a test wants it spelled. */
export type Tokens = (value: unknown) => never;

const git = (the: Tokens) => ({
  url: the('https://git.example.com/platform'),
  referenceType: the('branch'),
  referenceValue: the('main'),
});

export const WITH_TOKENS: Record<string, (stack: TerraformStack, the: Tokens) => unknown> = {
  'pools by zone': (stack, the) =>
    new ZonalNodePoolSet(stack, 'apps', {
      cluster: { id: the(aksClusterId('aks')) },
      name: the('apps'),
      zones: ['1', '2'],
      vmSize: the('Standard_D4s_v5'),
      vnetSubnetId: the(subnetId('net', 'nodes')),
      osType: the('Linux'),
      autoScaling: { min: the(1), max: the(5) },
      nodeCount: the(2),
      fipsEnabled: the(false),
      nodeLabels: the({ team: 'shop' }),
      nodeTaints: [the('a=b:NoSchedule')],
      tags: { owner: the('shop') },
      upgradeSettings: { maxSurge: the('33%'), maxUnavailable: the(null) },
      evictionPolicy: the(null),
      spotMaxPrice: the(-1),
      timeouts: { create: the('2h') },
      createBeforeDestroy: true,
      waitUntilIdle: true,
      zoneOverrides: {
        2: {
          name: the('second'),
          temporaryNameForRotation: the('spare'),
          createBeforeDestroy: false,
          nodeLabels: { zone: 'two' },
          tags: the({ cost: 'low' }),
        },
      },
    }),
  'a spanning Spot pool': (stack, the) =>
    new ZonalNodePoolSet(stack, 'spot', {
      cluster: { id: the(aksClusterId('aks')) },
      name: 'spot',
      layout: 'spanning',
      zones: the(['1', '2']),
      vmSize: 'Standard_D4s_v5',
      priority: 'Spot',
      spotMaxPrice: the(0.5),
      nodeTaints: the(['a=b:NoSchedule']),
      nodeLabels: the({ team: 'shop' }),
      createBeforeDestroy: true,
    }),
  'a spanning pool with a zone in a list': (stack, the) =>
    new ZonalNodePoolSet(stack, 'edge', {
      cluster: { id: aksClusterId('aks') },
      name: 'edge',
      layout: 'spanning',
      zones: ['1', the('2')],
      vmSize: 'Standard_D4s_v5',
      priority: the('Regular'),
    }),
  Flux: (stack, the) =>
    new FluxExtension(stack, 'flux', {
      cluster: { id: the(aksClusterId('aks')) },
      name: the('flux'),
      version: the('1.15.0'),
      releaseTrain: the(null),
      configurationSettings: the({ 'source-controller.enabled': 'true' }),
      configurationProtectedSettings: { key: the('secret') },
      timeouts: { create: the('2h') },
      forceDeleteAfter: '20m',
      waitUntilIdle: true,
    }).addConfiguration('platform', {
      name: the('platform'),
      namespace: the('flux-system'),
      scope: the('cluster'),
      gitRepository: git(the),
      kustomizations: [{ name: the('base'), path: the('./base'), dependsOn: the([]) }],
    }),
  Kusto: (stack, the) => {
    const set = new KustoManagedEndpointSet(stack, 'ingestion', {
      cluster: { name: the('logs'), resourceGroupName: the('rg') },
      requestMessage: the('Please.'),
      timeouts: { create: the('2h') },
      approve: true,
      waitUntilIdle: true,
    });
    set.addStorageAccount(
      'lake',
      { id: the(storageAccountId('lake')) },
      { groupId: 'dfs', name: the('lake'), region: the('westeurope') },
    );
    set.addEndpoint('raw', {
      targetResourceId: the(storageAccountId('raw')),
      groupId: the('blob'),
      requestMessage: the('For raw data.'),
      approve: false,
    });
  },
  ranges: (stack, the) => {
    const networkProfile = { networkPlugin: 'azure', loadBalancerSku: the('standard') };
    new AksAuthorizedIpRanges(stack, 'late-access', {
      cluster: declareAksCluster(stack, 'late', { networkProfile }),
      timing: 'after-create',
      ranges: the(['20.50.0.0/24']),
      egressAddresses: [the('20.60.0.4')],
      timeouts: { create: the('2h') },
    });
    new AksAuthorizedIpRanges(stack, 'early-access', {
      cluster: declareAksCluster(stack, 'early'),
      timing: 'at-create',
      ranges: ['20.50.0.0/24', the('20.51.0.4')],
      egressAddresses: the(['20.60.0.4']),
    });
  },
};
