import { ID_FORMATS } from '../../lib/providers/azure/id-formats';
import { builtInRules } from '../../lib/providers';
import { describeE2e } from '../support/e2e';
import { absentFromTables, namesUsed, selectors } from './names-used';
import { hasPath, readSchema } from './provider-schema';
import type { Schema } from './provider-schema';
import { only, review } from './review';

/** What the installed 4.x lacks, and another major version has. */
const TYPES_OF_OTHER_VERSIONS = ['azurerm_kubernetes_automatic_cluster'];
const ARGUMENTS_OF_OTHER_VERSIONS = [
  'azurerm_cdn_frontdoor_rule actions.route_configuration_override.origin_group.cdn_frontdoor_origin_group_id',
  'azurerm_eventgrid_event_subscription eventhub_id',
  'azurerm_eventgrid_event_subscription service_bus_queue_id',
  'azurerm_eventgrid_event_subscription service_bus_topic_id',
  'azurerm_eventgrid_system_topic_event_subscription eventhub_id',
  'azurerm_eventgrid_system_topic_event_subscription service_bus_queue_id',
  'azurerm_eventgrid_system_topic_event_subscription service_bus_topic_id',
  'azurerm_kubernetes_cluster api_server_authorized_ip_ranges',
  'azurerm_kubernetes_cluster identity.user_assigned_identity_id',
  'azurerm_monitor_private_link_scoped_service scope_resource_id',
  'azurerm_mssql_server_extended_auditing_policy blob_storage_endpoint',
  'azurerm_private_dns_zone_virtual_network_link private_dns_zone_id',
  'azurerm_storage_account_network_rules storage_account_name',
  'azurerm_storage_blob storage_container_id',
];

/** Rules read a resource and its data source alike, and these data sources lack the argument. */
const ONLY_IN_THE_RESOURCE = [
  'data.azurerm_container_app_environment identity.0.principal_id',
  'data.azurerm_storage_account shared_access_key_enabled',
];

/** A child, the argument by which it names its parent, and that parent; all without `azurerm_`. */
const CHILDREN = [
  'api_management_product api_management_name api_management',
  'automation_runbook automation_account_name automation_account',
  'backup_policy_vm recovery_vault_name recovery_services_vault',
  'cosmosdb_sql_database account_name cosmosdb_account',
  'cosmosdb_sql_trigger container_id cosmosdb_sql_container',
  'data_protection_backup_policy_disk vault_id data_protection_backup_vault',
  'dns_a_record zone_name dns_zone',
  'eventhub_consumer_group namespace_name eventhub_namespace',
  'federated_identity_credential parent_id user_assigned_identity',
  'healthcare_dicom_service workspace_id healthcare_workspace',
  'kubernetes_flux_configuration cluster_id kubernetes_cluster',
  'kusto_database cluster_name kusto_cluster',
  'lb_probe loadbalancer_id lb',
  'monitor_diagnostic_setting target_resource_id key_vault',
  'mssql_database server_id mssql_server',
  'mssql_database_extended_auditing_policy database_id mssql_database',
  'mysql_flexible_database server_name mysql_flexible_server',
  'netapp_pool account_name netapp_account',
  'network_security_rule network_security_group_name network_security_group',
  'private_dns_a_record zone_name private_dns_zone',
  'private_dns_zone_virtual_network_link private_dns_zone_name private_dns_zone',
  'role_assignment scope storage_account',
  'route route_table_name route_table',
  'sentinel_watchlist log_analytics_workspace_id log_analytics_workspace',
  'servicebus_queue namespace_id servicebus_namespace',
  'servicebus_subscription topic_id servicebus_topic',
  'subnet virtual_network_name virtual_network',
  'traffic_manager_azure_endpoint profile_id traffic_manager_profile',
].map((row) => row.split(' '));

const isAzurerm = (type: string) => /^(data\.)?azurerm_/.test(type);

const entries = selectors.filter(([type]) => isAzurerm(type));

describeE2e("the provider's schema", () => {
  let schema: Schema;
  let asked: string[];
  let read: Set<string>;
  beforeAll(async () => {
    schema = await readSchema();
    ({ asked, read } = namesUsed(schema));
  });

  test('has every type that a rule or an ID format names', () => {
    const types = [
      ...entries.map(([type]) => type),
      // A lookup tries the data source of each type too, whether or not there is one.
      ...asked.map((type) => type.replace(/^data\./, '')),
      ...Object.keys(ID_FORMATS),
    ];
    const absent = types.filter((type) => !schema.has(type) && !schema.has(`data.${type}`));
    expect([...new Set(absent)]).toEqual(TYPES_OF_OTHER_VERSIONS);
  });

  test('has every argument that a rule reads, but for those of other versions', () => {
    const absent = [...read].filter((entry) => {
      const [type = '', path = ''] = entry.split(' ');
      return !TYPES_OF_OTHER_VERSIONS.includes(type) && !hasPath(schema.get(type), path);
    });
    expect(absent.sort()).toEqual([...ARGUMENTS_OF_OTHER_VERSIONS, ...ONLY_IN_THE_RESOURCE]);
  });

  test("has every entry of the general rules' tables, but for Service Bus before 3.0", () => {
    expect(absentFromTables(schema)).toEqual([
      'azurerm_servicebus_queue_ queue_name',
      'azurerm_servicebus_subscription_ subscription_name',
      'azurerm_servicebus_ topic_name',
    ]);
  });

  // That rule covers every type, so no selector of it names these arguments.
  test.each(CHILDREN)(
    "has %s's %s, which puts it under a lock on its %s",
    (child, argument, parent) => {
      const type = `azurerm_${child}`;
      expect(hasPath(schema.get(type), argument)).toBe(true);

      const editsWithin = (name: string) => {
        const body = argument.endsWith('_name')
          ? { [argument]: name, resource_group_name: 'rg' }
          : { [argument]: `\${azurerm_${parent}.${name}.id}` };
        const named = (name: string) => ({ name, resource_group_name: 'rg' });
        const resource = {
          [`azurerm_${parent}`]: { locked: named('locked'), other: named('other') },
          [type]: { child: { name: 'child', ...body } },
          azurerm_management_lock: { lock: { scope: `\${azurerm_${parent}.locked.id}` } },
        };
        return review({ resource }, only('management-lock-last')).edits;
      };
      expect([editsWithin('locked'), editsWithin('other')]).toEqual([['lock -> child'], []]);
    },
  );

  test('has all the arguments of each ID format, in the resource or in its data source', () => {
    const unusable = Object.entries(ID_FORMATS).flatMap(([type, formats]) =>
      [formats].flat().filter((format) => {
        const names = format.match(/(?<=\{)\w+/g)?.filter((name) => name !== 'subscription') ?? [];
        const blocks = [schema.get(type), schema.get(`data.${type}`)];
        return !blocks.some((block) => block && names.every((name) => hasPath(block, name)));
      }),
    );
    expect(unusable).toEqual([]);
  });

  test('has every timeout that a repair sets', () => {
    const absent = builtInRules
      .flatMap(({ checks }) => checks)
      .flatMap((check) =>
        check.shape === 'needs-timeout'
          ? Object.keys(check.resources)
              .filter(isAzurerm)
              .flatMap((type) =>
                Object.keys(check.timeouts)
                  .filter((operation) => !hasPath(schema.get(type), `timeouts.${operation}`))
                  .map((operation) => `${type} ${operation}`),
              )
          : [],
      );
    expect(absent).toEqual([]);
  });
});
