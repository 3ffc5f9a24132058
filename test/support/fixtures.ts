import { KubernetesCluster } from '@cdktf/provider-azurerm/lib/kubernetes-cluster';
import type { KubernetesClusterConfig } from '@cdktf/provider-azurerm/lib/kubernetes-cluster';
import { KustoCluster } from '@cdktf/provider-azurerm/lib/kusto-cluster';
import type { KustoClusterConfig } from '@cdktf/provider-azurerm/lib/kusto-cluster';
import type { Construct } from 'constructs';
import { LOCATION, RESOURCE_GROUP, resourceId, rootOf } from './arm/ids';
import { aksClusterId } from './arm/services/aks';
import { kustoClusterId } from './arm/services/kusto';
import { subnetId } from './arm/services/networks';
import type { ArmStandIn } from './arm/stand-in';

export const storageAccountId = (name: string) =>
  resourceId('Microsoft.Storage/storageAccounts', name);

/** A Kusto cluster that exists before Terraform runs. Names have 4 to 22 characters. */
export function seedKustoCluster(arm: ArmStandIn, name: string) {
  return { id: arm.seed(kustoClusterId(name)), name, resourceGroupName: RESOURCE_GROUP };
}

/** An AKS cluster, with a pool named `system`, that exists before Terraform runs. */
export function seedAksCluster(arm: ArmStandIn, name: string) {
  return { id: arm.seed(aksClusterId(name)) };
}

/** A subnet and its virtual network. Returns the subnet's ID. */
export function seedSubnet(arm: ArmStandIn, network: string, name: string): string {
  const id = subnetId(network, name);
  arm.seed(rootOf(id));
  return arm.seed(id);
}

/** The smallest Kusto cluster that Terraform can create. */
export function declareKustoCluster(
  scope: Construct,
  name: string,
  more?: Partial<KustoClusterConfig>,
) {
  return new KustoCluster(scope, name, {
    name,
    location: LOCATION,
    resourceGroupName: RESOURCE_GROUP,
    sku: { name: 'Standard_E2ads_v5', capacity: 2 },
    ...more,
  });
}

/** The smallest AKS cluster that Terraform can create. */
export function declareAksCluster(
  scope: Construct,
  name: string,
  more?: Partial<KubernetesClusterConfig>,
) {
  return new KubernetesCluster(scope, name, {
    name,
    location: LOCATION,
    resourceGroupName: RESOURCE_GROUP,
    dnsPrefix: name,
    identity: { type: 'SystemAssigned' },
    defaultNodePool: { name: 'system', vmSize: 'Standard_D2s_v5', nodeCount: 1 },
    ...more,
  });
}

/** An environment that shortens the runner's pauses between attempts. */
export const QUICK_RETRIES = { SAFE_ORDER_RETRY_DELAY: '50ms' };

/** The smallest Flux configuration. */
export const PLATFORM = {
  namespace: 'flux-system',
  gitRepository: {
    url: 'https://git.example.com/platform',
    referenceType: 'branch',
    referenceValue: 'main',
  },
  kustomizations: [{ name: 'base' }],
};
