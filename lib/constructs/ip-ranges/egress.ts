import type { TerraformResource } from 'cdktf';
import { argumentsOf } from '../../ordering/stack-reader';
import { isDeferred } from '../shared/checks';
import type { AksClusterResource } from './cluster-resource';

/** Why the nodes may reach the API server from an address other than the load balancer's. */
export function whyEgressIsUnlisted(
  cluster: AksClusterResource,
  pools: readonly TerraformResource[],
): string | undefined {
  const outboundType = cluster.networkProfileInput?.outboundType ?? 'loadBalancer';
  const defaultPool = cluster.defaultNodePoolInput;
  if (isDeferred(outboundType)) return 'its outbound type may not be the load balancer';
  if (outboundType !== 'loadBalancer') return `its outbound type is ${outboundType}`;
  if (defaultPool?.nodePublicIpEnabled) return 'its nodes have public addresses of their own';
  if (defaultPool?.vnetSubnetId)
    return 'a route table or NAT gateway on its subnet may carry its traffic';
  const exposed = pools.find((pool) => argumentsOf(pool).node_public_ip_enabled);
  return exposed && `the nodes of ${exposed.node.path} have public addresses of their own`;
}
