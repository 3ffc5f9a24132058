// How state format 1 named parents: as Azure does, whatever the provider.
import type { Identity } from '../../hazards/provider';
import { azureIdentity } from '../../providers/azure/identity';

/**
 * The azurerm types whose IDs it built from their arguments. It knew any other by reference alone,
 * so a type that joins Azure's table of IDs renames no anchor. A test pins the formats of these.
 */
export const FORMATTED_TYPES: ReadonlySet<string> = new Set(
  `ai_foundry ai_services api_management api_management_product api_management_user
  app_configuration application_gateway automation_account batch_account
  cdn_frontdoor_origin_group cdn_frontdoor_profile cognitive_account container_app_environment
  container_registry cosmosdb_account cosmosdb_mongo_database dashboard_grafana data_factory
  data_protection_backup_vault databricks_workspace disk_access disk_encryption_set dns_zone
  eventgrid_domain eventgrid_system_topic eventgrid_topic eventhub eventhub_namespace
  express_route_gateway firewall firewall_policy function_app_flex_consumption iothub ip_group
  key_vault key_vault_managed_hardware_security_module kubernetes_cluster kusto_cluster
  kusto_database lb lb_backend_address_pool lb_probe linux_function_app linux_virtual_machine
  linux_web_app log_analytics_workspace logic_app_standard machine_learning_workspace
  managed_disk managed_redis mongo_cluster monitor_private_link_scope monitor_workspace
  mssql_managed_instance mssql_server mysql_flexible_server nat_gateway netapp_account
  network_interface network_security_group nginx_deployment postgresql_flexible_server
  private_dns_zone private_link_service purview_account recovery_services_vault redis_cache
  relay_namespace resource_group route_table search_service service_plan servicebus_namespace
  servicebus_queue servicebus_topic signalr_service static_web_app storage_account
  storage_container storage_queue storage_share subnet subscription synapse_private_link_hub
  synapse_spark_pool synapse_workspace user_assigned_identity virtual_desktop_host_pool
  virtual_desktop_workspace virtual_hub virtual_hub_route_table virtual_machine virtual_network
  virtual_network_gateway web_pubsub windows_function_app windows_virtual_machine
  windows_web_app`
    .split(/\s+/)
    .map((name) => `azurerm_${name}`),
);

export const format1Identity: Identity = {
  computed(type, attribute, from) {
    const isKnown =
      attribute === 'id'
        ? FORMATTED_TYPES.has(type)
        : type === 'azurerm_client_config' && attribute === 'subscription_id';
    return isKnown ? azureIdentity.computed(type, attribute, from) : undefined;
  },
  parentOf: azureIdentity.parentOf,
};
