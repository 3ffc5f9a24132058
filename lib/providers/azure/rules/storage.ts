import type { Resource } from '../../../hazards/resource';
import {
  afterCreate,
  keepsApart,
  mustFollow,
  type Rule,
  type ParentSources,
} from '../../../hazards/rule';
import { runsOn } from '../../../hazards/versions';
import { needsDeployerGrant, roles } from '../shared/grants';
import { lookup, withDataSources } from '../../shared/lookup';
import { azurerm } from '../../shared/reports';
import {
  byId,
  each,
  is,
  isNew,
  itself,
  mayBeFalse,
  onlyIf,
  pair,
  selected,
} from '../../shared/selectors';
import { ENDPOINT_RETRIES } from '../shared/conflicts';
import { endpointTarget } from '../shared/selectors';

const DATA_LAKE = [
  'azurerm_storage_data_lake_gen2_filesystem',
  'azurerm_storage_data_lake_gen2_path',
];

/** By the word in a type, the service of an endpoint where that is called otherwise. */
const SERVICES: Readonly<Record<string, string>> = {
  container: 'blob',
  data: 'dfs',
  share: 'file',
};

const endpoints = { azurerm_private_endpoint: endpointTarget };
const endpointsOf = lookup(endpoints);

// Contents often give only the account's name, which is unique in all of Azure, so it is the key.
const accountByName = byId('storage_account_name');
const accountById = byId('storage_account_id');
// An ID that is unknown has to stand in for the name.
const namesIn = (ids: string[]) =>
  ids.map((id) => /\/storageAccounts\/([^/]+)/i.exec(id)?.[1] ?? id.replace(/\/.*/, ''));
const accountOf = (resource: Resource) => [
  ...accountByName(resource),
  ...namesIn(accountById(resource)),
];

const sharesAt = lookup({
  azurerm_storage_share: (share) => [share.id, share.attribute('url')],
  'data.azurerm_storage_share': 'id',
});

function accountOfFile(file: Resource) {
  return byId(
    'storage_share_url',
    'storage_share_id',
  )(file).flatMap((share) => [
    /^https:\/\/([^./]+)\.file\./.exec(share)?.[1],
    ...sharesAt(file, share).flatMap(accountOf),
  ]);
}

/** What the provider writes through the account's own endpoints, where its firewall applies. */
const contents: ParentSources = {
  ...each(DATA_LAKE, (item: Resource) => namesIn(accountById(item))),
  // With storage_account_id, these go through Resource Manager instead.
  ...each(
    [
      'azurerm_storage_container',
      'azurerm_storage_queue',
      'azurerm_storage_share',
      'azurerm_storage_table',
    ],
    accountByName,
  ),
  azurerm_storage_blob: (blob) => [
    ...accountByName(blob),
    ...namesIn(blob.texts('storage_container_id')),
  ],
  ...each(['azurerm_storage_share_directory', 'azurerm_storage_share_file'], accountOfFile),
};
const contentsOf = lookup(contents);

/** Rules that admit any address or subnet are taken to admit the deployer's. */
function admitsNobody(resource: Resource, prefix = ''): boolean {
  return (
    is(`${prefix}default_action`, 'Deny')(resource) &&
    !resource.has(`${prefix}ip_rules`) &&
    !resource.has(`${prefix}virtual_network_subnet_ids`)
  );
}

function locksDeployerOut(account: Resource): boolean {
  return (
    admitsNobody(account, 'network_rules.') &&
    endpointsOf(account, account.id).length === 0 &&
    contentsOf(account, account.attribute('name')).length > 0 &&
    isNew(account)
  );
}

const accountsNamed = lookup(
  withDataSources(['azurerm_storage_account'], (account) => account.attribute('name')),
);

const accountsOf = (content: Resource) =>
  selected(contents[content.type] ?? accountByName, content).flatMap((name) =>
    accountsNamed(content, name),
  );

/** Before this release, file systems and paths never used the account's key. */
const DATA_LAKE_TAKES_KEYS = '3.96.0';

const signsInWithRoles = (content: Resource) => content.setting('storage_use_azuread') === 'true';

/** With `storage_use_azuread`, which an account without keys needs, the deployer writes as itself. */
function keylessAccountOf(content: Resource) {
  const usesRoles = signsInWithRoles(content);
  return accountsOf(content)
    .filter((account) => usesRoles || account.flag('shared_access_key_enabled') === false)
    .map(itself);
}

function isPrivate(account: Resource): boolean {
  return (
    account.block.kind === 'resource' &&
    (mayBeFalse('public_network_access_enabled')(account) ||
      admitsNobody(account, 'network_rules.'))
  );
}

/** Selects the endpoint, by account and service, through which a content is written. */
function privatePathTo(content: Resource) {
  const kind = content.type.split('_')[2] ?? '';
  return accountsOf(content)
    .filter(isPrivate)
    .map(({ id }) => pair(id, SERVICES[kind] ?? kind));
}

const settings = each(
  ['azurerm_storage_account_network_rules', 'azurerm_storage_account_customer_managed_key'],
  accountById,
);

export const storageRules: readonly Rule[] = [
  {
    id: 'storage-role-before-data-plane',
    severity: 'error',
    cause:
      "With storage_use_azuread, the account's data endpoint refuses the deployer until it has a data role. Before azurerm 3.96, that held for every file system and path.",
    error: '403 AuthorizationPermissionMismatch',
    otherErrors: [
      'AuthorizationPermissionMismatch',
      'not authorized to perform this operation using this permission',
      'datalakestore.Client#GetProperties: Failure responding to request: StatusCode=403',
      'StatusCode=403',
      'unexpected status 403',
    ],
    remedy:
      "Add the deployer's Storage Blob Data assignment to depends_on. A new role may also need a time_sleep to take effect.",
    reports: azurerm(6659, 17502, 16958),
    checks: [
      ...needsDeployerGrant(
        {
          ...each(DATA_LAKE, (item: Resource) =>
            signsInWithRoles(item) || runsOn(item, { before: DATA_LAKE_TAKES_KEYS })
              ? accountById(item)
              : keylessAccountOf(item),
          ),
          ...each(['azurerm_storage_blob', 'azurerm_storage_container'], keylessAccountOf),
        },
        roles(/^Storage Blob Data (Owner|Contributor)$/i),
      ),
    ],
  },
  {
    id: 'storage-endpoint-before-contents',
    severity: 'error',
    cause:
      'The blobs, files and file systems of an account that is closed to public networks can be written only once its private endpoint exists.',
    error: '403 AuthorizationFailure',
    otherErrors: [
      'AuthorizationFailure',
      'This request is not authorized to perform this operation.',
    ],
    remedy:
      "Add the account's private endpoint to depends_on. A container or share needs none if it names the account by storage_account_id.",
    reports: [...azurerm(2977), 'Azure/terraform-azurerm-avm-res-storage-storageaccount#104'],
    checks: [
      mustFollow({
        dependents: each(Object.keys(contents), privatePathTo),
        prerequisites: {
          azurerm_private_endpoint: (endpoint) =>
            endpoint
              .texts('private_service_connection.subresource_names')
              .map((service) => pair(endpointTarget(endpoint)[0], service)),
        },
        reverseIsSafe: true,
        oneIsEnough: true,
      }),
    ],
  },
  {
    id: 'storage-account-exclusive-writes',
    severity: 'warning',
    cause:
      'A storage account refuses new network rules or a new key while a private endpoint is connecting, and the provider retries only the endpoint.',
    error: 'StorageAccountOperationInProgress',
    retryOn: ['StorageAccountOperationInProgress'],
    remedy: "Add the account's private endpoints to depends_on.",
    reports: [...azurerm(29351, 28112), 'Azure/bicep-registry-modules#6001'],
    checks: [
      keepsApart({ later: settings, earlier: endpoints, versions: { before: ENDPOINT_RETRIES } }),
      keepsApart({
        later: settings,
        earlier: endpoints,
        versions: { from: ENDPOINT_RETRIES },
        note: 'In the reports it is the endpoint that fails, and the provider retries that.',
      }),
    ],
  },
  {
    id: 'storage-firewall-after-contents',
    severity: 'warning',
    cause:
      'Once a storage account denies by default, the provider can no longer write its blobs, files and file systems from an address that the rules leave out.',
    error: '403 AuthorizationFailure',
    otherErrors: [
      'AuthorizationFailure',
      'This request is not authorized to perform this operation.',
    ],
    remedy:
      "Put the rules in azurerm_storage_account_network_rules, with the contents in its depends_on. Later runs read the contents again, so admit the deployer's address too.",
    reports: [...azurerm(2977, 18788), 'hashicorp/terraform#22674'],
    checks: [
      mustFollow({
        dependents: {
          azurerm_storage_account_network_rules: onlyIf(admitsNobody, accountOf),
        },
        prerequisites: contents,
        reverseIsSafe: true,
      }),
      afterCreate({
        resources: { azurerm_storage_account: locksDeployerOut },
        problem: 'admits no address from the start, yet has contents to be written',
      }),
    ],
  },
];
