import {
  after,
  aliased,
  deployer,
  endpoint,
  identity,
  idOf,
  inGroup,
  many,
  named,
  ownIdentity,
  principalOf,
  role,
  SOMEBODY_ELSE,
  subnet,
} from '../case';
import type { Case } from '../case';

const CREDENTIAL = 'azurerm_federated_identity_credential';

const credentials = (argument: string): Case => ({
  rule: 'federated-credentials',
  title: `credentials on two aliases, by ${argument}`,
  stack: {
    ...identity,
    [`${CREDENTIAL}.a`]: { [argument]: '@identity' },
    [`${CREDENTIAL}.b`]: { [argument]: '@identity', ...aliased },
  },
  repair: ['b -> a'],
  nearMisses: {
    'twenty more, all on one alias': {
      b: null,
      ...many(20, CREDENTIAL, { [argument]: '@identity' }),
    },
  },
});

const delivers = (argument: string, more = {}): Case => ({
  rule: 'event-grid-role-before-subscription',
  title: `delivery to an event hub, by ${argument}`,
  stack: {
    'azurerm_eventgrid_system_topic.topic': { ...named('topic'), ...ownIdentity },
    'azurerm_eventhub_namespace.space': named('events'),
    'azurerm_eventhub.hub': { name: 'hub', namespace_id: '@space' },
    ...role('sender', 'Azure Event Hubs Data Sender', principalOf('topic'), '@space'),
    'azurerm_eventgrid_system_topic_event_subscription.feed': {
      ...inGroup,
      system_topic: '@topic.name',
      delivery_identity: { type: 'SystemAssigned' },
      [argument]: '@hub',
    },
  },
  repair: ['feed -> sender'],
  nearMisses: { 'delivery without an identity': { feed: { delivery_identity: null } } },
  ...more,
});

export const management: Case[] = [
  {
    rule: 'management-lock-last',
    title: 'a lock on a resource group',
    stack: {
      'azurerm_resource_group.group': { name: 'rg' },
      'azurerm_key_vault.vault': named('vault'),
      'azurerm_key_vault_secret.secret': { key_vault_id: '@vault' },
      'azurerm_mssql_server.sql': named('sql'),
      'azurerm_mssql_database.db': { server_id: '@sql' },
      'azurerm_mssql_database_extended_auditing_policy.audit': { database_id: '@db' },
      'azurerm_public_ip.outside': { resource_group_name: 'other' },
      'azurerm_management_lock.lock': { scope: '@group' },
    },
    repair: ['lock -> audit', 'lock -> vault'],
    nearMisses: { 'a lock on an empty group': { group: { name: 'empty' } } },
  },
  {
    rule: 'management-lock-last',
    title: 'a lock on one resource',
    stack: {
      ...subnet('inside'),
      ...subnet('outside', 'far'),
      'azurerm_monitor_diagnostic_setting.logs': { target_resource_id: '@net' },
      'azurerm_management_lock.lock': { scope: '@net' },
    },
    repair: ['lock -> inside', 'lock -> logs'],
    nearMisses: { 'a lock that comes last': { lock: after('inside', 'logs') } },
  },
  credentials('parent_id'),
  credentials('user_assigned_identity_id'),
  {
    rule: 'monitor-private-link-scope-services',
    title: 'two services in one scope',
    stack: many(2, 'azurerm_monitor_private_link_scoped_service', {
      ...inGroup,
      scope_name: 'scope',
    }),
    repair: ['n02 -> n01'],
    nearMisses: {
      'a scope of that name in another group': { n02: { resource_group_name: 'other' } },
    },
  },
  {
    rule: 'sentinel-onboarding-first',
    title: 'a rule and a connector that refer to the workspace',
    stack: {
      'azurerm_log_analytics_workspace.logs': named('logs'),
      'azurerm_sentinel_log_analytics_workspace_onboarding.onboarding': { workspace_id: '@logs' },
      'azurerm_sentinel_alert_rule_scheduled.alert': { log_analytics_workspace_id: '@logs' },
      'azurerm_sentinel_data_connector_office_365.office': { log_analytics_workspace_id: '@logs' },
    },
    repair: ['alert -> onboarding', 'office -> onboarding'],
    nearMisses: {
      'an ID that comes from the onboarding': {
        alert: { log_analytics_workspace_id: '@onboarding.workspace_id' },
        office: null,
      },
    },
  },
  {
    rule: 'app-configuration-role-before-keys',
    title: 'a key and a feature',
    stack: {
      ...deployer,
      'azurerm_app_configuration.store': named('settings'),
      ...role('owner', 'App Configuration Data Owner', '@me.object_id', '@store'),
      'azurerm_app_configuration_key.key': { configuration_store_id: '@store' },
      'azurerm_app_configuration_feature.feature': { configuration_store_id: '@store' },
    },
    repair: ['feature -> owner', 'key -> owner'],
    nearMisses: { "an application's role": { owner: { principal_id: SOMEBODY_ELSE } } },
  },
  delivers('eventhub_endpoint_id'),
  delivers('eventhub_id', { needs: 'azurerm 5' }),
  {
    rule: 'event-grid-role-before-subscription',
    title: 'dead letters, written by a user-assigned identity',
    stack: {
      ...identity,
      'azurerm_storage_account.account': named('account'),
      'azurerm_storage_container.dead': { name: 'dead', storage_account_id: '@account' },
      ...role('writer', 'Storage Blob Data Contributor', '@identity.principal_id', '@dead'),
      'azurerm_eventgrid_event_subscription.feed': {
        dead_letter_identity: { type: 'UserAssigned', user_assigned_identity: '@identity' },
        storage_blob_dead_letter_destination: {
          storage_account_id: '@account',
          storage_blob_container_name: 'dead',
        },
      },
    },
    repair: ['feed -> writer'],
    nearMisses: { 'a role on another container': { dead: { name: 'other' } } },
  },
  {
    rule: 'event-grid-role-before-subscription',
    title: "a subscription on an account, which delivers as the account's system topic",
    stack: {
      'azurerm_storage_account.account': named('account'),
      'azurerm_eventgrid_system_topic.topic': {
        ...named('topic'),
        ...ownIdentity,
        source_resource_id: '@account',
      },
      ...role(
        'sender',
        'Azure Service Bus Data Sender',
        principalOf('topic'),
        idOf('ServiceBus/namespaces/bus'),
      ),
      'azurerm_eventgrid_event_subscription.feed': {
        scope: '@account',
        delivery_identity: { type: 'SystemAssigned' },
        service_bus_queue_endpoint_id: idOf('ServiceBus/namespaces/bus/queues/files'),
      },
    },
    repair: ['feed -> sender'],
    nearMisses: {
      "another account's topic": {
        topic: { source_resource_id: idOf('Storage/storageAccounts/other') },
      },
    },
  },
  {
    rule: 'monitor-private-link-scope-services',
    title: 'an endpoint beside a service',
    stack: {
      'azurerm_monitor_private_link_scoped_service.logs': { ...inGroup, scope_name: 'scope' },
      ...endpoint('link', idOf('Insights/privateLinkScopes/scope')),
    },
    repair: ['link -> logs'],
    nearMisses: { 'a service of another scope': { logs: { scope_name: 'other' } } },
  },
  {
    rule: 'management-lock-last',
    title: 'a ReadOnly lock beside a change to its scope',
    stack: {
      'azurerm_key_vault.vault': named('vault'),
      'azurerm_key_vault_access_policy.policy': { key_vault_id: '@vault' },
      'azurerm_management_lock.lock': { scope: '@vault', lock_level: 'ReadOnly' },
    },
    repair: ['lock -> policy'],
    nearMisses: { 'a lock against deletion alone': { lock: { lock_level: 'CanNotDelete' } } },
  },
  {
    rule: 'management-lock-last',
    title: 'a lock that only forbids deletes',
    stack: {
      'azurerm_key_vault.vault': named('vault'),
      ...role('reader', 'Reader', SOMEBODY_ELSE, '@vault'),
      'azurerm_management_lock.lock': { scope: '@vault', lock_level: 'CanNotDelete' },
    },
    repair: ['lock -> reader'],
    nearMisses: {
      'a scope that is never destroyed': { vault: { lifecycle: { prevent_destroy: true } } },
    },
  },
  {
    rule: 'app-configuration-role-before-keys',
    title: 'a role for a principal that is an input',
    stack: {
      'azurerm_app_configuration.store': named('settings'),
      ...role('owner', 'App Configuration Data Owner', '${var.unknown}', '@store'),
      'azurerm_app_configuration_key.key': { configuration_store_id: '@store' },
    },
    repair: ['key -> owner'],
    nearMisses: { 'a role that only reads': { owner: { role_definition_name: 'Reader' } } },
  },
];
