import type { Resource } from '../../../planner/resource';
import { afterCreate, mustFollow, needsTimeout, type Rule } from '../../../planner/rule';
import { isSymbolic } from '../../../terraform/symbols';
import { aksNodePoolsSharedVnet, aksNodePoolSubnetQueue } from './aks-node-pools';
import { access, ANY_ROLE, needsGrant, roles } from '../shared/grants';
import { lookup, withDataSources } from '../../shared/lookup';
import {
  bySubnet,
  NAT_GATEWAY_ASSOCIATION,
  natGatewaysOf,
  ROUTE_TABLE_ASSOCIATION,
  routeTablesOf,
} from '../shared/networks';
import { azurerm, reportsIn } from '../../shared/reports';
import { byId, byName, is, isNew, itself, onlyIf } from '../../shared/selectors';
import { keepsApart } from '../../shared/shapes';

const NODE_SUBNET = 'default_node_pool.vnet_subnet_id';
const RANGES = 'api_server_access_profile.authorized_ip_ranges';
const OUTBOUND_TYPE = 'network_profile.outbound_type';

const pools = { azurerm_kubernetes_cluster_node_pool: byId('kubernetes_cluster_id') };

const publicAddressesAt = lookup({
  ...withDataSources(['azurerm_public_ip'], (ip) => ip.attribute('ip_address')),
  ...withDataSources(['azurerm_public_ip_prefix'], (prefix) => prefix.attribute('ip_prefix')),
});
const exitsThrough = lookup({
  azurerm_firewall: byId('ip_configuration.public_ip_address_id'),
  azurerm_nat_gateway_public_ip_association: byId('public_ip_address_id'),
  azurerm_nat_gateway_public_ip_prefix_association: byId('public_ip_prefix_id'),
});

/** Whether the ranges refer to the address of a firewall or a NAT gateway. */
function admitsAnExit(cluster: Resource): boolean {
  return cluster
    .texts(RANGES)
    .flatMap((range) => publicAddressesAt(cluster, range.replace(/\/32$/, '')))
    .some(({ id }) => exitsThrough(cluster, id).length > 0);
}

/** AKS itself admits the address of its load balancer, but not that of any other way out. */
function leavesByLoadBalancer(cluster: Resource): boolean {
  if (cluster.has(OUTBOUND_TYPE) && !is(OUTBOUND_TYPE, 'loadBalancer')(cluster)) return false;
  const subnet = cluster.text(NODE_SUBNET);
  if (subnet === undefined) return true;
  // A subnet that is managed elsewhere may have routes of which this stack knows nothing.
  const isOwn = cluster.inventory.find('azurerm_subnet', subnet)?.block.kind === 'resource';
  return (
    isOwn && [routeTablesOf, natGatewaysOf].every((find) => find(cluster, subnet).length === 0)
  );
}

function mayLockNodesOut(cluster: Resource): boolean {
  return (
    isNew(cluster) &&
    cluster.has(RANGES) &&
    !leavesByLoadBalancer(cluster) &&
    !admitsAnExit(cluster)
  );
}

function accessOfControlPlane(cluster: Resource) {
  const subnet = cluster.text(NODE_SUBNET);
  return access(cluster.texts('identity.identity_ids'), [
    subnet,
    ...routeTablesOf(cluster, subnet),
    cluster.text('private_dns_zone_id'),
    cluster.text('kubelet_identity.user_assigned_identity_id'),
  ]);
}

/** Selects the node subnet and what is attached to it, for clusters of one outbound type. */
function egress(type: string, attachedTo: typeof routeTablesOf) {
  return {
    azurerm_kubernetes_cluster: onlyIf(is(OUTBOUND_TYPE, type), (cluster) => {
      const subnet = cluster.text(NODE_SUBNET);
      return [subnet, ...attachedTo(cluster, subnet)];
    }),
  };
}

function mayBeDefaultRoute(route: Resource): boolean {
  const prefix = route.text('address_prefix') ?? '';
  return prefix === '0.0.0.0/0' || isSymbolic(prefix);
}

export const aksRules: readonly Rule[] = [
  aksNodePoolSubnetQueue,
  aksNodePoolsSharedVnet,
  {
    id: 'aks-extension-timeout',
    severity: 'warning',
    cause:
      'Installing or removing Flux can take longer than the 30 minutes that the provider allows.',
    error: 'polling after Delete: context deadline exceeded',
    remedy: 'Allow at least 60 minutes for each operation, or use FluxExtension, which does.',
    reports: [...azurerm(25952), 'crossplane-contrib/provider-upjet-azure#731'],
    checks: [
      needsTimeout({
        resources: { azurerm_kubernetes_cluster_extension: is('extension_type', 'microsoft.flux') },
        timeouts: { create: '60m', update: '60m', delete: '60m' },
      }),
    ],
  },
  {
    id: 'aks-authorized-ip-ranges',
    severity: 'warning',
    cause:
      'Authorized IP ranges apply from the start, and nodes in your own subnet or behind a gateway cannot join unless the ranges hold their egress address.',
    error: 'CreateVMSSAgentPoolFailed',
    remedy:
      "Set the ranges through AksAuthorizedIpRanges. If they already hold the nodes' egress addresses, suppress this finding.",
    reports: [...azurerm(9604, 9342), 'Azure/AKS#1972'],
    checks: [afterCreate({ resources: { azurerm_kubernetes_cluster: mayLockNodesOut } })],
  },
  {
    id: 'aks-identity-roles-before-cluster',
    severity: 'error',
    cause:
      "While it creates a cluster, AKS uses the cluster's identity on the DNS zone, subnet, route table and kubelet identity. Referring to the identity does not wait for its roles.",
    error: 'CustomPrivateDNSZoneMissingPermissionError',
    remedy: "Add the identity's role assignments to the cluster's depends_on.",
    reports: [
      ...azurerm(11042, 10938),
      'Azure/Azure-Landing-Zones#2892',
      'pulumi/pulumi-azure-native#2020',
    ],
    checks: [needsGrant({ azurerm_kubernetes_cluster: accessOfControlPlane }, roles(ANY_ROLE))],
  },
  {
    id: 'aks-egress-before-cluster',
    severity: 'error',
    cause:
      'AKS checks at creation that the node subnet has the route table or NAT gateway that the outbound type calls for.',
    remedy:
      "Add the subnet's association to the cluster's depends_on, with the default route or the gateway's public addresses.",
    reports: [
      'Azure/AKS#1842',
      'Azure/terraform-azurerm-avm-res-containerservice-managedcluster#292',
      ...azurerm(2286, 27583),
    ],
    checks: [
      mustFollow({
        dependents: egress('userDefinedRouting', routeTablesOf),
        prerequisites: {
          ...bySubnet(ROUTE_TABLE_ASSOCIATION),
          azurerm_route: onlyIf(
            mayBeDefaultRoute,
            byName('azurerm_route_table', 'route_table_name'),
          ),
        },
      }),
      mustFollow({
        dependents: egress('userAssignedNATGateway', natGatewaysOf),
        prerequisites: {
          ...bySubnet(NAT_GATEWAY_ASSOCIATION),
          azurerm_nat_gateway_public_ip_association: byId('nat_gateway_id'),
          azurerm_nat_gateway_public_ip_prefix_association: byId('nat_gateway_id'),
        },
      }),
    ],
  },
  {
    id: 'aks-cluster-update-during-pool-operation',
    severity: 'error',
    cause:
      'AKS refuses a write to a cluster while one of its pools is changing, and the reverse. Nothing locks the cluster or retries.',
    error: 'OperationNotAllowed',
    remedy:
      'Make a follow-up update depend on every pool of the cluster, and make the pools refer to the cluster resource.',
    reports: [
      ...azurerm(8565),
      ...reportsIn('Azure/terraform-azurerm-aks', 418, 354, 604),
      'Azure/terraform-azurerm-avm-ptn-aks-production#25',
      'Azure/terraform-provider-azapi#889',
    ],
    checks: [
      keepsApart({ later: pools, earlier: { azurerm_kubernetes_cluster: itself } }),
      keepsApart({ later: { azapi_update_resource: byId('resource_id') }, earlier: pools }),
    ],
  },
];
