// A program written against 0.1.0, with every Azure construct in one stack. promises/state.txt
// records its addresses and triggers, so it never changes.
import { KubernetesCluster } from '@cdktf/provider-azurerm/lib/kubernetes-cluster';
import { KustoCluster } from '@cdktf/provider-azurerm/lib/kusto-cluster';
import { MonitorPrivateLinkScopedService } from '@cdktf/provider-azurerm/lib/monitor-private-link-scoped-service';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { Subnet } from '@cdktf/provider-azurerm/lib/subnet';
import { VirtualNetwork } from '@cdktf/provider-azurerm/lib/virtual-network';
import { type App, Aspects, TerraformStack, TerraformVariable } from 'cdktf';
import {
  AksAuthorizedIpRanges,
  FluxExtension,
  KustoManagedEndpointSet,
  ProviderLanes,
  SafeOrdering,
  ZonalNodePoolSet,
} from 'cdktf-safe-order';

const place = { location: 'westeurope', resourceGroupName: 'platform' };

export function build(app: App): void {
  const stack = new TerraformStack(app, 'platform');
  const azurerm = new AzurermProvider(stack, 'azurerm', { features: [{}] });
  // The bindings ask for exactly 4.55.0 and 3.2.4.
  stack.addOverride('terraform.required_providers.azurerm.version', '>= 4.55.0, < 5.0.0');
  stack.addOverride('terraform.required_providers.null.version', '~> 3.2');

  addKubernetes(stack, azurerm);
  addAnalytics(stack);
  addMonitoring(stack);
  Aspects.of(stack).add(new SafeOrdering({ fix: true, failOn: 'warning' }));
}

function addKubernetes(stack: TerraformStack, azurerm: AzurermProvider): void {
  const network = new VirtualNetwork(stack, 'network', {
    ...place,
    name: 'platform',
    addressSpace: ['10.40.0.0/16'],
  });
  const nodes = new Subnet(stack, 'nodes', {
    name: 'nodes',
    resourceGroupName: place.resourceGroupName,
    virtualNetworkName: network.name,
    addressPrefixes: ['10.40.0.0/20'],
  });
  const cluster = new KubernetesCluster(stack, 'aks', {
    ...place,
    name: 'platform',
    dnsPrefix: 'platform',
    identity: { type: 'SystemAssigned' },
    defaultNodePool: {
      name: 'system',
      vmSize: 'Standard_D2s_v5',
      nodeCount: 3,
      vnetSubnetId: nodes.id,
    },
  });

  const lanes = new ProviderLanes(stack, 'lanes', { provider: azurerm, count: 2 });
  const pools = { cluster, lanes, zones: ['1', '2', '3'], vnetSubnetId: nodes.id };
  new ZonalNodePoolSet(stack, 'apps', {
    ...pools,
    name: 'apps',
    vmSize: 'Standard_D8s_v5',
    autoScaling: { min: 1, max: 10 },
  });
  new ZonalNodePoolSet(stack, 'ingress', {
    ...pools,
    name: 'ingress',
    layout: 'spanning',
    vmSize: 'Standard_D4s_v5',
    nodeCount: 3,
    nodeTaints: ['dedicated=ingress:NoSchedule'],
  });

  const flux = new FluxExtension(stack, 'flux', { cluster, forceDeleteAfter: '20m' });
  for (const name of ['infrastructure', 'shop']) {
    flux.addConfiguration(name, {
      namespace: name,
      gitRepository: {
        url: `https://git.example.com/platform/${name}`,
        referenceType: 'branch',
        referenceValue: 'main',
      },
      kustomizations: [{ name: 'production', path: './production' }],
    });
  }

  // The load balancer's own address is admitted by AKS, so there is no egress to list.
  new AksAuthorizedIpRanges(stack, 'api-access', {
    cluster,
    ranges: ['20.50.0.0/24'],
    egressAddresses: [],
  });
}

function addAnalytics(stack: TerraformStack): void {
  const lake = new TerraformVariable(stack, 'lake_account_id', { type: 'string' });
  for (const name of ['telemetry', 'billing']) {
    const cluster = new KustoCluster(stack, name, {
      ...place,
      name,
      sku: { name: 'Standard_E2ads_v5', capacity: 2 },
    });
    new KustoManagedEndpointSet(stack, `${name}-ingestion`, {
      cluster,
      requestMessage: 'Ingestion reads the lake.',
      approve: true,
    }).addStorageAccount('lake', { id: lake.stringValue }, { groupId: 'dfs' });
  }
}

/** Written by hand. The scope takes one service at a time, which SafeOrdering sees to. */
function addMonitoring(stack: TerraformStack): void {
  for (const name of ['workspace', 'insights']) {
    new MonitorPrivateLinkScopedService(stack, `${name}-link`, {
      name,
      scopeName: 'platform',
      resourceGroupName: place.resourceGroupName,
      linkedResourceId: new TerraformVariable(stack, `${name}_id`, { type: 'string' }).stringValue,
    });
  }
}
