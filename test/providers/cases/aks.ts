import {
  after,
  azurerm,
  chain,
  identity,
  idOf,
  inGroup,
  longQueue,
  many,
  named,
  numbered,
  ownIdentity,
  role,
  subnet,
} from '../case';
import type { Case, Stack } from '../case';

const POOL = 'azurerm_kubernetes_cluster_node_pool';
const subnetIn = (net: string, name: string) =>
  idOf(`Network/virtualNetworks/${net}/subnets/${name}`);

const cluster = (more = {}): Stack => ({
  ...subnet('nodes'),
  'azurerm_kubernetes_cluster.aks': {
    ...named('aks'),
    ...ownIdentity,
    default_node_pool: { vnet_subnet_id: '@nodes' },
    ...more,
  },
});
const outbound = (type: string) => ({ network_profile: { outbound_type: type } });
const ranges = (...list: string[]) => ({
  api_server_access_profile: { authorized_ip_ranges: list },
});
const routes: Stack = {
  'azurerm_route_table.table': named('table'),
  'azurerm_subnet_route_table_association.routed': {
    subnet_id: '@nodes',
    route_table_id: '@table',
  },
};
const natGateway: Stack = {
  'azurerm_nat_gateway.nat': named('nat'),
  'azurerm_public_ip.ip': named('ip'),
  'azurerm_subnet_nat_gateway_association.attached': {
    subnet_id: '@nodes',
    nat_gateway_id: '@nat',
  },
  'azurerm_nat_gateway_public_ip_association.exit': {
    nat_gateway_id: '@nat',
    public_ip_address_id: '@ip',
  },
};

export const aks: Case[] = [
  longQueue(
    'aks-node-pool-subnet-queue',
    9,
    POOL,
    { vnet_subnet_id: '@nodes' },
    { ...subnet('nodes'), ...azurerm('4.68.0') },
  ),
  {
    rule: 'aks-node-pool-subnet-queue',
    title: 'subnets of two networks have one name before 4.68',
    stack: {
      ...azurerm('4.67.0'),
      ...many(9, POOL, { vnet_subnet_id: subnetIn('east', 'nodes') }),
      [`${POOL}.n09`]: { vnet_subnet_id: subnetIn('west', 'nodes') },
    },
    repair: chain(numbered(9)),
    nearMisses: {
      '4.68, which locks the ID': azurerm('4.68.0'),
      'another name': { n09: { vnet_subnet_id: subnetIn('west', 'workers') } },
    },
  },
  {
    rule: 'aks-node-pool-subnet-queue',
    title: 'subnets of one network on the last 3.x',
    stack: {
      ...azurerm('~> 3.0'),
      ...many(9, POOL, { vnet_subnet_id: subnetIn('east', 'nodes') }),
      [`${POOL}.n09`]: { vnet_subnet_id: subnetIn('east', 'workers') },
    },
    repair: chain(numbered(9)),
    nearMisses: {
      '4.6, which has no lock': azurerm('4.6.0'),
      'another network': { n09: { vnet_subnet_id: subnetIn('west', 'workers') } },
    },
  },
  {
    rule: 'aks-node-pools-shared-vnet',
    title: 'pools that share a pod subnet, in a version with no lock',
    stack: {
      ...azurerm('4.16.0'),
      ...many(2, POOL, {
        vnet_subnet_id: subnetIn('net', 'nodes'),
        pod_subnet_id: subnetIn('net', 'pods'),
      }),
    },
    repair: ['n02 -> n01'],
    nearMisses: {
      '4.5, which locks the network': azurerm('4.5.0'),
      '4.39, which locks the subnets': azurerm('4.39.0'),
    },
  },
  {
    rule: 'aks-node-pools-shared-vnet',
    title: 'pools in two subnets of one network',
    stack: {
      ...subnet('nodes'),
      [`${POOL}.a`]: { vnet_subnet_id: '@nodes' },
      [`${POOL}.b`]: { vnet_subnet_id: subnetIn('NET', 'other') },
    },
    repair: ['b -> a'],
    noteUnless: { a: { pod_subnet_id: subnetIn('net', 'pods') } },
    nearMisses: {
      'two networks': { b: { vnet_subnet_id: subnetIn('far', 'other') } },
      'the last 3.x, which locks the network': azurerm('~> 3.0'),
      'one subnet, which the provider locks': { b: { vnet_subnet_id: subnetIn('net', 'nodes') } },
    },
  },
  {
    rule: 'aks-extension-timeout',
    title: 'Flux with the default timeouts',
    stack: { 'azurerm_kubernetes_cluster_extension.flux': { extension_type: 'Microsoft.Flux' } },
    repair: ['flux create 60m', 'flux update 60m', 'flux delete 60m'],
    nearMisses: {
      'another extension': { flux: { extension_type: 'microsoft.dapr' } },
      'long timeouts': { flux: { timeouts: { create: '1h', update: '90m', delete: '2h' } } },
    },
  },
  {
    rule: 'aks-authorized-ip-ranges',
    title: 'ranges as they were written before 4.0',
    stack: { ...cluster({ api_server_authorized_ip_ranges: ['20.50.0.0/24'] }), ...natGateway },
    onlyReports: ['aks'],
    nearMisses: { 'an empty list': { aks: { api_server_authorized_ip_ranges: [] } } },
  },
  {
    rule: 'aks-authorized-ip-ranges',
    title: 'ranges from an input',
    stack: { 'variable.office': {}, ...cluster(ranges('${var.office}')), ...natGateway },
    onlyReports: ['aks'],
    noteUnless: { office: { default: '20.50.0.0/24' } },
    nearMisses: { 'no ranges': { aks: ranges() } },
  },
  {
    rule: 'aks-authorized-ip-ranges',
    title: 'ranges that leave out the NAT gateway',
    stack: { ...cluster(ranges('20.50.0.0/24')), ...natGateway },
    onlyReports: ['aks'],
    nearMisses: {
      "ranges with the gateway's address": { aks: ranges('20.50.0.0/24', '@ip.ip_address/32') },
      'a list of unknown length to which it is added': {
        aks: {
          api_server_access_profile: {
            authorized_ip_ranges: '${concat(var.offices, [azurerm_public_ip.ip.ip_address])}',
          },
        },
      },
      'an API server within the network': {
        aks: {
          api_server_access_profile: {
            authorized_ip_ranges: ['20.50.0.0/24'],
            subnet_id: subnetIn('net', 'api'),
          },
        },
      },
      'a subnet that leaves by the load balancer': { attached: null },
      'no ranges': { aks: { api_server_access_profile: null } },
    },
  },
  {
    rule: 'aks-authorized-ip-ranges',
    title: "ranges, and somebody else's subnet",
    stack: cluster({
      ...ranges('20.50.0.0/24'),
      default_node_pool: { vnet_subnet_id: subnetIn('shared', 'nodes') },
    }),
    onlyReports: ['aks'],
    nearMisses: { 'a network that AKS manages': { aks: { default_node_pool: {} } } },
  },
  {
    rule: 'aks-identity-roles-before-cluster',
    title: 'roles on the network, the route table and the zone',
    stack: {
      ...identity,
      ...routes,
      'azurerm_private_dns_zone.zone': named('privatelink.westeurope.azmk8s.io'),
      ...cluster({
        identity: { type: 'UserAssigned', identity_ids: ['@identity'] },
        private_dns_zone_id: '@zone',
      }),
      ...role('onNet', 'Network Contributor', '@identity.principal_id', '@net'),
      ...role('onTable', 'Network Contributor', '@identity.principal_id', '@table'),
      ...role('onZone', 'Private DNS Zone Contributor', '@identity.principal_id', '@zone'),
      ...role('unrelated', 'Reader', '@identity.principal_id', idOf('KeyVault/vaults/vault')),
    },
    repair: ['aks -> onNet', 'aks -> onTable', 'aks -> onZone'],
    nearMisses: {
      'a system-assigned identity': { aks: ownIdentity },
      'roles that come first': { aks: after('onNet', 'onTable', 'onZone') },
    },
  },
  {
    rule: 'aks-identity-roles-before-cluster',
    title: 'a role on a plain node subnet',
    stack: {
      ...identity,
      ...subnet('nodes'),
      ...cluster({ identity: { type: 'UserAssigned', identity_ids: ['@identity'] } }),
      ...role('onNet', 'Network Contributor', '@identity.principal_id', '@net'),
    },
    repair: ['aks -> onNet'],
    noteUnless: { aks: { network_profile: { outbound_type: 'userDefinedRouting' } } },
    nearMisses: { 'a system-assigned identity': { aks: ownIdentity } },
  },
  {
    rule: 'aks-egress-before-cluster',
    title: 'user-defined routing',
    stack: {
      ...cluster(outbound('userDefinedRouting')),
      ...routes,
      'azurerm_route.all': {
        ...inGroup,
        route_table_name: '@table.name',
        address_prefix: '0.0.0.0/0',
      },
      'azurerm_route.office': {
        ...inGroup,
        route_table_name: '@table.name',
        address_prefix: '10.9.0.0/16',
      },
    },
    repair: ['aks -> all', 'aks -> routed'],
    nearMisses: { 'a load balancer': { aks: outbound('loadBalancer') } },
  },
  {
    rule: 'aks-egress-before-cluster',
    title: 'a NAT gateway',
    stack: { ...cluster(outbound('userAssignedNATGateway')), ...natGateway },
    repair: ['aks -> attached', 'aks -> exit'],
    nearMisses: {
      "another subnet's gateway": { attached: { subnet_id: subnetIn('net', 'other') } },
    },
  },
  {
    rule: 'aks-cluster-update-during-pool-operation',
    title: 'a pool that names its cluster as text',
    stack: {
      ...cluster(),
      [`${POOL}.pool`]: { kubernetes_cluster_id: idOf('ContainerService/managedClusters/aks') },
    },
    repair: ['pool -> aks'],
    nearMisses: { 'a reference': { pool: { kubernetes_cluster_id: '@aks' } } },
  },
  {
    rule: 'aks-cluster-update-during-pool-operation',
    title: 'a follow-up update',
    needs: 'azapi',
    stack: {
      ...cluster(),
      [`${POOL}.pool`]: { kubernetes_cluster_id: '@aks' },
      'azapi_update_resource.update': { resource_id: '@aks' },
    },
    repair: ['update -> pool'],
    nearMisses: {
      'an update ahead of the pools': { pool: after('update') },
      'an update of something else': { update: { resource_id: '@net' } },
    },
  },
];
