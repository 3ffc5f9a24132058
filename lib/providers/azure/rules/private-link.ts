import { enclosingId } from '../ids';
import type { Resource } from '../../../planner/resource';
import { mustFollow, type Rule, takesTurns } from '../../../planner/rule';
import { isDoubtful } from '../../../terraform/symbols';
import { bySubnet, SUBNET_ASSOCIATIONS, zoneLink, zoneLinks } from '../shared/networks';
import { azurerm } from '../../shared/reports';
import { byId, each, endpointTarget, itself, onlyIf } from '../../shared/selectors';
import { keepsApart } from '../../shared/shapes';
import { FLEXIBLE_SERVERS } from '../shared/types';

const targetsType = (type: RegExp) => (endpoint: Resource) =>
  endpointTarget(endpoint).some((id) => type.test(id));

/** The provider locks a Cosmos DB target. */
const targetsCosmosDb = targetsType(/\/Microsoft\.DocumentDB\/databaseAccounts\//i);

/** The provider retries the conflict that a storage account answers with. */
const targetsStorage = (endpoint: Resource) =>
  targetsType(/\/Microsoft\.Storage\/storageAccounts\//i)(endpoint) ||
  endpoint
    .texts('private_service_connection.subresource_names')
    .some((name) => /^(blob|dfs|file|queue|table|web)(_secondary)?$/.test(name));

/** If the subnet's network is unknown, any link of the zone may be the one. */
function linkOfServer(server: Resource) {
  const [zone, subnet] = [server.text('private_dns_zone_id'), server.text('delegated_subnet_id')];
  return isDoubtful(enclosingId(subnet, 'virtualNetworks') ?? '') ? zone : zoneLink(zone, subnet);
}

export const privateLinkRules: readonly Rule[] = [
  {
    id: 'private-endpoints-same-target',
    severity: 'warning',
    cause:
      'A new private endpoint updates its target, and services such as Databricks and Key Vault refuse a second update meanwhile.',
    error: 'ConcurrentUpdateError',
    remedy: 'Chain the endpoints of the target with depends_on.',
    reports: [
      ...azurerm(26373, 28135, 32261, 32095, 14364),
      'databricks/terraform-databricks-examples#177',
      'Azure/terraform-azurerm-avm-res-databricks-workspace#87',
      'Azure/azure-rest-api-specs#20289',
    ],
    checks: [
      takesTurns({
        members: {
          azurerm_private_endpoint: onlyIf(
            (endpoint) => !targetsStorage(endpoint) && !targetsCosmosDb(endpoint),
            (endpoint) => [
              ...endpointTarget(endpoint),
              endpoint.text('private_service_connection.private_connection_resource_alias'),
            ],
          ),
        },
      }),
      takesTurns({
        members: { azurerm_private_endpoint: onlyIf(targetsCosmosDb, endpointTarget) },
        lock: { minutesEach: 8, timeoutMinutes: 60 },
      }),
    ],
  },
  {
    id: 'private-endpoint-during-subnet-writes',
    severity: 'warning',
    cause:
      'Azure can turn a private endpoint away while its subnet is being updated, and endpoints do not take the lock on the subnet.',
    error: 'RetryableError',
    remedy: "Add the subnet's associations to the endpoint's depends_on.",
    reports: azurerm(21293, 16182, 30197, 28112),
    checks: [
      keepsApart({
        later: { azurerm_private_endpoint: byId('subnet_id') },
        earlier: { ...bySubnet(...SUBNET_ASSOCIATIONS), azurerm_subnet: itself },
      }),
    ],
  },
  {
    id: 'dns-link-before-flexible-server',
    severity: 'error',
    cause:
      'A flexible server needs its private DNS zone to be linked to its network, and referring to the zone does not wait for the link.',
    error: 'VnetNotLinkedToPrivateDnsZone',
    remedy: "Add the zone's virtual network link to the server's depends_on.",
    reports: [...azurerm(28079), 'hotosm/raw-data-api#83', 'aztfmod/terraform-azurerm-caf#1398'],
    checks: [
      mustFollow({
        dependents: each(FLEXIBLE_SERVERS, linkOfServer),
        prerequisites: zoneLinks,
        reverseIsSafe: true,
      }),
    ],
  },
];
