import type { Resource } from '../../../hazards/resource';
import { keepsApart, mustFollow, type Rule, takesTurns } from '../../../hazards/rule';
import { inTurns, LOCKED_QUEUE_REMEDY } from '../../shared/remedies';
import { azurerm } from '../../shared/reports';
import { each, is, mayBeTrue, onlyIf, pair } from '../../shared/selectors';
import { ANOTHER_OPERATION } from '../shared/conflicts';

const HUB_CONNECTION = 'azurerm_virtual_hub_connection';
const HUB_ROUTE = 'azurerm_virtual_hub_route_table_route';
const HUB_ROUTING = ['azurerm_virtual_hub_route_table', 'azurerm_virtual_hub_bgp_connection'];

const local = (peering: Resource) =>
  peering.idByName('azurerm_virtual_network', 'virtual_network_name');
const remote = (peering: Resource) => peering.text('remote_virtual_network_id');

export const gatewayRules: readonly Rule[] = [
  {
    id: 'gateway-before-remote-gateway-peering',
    severity: 'error',
    cause:
      'A peering that uses remote gateways is refused until the remote network has one, and a gateway takes far longer to create.',
    error: 'RemoteVnetHasNoGateways',
    remedy: "Add the remote network's gateway to the peering's depends_on.",
    reports: [
      'hashicorp/terraform#30569',
      'Azure/azure-quickstart-templates#7865',
      'Azure/terraform-azurerm-avm-res-network-virtualnetwork#57',
    ],
    checks: [
      mustFollow({
        dependents: {
          azurerm_virtual_network_peering: onlyIf(mayBeTrue('use_remote_gateways'), remote),
        },
        prerequisites: {
          azurerm_virtual_network_gateway: {
            on: 'azurerm_virtual_network',
            above: 'ip_configuration.subnet_id',
          },
        },
      }),
    ],
  },
  {
    id: 'transit-peering-before-spoke-peering',
    severity: 'error',
    cause:
      "A spoke may use the hub's gateway only once the hub's side of the peering allows transit, and nothing decides which side comes first.",
    error: 'corresponding remote peering has AllowGatewayTransit flag set to false',
    otherErrors: ['AllowGatewayTransit flag set to false'],
    remedy: "Add the hub's peering to the depends_on of the spoke's.",
    reports: [...azurerm(2872), 'Azure/terraform-azurerm-avm-res-network-virtualnetwork#57'],
    checks: [
      mustFollow({
        dependents: {
          // Were an unknown value enough here too, two such peerings would each wait for the other.
          azurerm_virtual_network_peering: onlyIf(is('use_remote_gateways', 'true'), (spoke) =>
            pair(remote(spoke), local(spoke)),
          ),
        },
        prerequisites: {
          azurerm_virtual_network_peering: onlyIf(mayBeTrue('allow_gateway_transit'), (hub) =>
            pair(local(hub), remote(hub)),
          ),
        },
        // Public configurations put the spoke first on purpose, and no report shows that failing.
        reverseIsSafe: true,
      }),
    ],
  },
  {
    id: 'vnet-gateway-connections',
    severity: 'warning',
    cause:
      'Connections that were created together on one virtual network gateway have failed, and the provider neither locks the gateway nor retries.',
    error: 'AnotherOperationInProgress',
    retryOn: ANOTHER_OPERATION,
    remedy: inTurns('the connections of one gateway'),
    reports: azurerm(10582),
    checks: [
      takesTurns({
        members: { azurerm_virtual_network_gateway_connection: 'virtual_network_gateway_id' },
      }),
    ],
  },
  {
    id: 'express-route-gateway-connections',
    severity: 'error',
    cause:
      'An ExpressRoute gateway changes one connection at a time, and the provider neither locks it nor retries.',
    error: 'AnotherOperationInProgress',
    retryOn: ANOTHER_OPERATION,
    remedy: inTurns('the connections of one gateway'),
    reports: ['Azure/Azure-Landing-Zones#4134'],
    checks: [
      takesTurns({
        members: { azurerm_express_route_connection: 'express_route_gateway_id' },
      }),
    ],
  },
  {
    id: 'virtual-hub-connection-beside-gateway',
    severity: 'warning',
    cause:
      "A gateway, a firewall and a routing intent each update their hub for many minutes without the provider's lock on it, and a connection that is made meanwhile fails.",
    error: 'InternalServerError',
    remedy: "Add the hub's gateways, firewall and routing intent to the connection's depends_on.",
    reports: ['Azure/terraform-azurerm-caf-enterprise-scale#1135'],
    checks: [
      keepsApart({
        later: { [HUB_CONNECTION]: 'virtual_hub_id' },
        earlier: {
          ...each(
            ['azurerm_express_route_gateway', 'azurerm_virtual_hub_routing_intent'],
            'virtual_hub_id',
          ),
          azurerm_firewall: 'virtual_hub.virtual_hub_id',
        },
      }),
    ],
  },
  {
    id: 'virtual-hub-queue',
    severity: 'warning',
    cause:
      'A virtual hub takes one change at a time, each for minutes. Its children wait for a lock in the provider while their timeouts run, and other stacks and aliases collide.',
    error: 'context deadline exceeded',
    otherErrors: ['ConflictError'],
    retryOn: ANOTHER_OPERATION,
    remedy: LOCKED_QUEUE_REMEDY,
    reports: [
      ...azurerm(13258, 12998, 12999),
      'Azure/terraform-provider-azapi#117',
      'Azure/bicep#3655',
    ],
    checks: [
      takesTurns({
        members: {
          ...each([HUB_CONNECTION, ...HUB_ROUTING], 'virtual_hub_id'),
          [HUB_ROUTE]: { on: 'azurerm_virtual_hub', above: 'route_table_id' },
        },
        lock: {
          minutesEach: 5,
          timeoutMinutes: { [HUB_CONNECTION]: 60, ...each([HUB_ROUTE, ...HUB_ROUTING], 30) },
        },
      }),
    ],
  },
];
