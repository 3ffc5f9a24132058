// A whole platform in three stacks, which `cdktf deploy '*'` runs in order:
//
//   platform-base     a network, an AKS cluster with authorized ranges, and a Kusto cluster
//   platform-workers  pools on lanes, and the Kusto endpoints of the data team
//   platform-gitops   Flux, and one more endpoint on the same Kusto cluster
//
// Nothing here says that gitops follows workers. The library sees that Flux needs the pools, which
// also keeps the two stacks from writing to the Kusto cluster at the same time.
import { KubernetesCluster } from '@cdktf/provider-azurerm/lib/kubernetes-cluster';
import { KustoCluster } from '@cdktf/provider-azurerm/lib/kusto-cluster';
import { MonitorPrivateLinkScopedService } from '@cdktf/provider-azurerm/lib/monitor-private-link-scoped-service';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { Subnet } from '@cdktf/provider-azurerm/lib/subnet';
import { VirtualNetwork } from '@cdktf/provider-azurerm/lib/virtual-network';
import { type App, TerraformStack, TerraformVariable } from 'cdktf';
import {
  AksAuthorizedIpRanges,
  FluxExtension,
  KustoManagedEndpointSet,
  ProviderLanes,
  SafeOrdering,
  ZonalNodePoolSet,
} from 'cdktf-safe-order';

/** The entry `platform` in the context of cdktf.json overrides these. */
const DEFAULTS = {
  ranges: ['20.50.0.0/24'],
  zones: ['1', '2', '3'],
  repositories: ['infrastructure', 'shop'],
  /** The storage accounts that Kusto reads, and the one that it exports to. */
  lakes: ['raw'],
  exports: 'reports',
};
type Settings = typeof DEFAULTS;

const place = { location: 'westeurope', resourceGroupName: 'platform' };

export function build(app: App): void {
  const settings = { ...DEFAULTS, ...(app.node.tryGetContext('platform') as Partial<Settings>) };
  const base = new Base(app, settings);
  new Workers(app, base, settings);
  new GitOps(app, base, settings);
  SafeOrdering.applyTo(app, { fix: true, failOn: 'warning' });
}

class PlatformStack extends TerraformStack {
  protected readonly azurerm = new AzurermProvider(this, 'azurerm', { features: [{}] });

  constructor(app: App, name: string) {
    super(app, `platform-${name}`);
    // The bindings ask for exactly 4.55.0 and 3.2.4.
    this.addOverride('terraform.required_providers.azurerm.version', '>= 4.55.0, < 5.0.0');
    this.addOverride('terraform.required_providers.null.version', '~> 3.2');
  }

  /** A resource that is managed elsewhere. */
  protected existing(name: string): { id: string } {
    return { id: new TerraformVariable(this, `${name}_id`, { type: 'string' }).stringValue };
  }
}

class Base extends PlatformStack {
  readonly nodes: Subnet;
  readonly aks: KubernetesCluster;
  readonly kusto: KustoCluster;

  constructor(app: App, { ranges }: Settings) {
    super(app, 'base');
    const network = new VirtualNetwork(this, 'network', {
      ...place,
      name: 'platform',
      addressSpace: ['10.40.0.0/16'],
    });
    this.nodes = new Subnet(this, 'nodes', {
      name: 'nodes',
      resourceGroupName: place.resourceGroupName,
      virtualNetworkName: network.name,
      addressPrefixes: ['10.40.0.0/20'],
    });
    this.aks = new KubernetesCluster(this, 'aks', {
      ...place,
      name: 'platform',
      dnsPrefix: 'platform',
      identity: { type: 'SystemAssigned' },
      defaultNodePool: {
        name: 'system',
        vmSize: 'Standard_D2s_v5',
        nodeCount: 3,
        vnetSubnetId: this.nodes.id,
      },
    });
    // The load balancer's own address is admitted by AKS, so there is no egress to list.
    new AksAuthorizedIpRanges(this, 'api-access', {
      cluster: this.aks,
      ranges,
      egressAddresses: [],
    });
    this.kusto = new KustoCluster(this, 'telemetry', {
      ...place,
      name: 'telemetry',
      sku: { name: 'Standard_E2ads_v5', capacity: 2 },
    });

    // Written by hand. The scope takes one service at a time, which SafeOrdering sees to.
    for (const name of ['workspace', 'insights']) {
      new MonitorPrivateLinkScopedService(this, `${name}-link`, {
        name,
        scopeName: 'platform',
        resourceGroupName: place.resourceGroupName,
        linkedResourceId: this.existing(name).id,
      });
    }
  }
}

class Workers extends PlatformStack {
  constructor(app: App, { aks, nodes, kusto }: Base, { zones, lakes }: Settings) {
    super(app, 'workers');
    const lanes = new ProviderLanes(this, 'lanes', { provider: this.azurerm, count: 2 });
    const pools = { cluster: aks, lanes, vnetSubnetId: nodes.id };
    new ZonalNodePoolSet(this, 'apps', {
      ...pools,
      name: 'apps',
      zones,
      vmSize: 'Standard_D8s_v5',
      autoScaling: { min: 1, max: 10 },
    });
    new ZonalNodePoolSet(this, 'ingress', {
      ...pools,
      name: 'ingress',
      layout: 'spanning',
      zones: ['1', '2', '3'],
      vmSize: 'Standard_D4s_v5',
      nodeCount: 3,
      nodeTaints: ['dedicated=ingress:NoSchedule'],
    });

    const ingestion = new KustoManagedEndpointSet(this, 'ingestion', {
      cluster: kusto,
      requestMessage: 'Ingestion reads the lake.',
      approve: true,
    });
    for (const name of lakes) {
      ingestion.addStorageAccount(name, this.existing(name), { groupId: 'dfs' });
    }
  }
}

class GitOps extends PlatformStack {
  constructor(app: App, { aks, kusto }: Base, { repositories, exports }: Settings) {
    super(app, 'gitops');
    const flux = new FluxExtension(this, 'flux', { cluster: aks, forceDeleteAfter: '20m' });
    for (const name of repositories) {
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
    new KustoManagedEndpointSet(this, 'exports', { cluster: kusto }).addStorageAccount(
      exports,
      this.existing(exports),
    );
  }
}
