import { enclosingId } from '../ids';
import type { Resource } from '../../../hazards/resource';
import type { ParentSources } from '../../../hazards/rule';
import { lookup } from '../../shared/lookup';
import { byId, each, pair } from '../../shared/selectors';

export const SECURITY_GROUP_ASSOCIATION = 'azurerm_subnet_network_security_group_association';
export const ROUTE_TABLE_ASSOCIATION = 'azurerm_subnet_route_table_association';
export const NAT_GATEWAY_ASSOCIATION = 'azurerm_subnet_nat_gateway_association';
export const SUBNET_ASSOCIATIONS = [
  SECURITY_GROUP_ASSOCIATION,
  ROUTE_TABLE_ASSOCIATION,
  NAT_GATEWAY_ASSOCIATION,
];

/** Selects associations by their subnet. */
export function bySubnet(...associations: string[]): ParentSources {
  return each(associations, 'subnet_id');
}

/** Finds what an association attaches to a subnet. */
function attachedBy(association: string, argument: string) {
  const associationsOf = lookup(bySubnet(association));
  return (from: Resource, subnet: string | undefined): string[] =>
    associationsOf(from, subnet).flatMap(byId(argument));
}

export const securityGroupsOf = attachedBy(SECURITY_GROUP_ASSOCIATION, 'network_security_group_id');
export const routeTablesOf = attachedBy(ROUTE_TABLE_ASSOCIATION, 'route_table_id');
export const natGatewaysOf = attachedBy(NAT_GATEWAY_ASSOCIATION, 'nat_gateway_id');

/** Selects the associations of a network interface, but for its security group. */
export const interfaceAssociations = each(
  [
    'azurerm_network_interface_backend_address_pool_association',
    'azurerm_network_interface_application_gateway_backend_address_pool_association',
    'azurerm_network_interface_application_security_group_association',
    'azurerm_network_interface_nat_rule_association',
  ],
  'network_interface_id',
);
export const interfaceSecurityGroup = {
  azurerm_network_interface_security_group_association: 'network_interface_id',
};

/** Selects security rules by their group. */
export const securityRules: ParentSources = {
  azurerm_network_security_rule: {
    on: 'azurerm_network_security_group',
    named: 'network_security_group_name',
  },
};

/** Selects the links of a private DNS zone by the zone alone, and by `zoneLink`. */
export const zoneLinks: ParentSources = {
  azurerm_private_dns_zone_virtual_network_link: (link) => {
    const zone =
      link.text('private_dns_zone_id') ??
      link.idByName('azurerm_private_dns_zone', 'private_dns_zone_name');
    return [zone, pair(zone, link.text('virtual_network_id'))];
  },
};

const linksAt = lookup(zoneLinks);

/** Selects the link between a zone and the network of a subnet. Where none is seen, any could be it. */
export function zoneLink(from: Resource, zone: string | undefined, subnet: string | undefined) {
  const own = pair(zone, enclosingId(subnet, 'virtualNetworks'));
  return linksAt(from, own).length > 0 ? own : zone;
}
