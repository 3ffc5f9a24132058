import {
  after,
  chain,
  idOf,
  inGroup,
  longQueue,
  many,
  named,
  network,
  numbered,
  subnet,
} from '../case';
import type { Case, Stack } from '../case';

const RULE_GROUP = 'azurerm_firewall_policy_rule_collection_group';

const hubAndSpoke: Stack = {
  ...subnet('GatewaySubnet', 'hub'),
  ...network('spoke'),
  'azurerm_virtual_network_gateway.gateway': {
    ...named('gateway'),
    ip_configuration: { subnet_id: '@GatewaySubnet' },
  },
  'azurerm_virtual_network_peering.toHub': {
    ...inGroup,
    virtual_network_name: '@spoke.name',
    remote_virtual_network_id: '@hub',
    use_remote_gateways: true,
  },
  'azurerm_virtual_network_peering.toSpoke': {
    ...inGroup,
    virtual_network_name: '@hub.name',
    remote_virtual_network_id: '@spoke',
    allow_gateway_transit: true,
  },
};
const plainPeering = {
  'a peering that uses no gateway': { toHub: { use_remote_gateways: false } },
};
const policy = { 'azurerm_firewall_policy.policy': named('policy') };
const onPolicy = { firewall_policy_id: '@policy' };

/** Two of a type whose one argument names a parent that takes one at a time. */
const twoOn = (rule: string, type: string, argument: string, parent: string): Case => ({
  rule,
  title: 'two connections on one gateway',
  stack: many(2, type, { [argument]: idOf(`${parent}/east`) }),
  repair: ['n02 -> n01'],
  nearMisses: { 'two gateways': { n02: { [argument]: idOf(`${parent}/west`) } } },
});

export const gateways: Case[] = [
  {
    rule: 'gateway-before-remote-gateway-peering',
    title: 'a hub and a spoke',
    stack: hubAndSpoke,
    repair: ['toHub -> gateway'],
    nearMisses: plainPeering,
  },
  {
    rule: 'transit-peering-before-spoke-peering',
    title: 'a hub and a spoke',
    stack: hubAndSpoke,
    repair: ['toHub -> toSpoke'],
    nearMisses: {
      ...plainPeering,
      'a hub that waits for the spoke': { toSpoke: { depends_on: ['toHub'] } },
      "another spoke's peering": {
        toSpoke: { remote_virtual_network_id: idOf('Network/virtualNetworks/other') },
      },
    },
  },
  twoOn(
    'vnet-gateway-connections',
    'azurerm_virtual_network_gateway_connection',
    'virtual_network_gateway_id',
    'Network/virtualNetworkGateways',
  ),
  twoOn(
    'express-route-gateway-connections',
    'azurerm_express_route_connection',
    'express_route_gateway_id',
    'Network/expressRouteGateways',
  ),
  longQueue('virtual-hub-queue', 13, 'azurerm_virtual_hub_connection', {
    virtual_hub_id: idOf('Network/virtualHubs/hub'),
  }),
  longQueue('virtual-hub-queue', 7, 'azurerm_virtual_hub_route_table_route', {
    route_table_id: idOf('Network/virtualHubs/hub/hubRouteTables/table'),
  }),
  longQueue('firewall-policy-rule-group-queue', 7, RULE_GROUP, onPolicy, policy),
  {
    rule: 'firewall-policy-rule-group-queue',
    title: 'five groups behind a new firewall',
    stack: { ...policy, 'azurerm_firewall.firewall': onPolicy, ...many(5, RULE_GROUP, onPolicy) },
    repair: chain(['firewall', ...numbered(5)]),
    nearMisses: {
      'four groups': { n05: null },
      'a firewall that comes last': { firewall: after(...numbered(5)) },
    },
  },
  {
    rule: 'ip-groups-used-by-firewall',
    title: 'entries of two groups that one policy uses',
    stack: {
      ...policy,
      'azurerm_ip_group.from': named('from'),
      'azurerm_ip_group.to': named('to'),
      'azurerm_ip_group_cidr.a': { ip_group_id: '@from' },
      'azurerm_ip_group_cidr.b': { ip_group_id: '@to' },
      [`${RULE_GROUP}.rules`]: {
        ...onPolicy,
        network_rule_collection: {
          rule: { source_ip_groups: ['@from'], destination_ip_groups: ['@to'] },
        },
      },
    },
    repair: ['b -> a', 'rules -> b'],
    nearMisses: {
      'groups that no rule uses': { rules: { network_rule_collection: null } },
      'entries of one group, ahead of the rules': {
        b: { ip_group_id: '@from' },
        rules: after('a', 'b'),
      },
    },
  },
  {
    rule: 'virtual-hub-connection-beside-gateway',
    title: 'a connection beside the firewall',
    stack: {
      'azurerm_virtual_hub.hub': named('hub'),
      'azurerm_firewall.firewall': { virtual_hub: { virtual_hub_id: '@hub' } },
      'azurerm_virtual_hub_connection.spoke': { virtual_hub_id: '@hub' },
    },
    repair: ['spoke -> firewall'],
    nearMisses: { 'the other order': { firewall: after('spoke') } },
  },
];
