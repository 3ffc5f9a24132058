import {
  aliased,
  azurerm,
  endpoint,
  idOf,
  inGroup,
  longQueue,
  many,
  named,
  ownIdentity,
  principalOf,
  role,
  subnet,
} from '../case';
import type { Case } from '../case';

const POSTGRES = 'azurerm_postgresql_flexible_server';
const MYSQL = 'azurerm_mysql_flexible_server';
const COSMOS_ROLE = 'azurerm_cosmosdb_sql_role_assignment';

const primary = { [`${POSTGRES}.primary`]: named('primary') };
const replica = { create_mode: 'Replica', source_server_id: '@primary' };
const onPrimary = { server_id: '@primary' };
const onMysql = { ...inGroup, server_name: 'mysql' };
const cosmos = { 'azurerm_cosmosdb_account.cosmos': named('cosmos') };
const onCosmos = { ...inGroup, account_name: '@cosmos.name' };
const serverInZone = {
  ...subnet('data'),
  'azurerm_private_dns_zone.zone': named('db.mysql.database.azure.com'),
  [`${MYSQL}.server`]: { delegated_subnet_id: '@data', private_dns_zone_id: '@zone' },
};
const linkToFarNetwork = {
  'a link to another network': {
    link: { virtual_network_id: idOf('Network/virtualNetworks/far') },
  },
};

export const databases: Case[] = [
  {
    rule: 'kusto-cluster-writes',
    title: 'a key, an endpoint and a script',
    stack: {
      'azurerm_kusto_cluster.kusto': named('logs'),
      'azurerm_kusto_database.db': { ...named('db'), cluster_name: '@kusto.name' },
      'azurerm_kusto_cluster_customer_managed_key.key': { cluster_id: '@kusto' },
      'azurerm_kusto_cluster_managed_private_endpoint.link': { ...inGroup, cluster_name: 'logs' },
      'azurerm_kusto_script.script': { database_id: '@db' },
    },
    repair: ['link -> key', 'script -> link'],
    nearMisses: {
      'a cluster for each': {
        link: { resource_group_name: 'other' },
        db: { cluster_name: 'metrics' },
      },
    },
  },
  longQueue(
    'postgres-flexible-server-children',
    31,
    `${POSTGRES}_firewall_rule`,
    onPrimary,
    primary,
  ),
  {
    rule: 'postgres-flexible-server-children',
    title: 'children on two aliases',
    stack: {
      ...primary,
      [`${POSTGRES}_active_directory_administrator.admin`]: {
        ...inGroup,
        server_name: '@primary.name',
        ...aliased,
      },
      [`${POSTGRES}_database.db`]: onPrimary,
    },
    repair: ['db -> admin'],
    nearMisses: { 'one alias': { db: aliased } },
  },
  longQueue('postgres-replica-queue', 5, POSTGRES, replica, primary),
  {
    rule: 'postgres-replica-queue',
    title: 'a database behind two replicas',
    stack: { ...primary, ...many(2, POSTGRES, replica), [`${POSTGRES}_database.db`]: onPrimary },
    repair: ['n02 -> n01', 'db -> n02'],
    nearMisses: {
      'one replica': { n02: null },
      'a restored copy': { n02: { create_mode: 'PointInTimeRestore' } },
    },
  },
  {
    rule: 'postgres-replicas-before-virtual-endpoint',
    title: 'a replica that the endpoint does not name',
    stack: {
      ...primary,
      ...many(2, POSTGRES, replica),
      [`${POSTGRES}_virtual_endpoint.writer`]: {
        source_server_id: '@primary',
        replica_server_id: '@n01',
      },
    },
    repair: ['writer -> n02'],
    nearMisses: { 'one replica': { n02: null } },
  },
  longQueue('mysql-flexible-server-children', 61, `${MYSQL}_configuration`, onMysql),
  {
    rule: 'mysql-flexible-server-children',
    title: 'a setting beside a database and the administrator',
    stack: {
      [`${MYSQL}_configuration.setting`]: onMysql,
      'azurerm_mysql_flexible_database.db': onMysql,
      [`${MYSQL}_active_directory_administrator.admin`]: {
        server_id: idOf('DBforMySQL/flexibleServers/mysql'),
      },
    },
    repair: ['setting -> admin', 'setting -> db'],
    nearMisses: { "another server's setting": { setting: { server_name: 'other' } } },
  },
  {
    rule: 'dns-link-before-flexible-server',
    title: 'a link that names its zone, as in 4.x',
    stack: {
      ...serverInZone,
      'azurerm_private_dns_zone_virtual_network_link.link': {
        ...inGroup,
        private_dns_zone_name: '@zone.name',
        virtual_network_id: '@net',
      },
    },
    repair: ['server -> link'],
    nearMisses: linkToFarNetwork,
  },
  {
    rule: 'dns-link-before-flexible-server',
    title: "a link with its zone's ID, as in 5.x",
    needs: 'azurerm 5',
    stack: {
      ...azurerm('~> 5.0'),
      ...serverInZone,
      'azurerm_private_dns_zone_virtual_network_link.link': {
        private_dns_zone_id: '@zone',
        virtual_network_id: '@net',
      },
    },
    repair: ['server -> link'],
    nearMisses: linkToFarNetwork,
  },
  {
    rule: 'sql-managed-instance-subnet',
    title: 'an instance beside its associations',
    stack: {
      ...subnet('sql'),
      'azurerm_subnet_network_security_group_association.secured': { subnet_id: '@sql' },
      'azurerm_subnet_route_table_association.routed': { subnet_id: '@sql' },
      'azurerm_mssql_managed_instance.instance': { subnet_id: '@sql' },
    },
    repair: ['instance -> routed', 'instance -> secured'],
    nearMisses: { 'another subnet': { ...subnet('other'), instance: { subnet_id: '@other' } } },
  },
  longQueue('cosmos-role-writes', 61, COSMOS_ROLE, onCosmos, cosmos),
  {
    rule: 'cosmos-role-writes',
    title: 'roles beside a private endpoint',
    stack: {
      ...cosmos,
      ...endpoint('link', '@cosmos'),
      [`${COSMOS_ROLE}.sql`]: onCosmos,
      'azurerm_cosmosdb_mongo_database.db': { ...onCosmos, name: 'orders' },
      'azurerm_cosmosdb_mongo_role_definition.mongo': { cosmos_mongo_database_id: '@db' },
    },
    repair: ['mongo -> link', 'sql -> link'],
    nearMisses: { 'no endpoint': { link: null } },
  },
  longQueue('redis-access-policy-queue', 3, 'azurerm_redis_cache_access_policy_assignment', {
    redis_cache_id: idOf('Cache/redis/cache'),
  }),
  {
    rule: 'synapse-firewall-before-data-plane',
    title: 'a role on a pool and a linked service',
    stack: {
      'azurerm_synapse_workspace.workspace': named('workspace'),
      'azurerm_synapse_spark_pool.pool': { name: 'spark', synapse_workspace_id: '@workspace' },
      'azurerm_synapse_firewall_rule.office': { synapse_workspace_id: '@workspace' },
      'azurerm_synapse_role_assignment.role': { synapse_spark_pool_id: '@pool' },
      'azurerm_synapse_linked_service.service': { synapse_workspace_id: '@workspace' },
    },
    repair: ['role -> office', 'service -> office'],
    nearMisses: {
      "another workspace's rule": {
        office: { synapse_workspace_id: idOf('Synapse/workspaces/other') },
      },
      'a workspace with no public access': { workspace: { public_network_access_enabled: false } },
    },
  },
  {
    rule: 'sql-storage-role-before-auditing',
    title: "an auditing policy beside its server's role",
    stack: {
      'azurerm_mssql_server.sql': { ...named('sql'), ...ownIdentity },
      'azurerm_storage_account.logs': named('logs'),
      ...role('writer', 'Storage Blob Data Contributor', principalOf('sql'), '@logs'),
      'azurerm_mssql_server_extended_auditing_policy.audit': {
        server_id: '@sql',
        storage_endpoint: '@logs.primary_blob_endpoint',
      },
    },
    repair: ['audit -> writer'],
    nearMisses: {
      'a key': { audit: { storage_account_access_key: '@logs.primary_access_key' } },
      'a role that only reads': { writer: { role_definition_name: 'Storage Blob Data Reader' } },
    },
  },
  {
    rule: 'sql-secondary-before-failover-group',
    title: 'a group beside the secondary of its database',
    stack: {
      'azurerm_mssql_server.west': named('west'),
      'azurerm_mssql_server.north': named('north'),
      'azurerm_mssql_database.source': { name: 'orders', server_id: '@west' },
      'azurerm_mssql_database.copy': {
        name: 'orders',
        server_id: '@north',
        create_mode: 'Secondary',
        creation_source_database_id: '@source',
      },
      'azurerm_mssql_failover_group.pair': {
        server_id: '@west',
        databases: ['@source'],
        partner_server: { id: '@north' },
      },
    },
    repair: ['pair -> copy'],
    nearMisses: {
      'a plain copy': { copy: { create_mode: 'Copy' } },
      'a secondary on a third server': { copy: { server_id: idOf('Sql/servers/south') } },
    },
  },
];
