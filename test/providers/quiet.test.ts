// What is often taken for a hazard, or once was one.
import {
  azurerm,
  documentOf,
  endpoint,
  identity,
  idOf,
  inGroup,
  many,
  named,
  network,
  numbered,
  role,
  subnet,
} from './case';
import type { Stack } from './case';

import { review } from './review';

const stacks: Record<string, Stack> = {
  'vnet-gateway-timeout: the default has been long enough since 3.72': {
    ...subnet('GatewaySubnet'),
    'azurerm_virtual_network_gateway.gateway': {
      ...named('gateway'),
      ip_configuration: { subnet_id: '@GatewaySubnet' },
    },
  },
  'nsg-rules-in-parallel: a group accepts its rules together': {
    'azurerm_network_security_group.group': named('group'),
    ...many(50, 'azurerm_network_security_rule', {
      ...inGroup,
      network_security_group_name: '@group.name',
    }),
  },
  'private-dns-links-in-parallel: throttling is retried': {
    ...network('net'),
    ...Object.fromEntries(
      numbered(20).flatMap((name) => [
        [
          `azurerm_private_dns_zone_virtual_network_link.zone_${name}`,
          { ...inGroup, private_dns_zone_name: `${name}.internal`, virtual_network_id: '@net' },
        ],
        [
          `azurerm_private_dns_zone_virtual_network_link.net_${name}`,
          {
            ...inGroup,
            private_dns_zone_name: 'shared.internal',
            virtual_network_id: idOf(`Network/virtualNetworks/${name}`),
          },
        ],
      ]),
    ),
  },
  'role-assignment-new-principal: PrincipalNotFound is retried': {
    ...identity,
    ...network('net'),
    ...role('reader', 'Reader', '@identity.principal_id', '@net'),
    ...role('writer', 'Network Contributor', '@identity.principal_id', '@net'),
  },
  'private-endpoints-same-subnet: only a shared target matters': Object.assign(
    subnet('links'),
    ...numbered(20).map((name) =>
      endpoint(name, idOf(`KeyVault/vaults/${name}`), { subnet_id: '@links' }),
    ),
  ),
  'event-hub-authorization-rules: they are locked, and quick': {
    'azurerm_eventhub_namespace.space': named('events'),
    ...many(12, 'azurerm_eventhub_authorization_rule', {
      ...inGroup,
      namespace_name: '@space.name',
      eventhub_name: 'hub',
    }),
    ...many(12, 'azurerm_eventhub_namespace_authorization_rule', {
      ...inGroup,
      namespace_name: '@space.name',
    }),
  },
  'netapp-volume-creation: the volume in the one report was alone in its account': many(
    3,
    'azurerm_netapp_volume',
    { ...inGroup, account_name: 'files' },
  ),
};

describe.each(['4.55.0', '4.81.0', '5.2.0'])(
  'with azurerm %s, nothing is reported or added for',
  (version) => {
    test.each(Object.entries(stacks))('%s', (_, stack) => {
      expect(review(documentOf({ ...azurerm(version), ...stack }))).toEqual({
        findings: [],
        edits: [],
      });
    });
  },
);
