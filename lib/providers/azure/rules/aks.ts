import type { Resource } from '../../../hazards/resource';
import {
  afterCreate,
  keepsApart,
  mustFollow,
  needsTimeout,
  type Rule,
  takesTurns,
} from '../../../hazards/rule';
import { isDoubtful, isSymbolic } from '../../../terraform/symbols';
import { isKind } from '../azapi/addressing';
import { aksNodePoolsSharedVnet, aksNodePoolSubnetQueue } from './aks-node-pools';
import { needsGrant } from '../../shared/grants';
import { access, ANY_ROLE, roles } from '../shared/grants';
import { lookup, withDataSources } from '../../shared/lookup';
import {
  bySubnet,
  NAT_GATEWAY_ASSOCIATION,
  natGatewaysOf,
  ROUTE_TABLE_ASSOCIATION,
  routeTablesOf,
} from '../shared/networks';
import { azurerm, reportsIn } from '../../shared/reports';
import { byId, is, isNew, onlyIf, surelySet, waitsFor } from '../../shared/selectors';
import { byName } from '../shared/selectors';
import { CLUSTER_BUSY } from '../shared/conflicts';

const NODE_SUBNET = 'default_node_pool.vnet_subnet_id';
/** 4.0 drops the second. */
const RANGES = [
  'api_server_access_profile.authorized_ip_ranges',
  'api_server_authorized_ip_ranges',
];
const OUTBOUND_TYPE = 'network_profile.outbound_type';
const LOCKS_NODES_OUT = 'is created with authorized IP ranges that may leave its own nodes out';

const pools = { azurerm_kubernetes_cluster_node_pool: 'kubernetes_cluster_id' };

const isCluster = isKind(/^microsoft\.containerservice\/managedclusters$/);

const publicAddressesAt = lookup({
  ...withDataSources(['azurerm_public_ip'], (ip) => ip.attribute('ip_address')),
  ...withDataSources(['azurerm_public_ip_prefix'], (prefix) => prefix.attribute('ip_prefix')),
});
const exitsThrough = lookup({
  azurerm_firewall: 'ip_configuration.public_ip_address_id',
  azurerm_nat_gateway_public_ip_association: 'public_ip_address_id',
  azurerm_nat_gateway_public_ip_prefix_association: 'public_ip_prefix_id',
});

/** Whether the ranges refer to the address of a firewall or a NAT gateway. */
function admitsAnExit(cluster: Resource): boolean {
  return byId(...RANGES)(cluster)
    .flatMap((range) => addressesIn(cluster, range))
    .some(({ id }) => exitsThrough(cluster, id).length > 0);
}

/** A list that cannot be computed yet is taken to hold the addresses that the cluster waits for. */
function addressesIn(cluster: Resource, range: string): readonly Resource[] {
  if (!isDoubtful(range)) return publicAddressesAt(cluster, range.replace(/\/32$/, ''));
  return ['azurerm_public_ip', 'azurerm_public_ip_prefix']
    .flatMap((type) => cluster.inventory.resources(type))
    .filter((address) => waitsFor(cluster, address));
}

/** AKS itself admits the address of its load balancer, but not that of any other way out. */
function leavesByLoadBalancer(cluster: Resource): boolean {
  if (cluster.has(OUTBOUND_TYPE) && !is(OUTBOUND_TYPE, 'loadBalancer')(cluster)) return false;
  const subnet = cluster.text(NODE_SUBNET);
  if (subnet === undefined) return true;
  // A subnet that is managed elsewhere, or by azapi, may have routes that no association shows.
  const own = cluster.inventory.find('azurerm_subnet', subnet);
  const isOwn = own?.block.kind === 'resource' && own.block.type === own.type;
  return (
    isOwn && [routeTablesOf, natGatewaysOf].every((find) => find(cluster, subnet).length === 0)
  );
}

function mayLockNodesOut(cluster: Resource): boolean {
  return (
    isNew(cluster) &&
    surelySet(...RANGES)(cluster).length > 0 &&
    // An API server in a subnet of its own is reached by the nodes from within.
    !cluster.has('api_server_access_profile.subnet_id') &&
    !leavesByLoadBalancer(cluster) &&
    !admitsAnExit(cluster)
  );
}

function takesRangesAsInput(cluster: Resource): boolean {
  return byId(...RANGES)(cluster).some((range) => cluster.inputsBehind(range).length > 0);
}

/** AKS tests its rights on these before it starts. It joins a plain node subnet without any. */
function testedTargetsOf(cluster: Resource): string[] {
  const zones = cluster.texts('private_dns_zone_id').filter((id) => !/^(System|None)$/i.test(id));
  return [
    ...routeTablesOf(cluster, cluster.text(NODE_SUBNET)),
    ...byId(
      'api_server_access_profile.subnet_id',
      'kubelet_identity.user_assigned_identity_id',
    )(cluster),
    ...zones,
  ];
}

function testsRightsAtOnce(cluster: Resource): boolean {
  return testedTargetsOf(cluster).length > 0 || is(OUTBOUND_TYPE, 'userDefinedRouting')(cluster);
}

function accessOfControlPlane(cluster: Resource) {
  // 3.0 drops the second.
  const identities = byId('identity.identity_ids', 'identity.user_assigned_identity_id');
  const subnets = byId(NODE_SUBNET, 'default_node_pool.pod_subnet_id');
  return access(identities(cluster), [...subnets(cluster), ...testedTargetsOf(cluster)]);
}

function accessOfAutomaticCluster(cluster: Resource) {
  const targets = byId(
    'api_server_access.subnet_id',
    'hosted_system.node_subnet_id',
    'hosted_system.system_node_subnet_id',
    'private_cluster.private_dns_zone_id',
  );
  return access(cluster.texts('identity.identity_ids'), targets(cluster));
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
    otherErrors: ['context deadline exceeded'],
    remedy: 'Allow at least 60 minutes for each operation, in a timeouts block.',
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
    otherErrors: [
      'Unable to establish connection from agents to Kubernetes API server',
      'VMExtensionError_K8SAPIServerConnFail',
      'exit status=51',
    ],
    remedy:
      "Add the public address of the nodes' firewall or NAT gateway to the ranges, or suppress this finding if they hold it. If the address exists only once the cluster does, apply without authorized_ip_ranges, then add them with that address and apply again. In a CDKTF app, use AksAuthorizedIpRanges.",
    reports: [...azurerm(9604, 9342), 'Azure/AKS#1972'],
    checks: [
      afterCreate({
        resources: {
          azurerm_kubernetes_cluster: (cluster) =>
            mayLockNodesOut(cluster) && !takesRangesAsInput(cluster),
        },
        problem: LOCKS_NODES_OUT,
      }),
      afterCreate({
        resources: {
          azurerm_kubernetes_cluster: (cluster) =>
            mayLockNodesOut(cluster) && takesRangesAsInput(cluster),
        },
        problem: LOCKS_NODES_OUT,
        note: 'The ranges come from an input, which may hold that address or none at all.',
      }),
    ],
  },
  {
    id: 'aks-identity-roles-before-cluster',
    severity: 'error',
    cause:
      "While it creates a cluster, AKS uses the cluster's identity on the DNS zone, subnet, route table and kubelet identity. Referring to the identity does not wait for its roles.",
    error: 'CustomPrivateDNSZoneMissingPermissionError',
    otherErrors: [
      'CustomKubeletIdentityMissingPermissionError',
      'CustomRouteTableMissingPermission',
      'LinkedAuthorizationFailed',
      'Service principal or user-assigned identity must be given',
    ],
    remedy: "Add the identity's role assignments to the cluster's depends_on.",
    reports: [
      ...azurerm(11042, 10938),
      'Azure/Azure-Landing-Zones#2892',
      'pulumi/pulumi-azure-native#2020',
    ],
    checks: [
      needsGrant(
        {
          azurerm_kubernetes_cluster: onlyIf(testsRightsAtOnce, accessOfControlPlane),
          azurerm_kubernetes_automatic_cluster: accessOfAutomaticCluster,
        },
        roles(ANY_ROLE),
      ),
      needsGrant(
        {
          azurerm_kubernetes_cluster: onlyIf(
            (cluster) => !testsRightsAtOnce(cluster),
            accessOfControlPlane,
          ),
        },
        roles(ANY_ROLE),
        {
          note: 'AKS needs a role on a plain node subnet only later, such as for a load balancer.',
        },
      ),
    ],
  },
  {
    id: 'aks-egress-before-cluster',
    severity: 'error',
    cause:
      'AKS checks at creation that the node subnet has the route table or NAT gateway that the outbound type calls for.',
    error: 'ExistingRouteTableNotAssociatedWithSubnet',
    otherErrors: [
      'RouteTableMissingDefaultRouteError',
      'SubnetNotAssociatedWithNATGateway',
      'SubnetsNotAssociatedWithNATGateway',
    ],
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
          azurerm_nat_gateway_public_ip_association: 'nat_gateway_id',
          azurerm_nat_gateway_public_ip_prefix_association: 'nat_gateway_id',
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
    retryOn: CLUSTER_BUSY,
    remedy:
      'Make a follow-up update depend on every pool of the cluster, and make the pools refer to the cluster resource.',
    reports: [
      ...azurerm(8565),
      ...reportsIn('Azure/terraform-azurerm-aks', 418, 354, 604),
      'Azure/terraform-azurerm-avm-ptn-aks-production#25',
      'Azure/terraform-provider-azapi#889',
    ],
    checks: [
      keepsApart({ later: pools, earlier: { azurerm_kubernetes_cluster: 'id' } }),
      keepsApart({
        name: 'azapi',
        later: { azapi_update_resource: 'resource_id' },
        earlier: pools,
      }),
      takesTurns({ members: { azapi_update_resource: onlyIf(isCluster, 'resource_id') } }),
    ],
  },
];
