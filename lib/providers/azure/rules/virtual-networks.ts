import type { Resource } from '../../../planner/resource';
import { keepsApart, mustFollow, type Rule, takesTurns } from '../../../planner/rule';
import { lookup } from '../../shared/lookup';
import {
  interfaceAssociations,
  interfaceSecurityGroup,
  SECURITY_GROUP_ASSOCIATION,
  securityRules,
  SUBNET_ASSOCIATIONS,
} from '../shared/networks';
import { azurerm, reportsIn } from '../../shared/reports';
import { byId, each, is, itself, onlyIf } from '../../shared/selectors';
import { above, byName } from '../shared/selectors';
import { quickLock } from '../../shared/shapes';
import { FLEXIBLE_SERVERS, SCALE_SETS, WEB_APPS } from '../shared/types';
import { ANOTHER_OPERATION } from '../shared/conflicts';

const networkByName = byName('azurerm_virtual_network', 'virtual_network_name');
const networkOfSubnet = above('virtualNetworks', 'subnet_id');

const subnetWrites = {
  azurerm_subnet: networkByName,
  ...each(SUBNET_ASSOCIATIONS, networkOfSubnet),
};
const peerings = {
  azurerm_virtual_network_peering: (peering: Resource) => [
    networkByName(peering),
    peering.text('remote_virtual_network_id'),
  ],
};

const INDIFFERENT_SERVICES = [
  'Microsoft.Web/serverFarms',
  'Microsoft.App/environments',
  'Microsoft.ContainerInstance/containerGroups',
  'Microsoft.DBforMySQL/flexibleServers',
  'Microsoft.DBforPostgreSQL/flexibleServers',
];

/** These take a security group as it comes, and services that inspect it share no subnet with them. */
const indifferentTenantsOf = lookup({
  azurerm_subnet: onlyIf(is('delegation.service_delegation.name', ...INDIFFERENT_SERVICES), itself),
  azurerm_network_interface: byId('ip_configuration.subnet_id'),
  azurerm_private_endpoint: byId('subnet_id'),
  azurerm_kubernetes_cluster: byId('default_node_pool.vnet_subnet_id'),
  azurerm_kubernetes_cluster_node_pool: byId('vnet_subnet_id', 'pod_subnet_id'),
  ...each(FLEXIBLE_SERVERS, byId('delegated_subnet_id')),
  ...each(SCALE_SETS, byId('network_interface.ip_configuration.subnet_id')),
  ...each(
    [...WEB_APPS, 'azurerm_function_app_flex_consumption'],
    byId('virtual_network_subnet_id'),
  ),
});

/** An empty subnet counts, since its service may be declared elsewhere. */
function mayBeInspected(association: Resource): boolean {
  return indifferentTenantsOf(association, association.text('subnet_id')).length === 0;
}

export const virtualNetworkRules: readonly Rule[] = [
  {
    id: 'vnet-peering-during-subnet-writes',
    severity: 'warning',
    cause:
      'A peering fails while either network is updating a subnet. The provider stopped retrying that in 3.49.0, and keeps the two apart only from 5.0.0, within one provider configuration.',
    error: 'ReferencedResourceNotProvisioned',
    otherErrors: ['is PutSubnetOperation'],
    retryOn: [...ANOTHER_OPERATION, 'ReferencedResourceNotProvisioned'],
    remedy: "Add the subnets and subnet associations of both networks to the peering's depends_on.",
    reports: [
      ...azurerm(2605, 24150, 3392),
      ...reportsIn('Azure-Samples/azuresandbox', 267, 329),
      'Azure-Terraform/terraform-azurerm-virtual-network#79',
      'databricks/terraform-databricks-sra#253',
      'hashicorp/terraform#21358',
    ],
    checks: [
      keepsApart({
        later: peerings,
        earlier: subnetWrites,
        versions: { from: '3.49.0', before: '5.0.0' },
      }),
      keepsApart({
        shareLock: true,
        later: peerings,
        earlier: subnetWrites,
        versions: { from: '5.0.0' },
      }),
    ],
  },
  {
    id: 'vnet-subnet-writes-across-stacks',
    severity: 'warning',
    cause:
      "A virtual network takes one change at a time, and the provider's lock does not reach other stacks, other aliases or azapi.",
    error: 'AnotherOperationInProgress',
    retryOn: ANOTHER_OPERATION,
    remedy:
      'Write to the network through one provider configuration, or let the writes take turns.',
    reports: [
      ...azurerm(3780, 26980, 27036),
      'gruntwork-io/terragrunt#1682',
      'microsoft/AzureTRE#2222',
    ],
    checks: [
      takesTurns({
        members: {
          ...subnetWrites,
          azurerm_virtual_network_dns_servers: byId('virtual_network_id'),
        },
        lock: quickLock,
      }),
    ],
  },
  {
    id: 'vnet-name-locks-in-v5',
    severity: 'warning',
    cause:
      "From 5.0.0, subnets and their associations lock a network by its ID, while firewalls, Redis caches and App Service connections still lock its name, so they overlap. The same holds for an interface's security group and its other associations.",
    error: 'AnotherOperationInProgress',
    retryOn: ANOTHER_OPERATION,
    remedy: 'Make the one kind depend on the other.',
    reports: azurerm(32847),
    checks: [
      keepsApart({
        later: {
          azurerm_firewall: above('virtualNetworks', 'ip_configuration.subnet_id'),
          azurerm_redis_cache: networkOfSubnet,
          azurerm_app_service_virtual_network_swift_connection: networkOfSubnet,
        },
        earlier: subnetWrites,
        versions: { from: '5.0.0' },
      }),
      keepsApart({
        later: interfaceAssociations,
        earlier: interfaceSecurityGroup,
        versions: { from: '5.0.0' },
      }),
    ],
  },
  {
    id: 'nsg-rules-before-subnet-association',
    severity: 'warning',
    cause:
      'A subnet can receive a security group whose rules are incomplete, which services such as Bastion and Application Gateway refuse.',
    error: 'NetworkSecurityGroupNotCompliantForAzureBastionSubnet',
    otherErrors: ['ApplicationGatewaySubnetInboundTrafficBlockedByNetworkSecurityGroup'],
    remedy: "Add the group's rules to the association's depends_on.",
    reports: [...azurerm(14434, 5232), 'Esri/arcgis-gitops#171'],
    checks: [
      mustFollow({
        dependents: {
          [SECURITY_GROUP_ASSOCIATION]: onlyIf(mayBeInspected, byId('network_security_group_id')),
        },
        prerequisites: securityRules,
        reverseIsSafe: true,
      }),
    ],
  },
];
