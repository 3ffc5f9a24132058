// A cluster that leaves through a NAT gateway. Ranges that leave the gateway's address out would lock
// its own nodes out of the API server, so the synthesis fails until egressAddresses names it.
import { KubernetesCluster } from '@cdktf/provider-azurerm/lib/kubernetes-cluster';
import { KubernetesClusterNodePool } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool';
import { AzurermProvider } from '@cdktf/provider-azurerm/lib/provider';
import { type App, TerraformStack, TerraformVariable } from 'cdktf';
import { AksAuthorizedIpRanges } from 'cdktf-safe-order';

export function build(app: App): void {
  const stack = new TerraformStack(app, 'authorized-ip-ranges');
  new AzurermProvider(stack, 'azurerm', { features: [{}] });
  const subnetId = new TerraformVariable(stack, 'subnet_id', { type: 'string' });
  const natGatewayAddress = new TerraformVariable(stack, 'nat_gateway_address', { type: 'string' });

  const cluster = new KubernetesCluster(stack, 'cluster', {
    name: 'intranet',
    location: 'westeurope',
    resourceGroupName: 'intranet',
    dnsPrefix: 'intranet',
    identity: { type: 'SystemAssigned' },
    networkProfile: { networkPlugin: 'azure', outboundType: 'userAssignedNATGateway' },
    defaultNodePool: {
      name: 'system',
      vmSize: 'Standard_D2s_v5',
      nodeCount: 3,
      vnetSubnetId: subnetId.stringValue,
    },
  });

  new AksAuthorizedIpRanges(stack, 'api-access', {
    cluster,
    ranges: ['20.50.0.0/24'],
    egressAddresses: [natGatewayAddress.stringValue],
  });

  new KubernetesClusterNodePool(stack, 'apps', {
    name: 'apps',
    kubernetesClusterId: cluster.id,
    vmSize: 'Standard_D4s_v5',
    nodeCount: 3,
    vnetSubnetId: subnetId.stringValue,
  });
}
