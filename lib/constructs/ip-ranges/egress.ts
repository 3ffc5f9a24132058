import { isDeferred } from '../shared/checks';
import type { AksClusterResource } from './cluster-resource';

/** Why the nodes may reach the API server from an address that AKS does not admit by itself. */
export function whyEgressIsUnlisted(cluster: AksClusterResource): string | undefined {
  const outboundType = cluster.networkProfileInput?.outboundType ?? 'loadBalancer';
  const pool = cluster.defaultNodePoolInput;
  if (isDeferred(outboundType)) return 'its outbound type may not be the load balancer';
  if (outboundType !== 'loadBalancer') return `its outbound type is ${outboundType}`;
  if (pool?.nodePublicIpEnabled) return 'its nodes have public addresses of their own';
  if (pool?.vnetSubnetId) return 'a route table or NAT gateway on its subnet may carry its traffic';
  return undefined;
}
