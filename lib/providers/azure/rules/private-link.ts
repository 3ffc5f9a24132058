import { enclosingId } from '../ids';
import { runsOn } from '../../../hazards/versions';
import { isSymbolic } from '../../../terraform/symbols';
import { lookup } from '../../shared/lookup';
import type { Resource } from '../../../hazards/resource';
import { keepsApart, mustFollow, type Rule, takesTurns } from '../../../hazards/rule';
import { processOf } from '../../../hazards/safeguards';
import { bySubnet, SUBNET_ASSOCIATIONS, zoneLink, zoneLinks } from '../shared/networks';
import { inTurns } from '../../shared/remedies';
import { azurerm } from '../../shared/reports';
import { each, onlyIf, pair } from '../../shared/selectors';
import { ENDPOINT_RETRIES } from '../shared/conflicts';
import { endpointTarget } from '../shared/selectors';
import { FLEXIBLE_SERVERS } from '../shared/types';

const targetsType = (type: RegExp) => (endpoint: Resource) =>
  endpointTarget(endpoint).some((id) => type.test(id));

/** The provider locks a Cosmos DB target. */
const targetsCosmosDb = targetsType(/\/Microsoft\.DocumentDB\/databaseAccounts\//i);

/** The first release after the provider came to lock every target. */
const LOCKS_TARGET = '5.4.0';
const LOCKS_SUBNET = { from: '3.19.0', before: '3.108.0' };
const REPORTED_SERVICES = /^(vault|databricks_ui_api|browser_authentication)$/i;
const targetLock = { minutesEach: 2, timeoutMinutes: 60 };

const targetsStorage = (endpoint: Resource) =>
  targetsType(/\/Microsoft\.Storage\/storageAccounts\//i)(endpoint) ||
  endpoint
    .texts('private_service_connection.subresource_names')
    .some((name) => /^(blob|dfs|file|queue|table|web)(_secondary)?$/i.test(name));

const targetsOther = (endpoint: Resource) =>
  !targetsStorage(endpoint) && !targetsCosmosDb(endpoint);

/** Reports show endpoints colliding on a vault, a Databricks workspace and a private link service. */
function targetsReported(endpoint: Resource): boolean {
  const services = endpoint.texts('private_service_connection.subresource_names');
  const isReported = (name: string) => isSymbolic(name) || REPORTED_SERVICES.test(name);
  return services.length === 0 || services.some(isReported);
}
const targetOrAlias = (endpoint: Resource) => [
  ...endpointTarget(endpoint),
  endpoint.text('private_service_connection.private_connection_resource_alias'),
];

/** For a while the provider locked each endpoint's subnet, which kept those of one subnet apart. */
function canOverlap(endpoints: readonly Resource[]): boolean {
  const locks = endpoints.map((resource) =>
    runsOn(resource, LOCKS_SUBNET) && resource.block.type === resource.type
      ? `${processOf({ resource })} ${resource.text('subnet_id') ?? ''}`
      : undefined,
  );
  return locks.includes(undefined) || new Set(locks).size > 1;
}

const networksAt = lookup({ azurerm_virtual_network: 'id' });

/** Only the link to the server's own network counts, and a network that is made here has no other name. */
function linkOfServer(server: Resource) {
  const [zone, subnet] = [server.text('private_dns_zone_id'), server.text('delegated_subnet_id')];
  const network = enclosingId(subnet, 'virtualNetworks');
  return networksAt(server, network).length > 0
    ? pair(zone, network)
    : zoneLink(server, zone, subnet);
}

export const privateLinkRules: readonly Rule[] = [
  {
    id: 'private-endpoints-same-target',
    severity: 'warning',
    cause:
      'A new private endpoint updates its target, and services such as Databricks and Key Vault refuse a second update meanwhile. The provider locks the target only from 5.4.0.',
    error: 'ConcurrentUpdateError',
    otherErrors: ['ConflictError', 'StorageAccountOperationInProgress'],
    retryOn: [
      'ConcurrentUpdateError',
      'A conflict occurred that prevented the operation from completing',
    ],
    remedy: inTurns('the endpoints of one target'),
    reports: [
      ...azurerm(26373, 28135, 32261, 32095, 14364, 33298),
      'databricks/terraform-databricks-examples#177',
      'Azure/terraform-azurerm-avm-res-databricks-workspace#87',
      'Azure/azure-rest-api-specs#20289',
    ],
    checks: [
      takesTurns({
        members: {
          azurerm_private_endpoint: onlyIf(
            (endpoint) => targetsOther(endpoint) && targetsReported(endpoint),
            targetOrAlias,
          ),
        },
        when: canOverlap,
        versions: { before: LOCKS_TARGET },
      }),
      takesTurns({
        members: {
          azurerm_private_endpoint: onlyIf(
            (endpoint) => targetsOther(endpoint) && !targetsReported(endpoint),
            targetOrAlias,
          ),
        },
        when: canOverlap,
        versions: { before: LOCKS_TARGET },
        note: 'No report shows endpoints colliding on this kind of target.',
      }),
      takesTurns({
        members: { azurerm_private_endpoint: onlyIf(targetsStorage, endpointTarget) },
        when: canOverlap,
        versions: { before: ENDPOINT_RETRIES },
      }),
      takesTurns({
        members: { azurerm_private_endpoint: onlyIf(targetsCosmosDb, endpointTarget) },
        lock: { minutesEach: 8, timeoutMinutes: 60 },
      }),
      takesTurns({
        members: { azurerm_private_endpoint: onlyIf(targetsOther, endpointTarget) },
        lock: targetLock,
        versions: { from: LOCKS_TARGET },
      }),
      takesTurns({
        members: { azurerm_private_endpoint: onlyIf(targetsStorage, endpointTarget) },
        // Between provider processes, the retry still carries them through.
        when: (endpoints) =>
          new Set(endpoints.map((resource) => processOf({ resource }))).size === 1,
        lock: targetLock,
        versions: { from: LOCKS_TARGET },
      }),
    ],
  },
  {
    id: 'private-endpoint-during-subnet-writes',
    severity: 'warning',
    cause:
      'Azure can turn a private endpoint away while its subnet is being updated, and the provider tries again only from 4.41.0.',
    error: 'RetryableError',
    retryOn: ['ReferencedResourceNotProvisioned'],
    remedy: "Add the subnet's associations to the endpoint's depends_on.",
    reports: azurerm(21293, 16182, 30197, 28112),
    checks: [
      keepsApart({
        later: { azurerm_private_endpoint: 'subnet_id' },
        earlier: { ...bySubnet(...SUBNET_ASSOCIATIONS), azurerm_subnet: 'id' },
        versions: { before: ENDPOINT_RETRIES },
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
