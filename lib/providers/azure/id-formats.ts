type IdFormats = Readonly<Record<string, string | readonly string[]>>;

const SUBSCRIPTION = '/subscriptions/{subscription}';

/** The format of a resource that lies directly in its resource group. */
function inGroup(type: string, name = 'name'): string {
  return `${SUBSCRIPTION}/resourceGroups/{resource_group_name}/providers/Microsoft.${type}/{${name}}`;
}

/** The formats of a child that names its parent by ID or, in older forms, by name. */
function inNamespace(service: string, collection: string): string[] {
  const namespaces = ['{namespace_id}', inGroup(`${service}/namespaces`, 'namespace_name')];
  return namespaces.map((namespace) => `${namespace}/${collection}/{name}`);
}

const API_MANAGEMENT = inGroup('ApiManagement/service', 'api_management_name');
const VIRTUAL_MACHINE = inGroup('Compute/virtualMachines');
const SITE = inGroup('Web/sites');

/**
 * How a resource or data source spells its ID, with arguments in braces. Of several formats, the
 * first whose arguments are set applies. The ID of any other type is known by reference only.
 */
export const ID_FORMATS: IdFormats = {
  azurerm_subscription: ['/subscriptions/{subscription_id}', SUBSCRIPTION],
  azurerm_resource_group: `${SUBSCRIPTION}/resourceGroups/{name}`,

  // Networking
  azurerm_application_gateway: inGroup('Network/applicationGateways'),
  azurerm_cdn_frontdoor_origin_group: [
    '{cdn_frontdoor_profile_id}/originGroups/{name}',
    `${inGroup('Cdn/profiles', 'profile_name')}/originGroups/{name}`,
  ],
  azurerm_cdn_frontdoor_profile: inGroup('Cdn/profiles'),
  azurerm_dns_zone: inGroup('Network/dnsZones'),
  azurerm_express_route_gateway: inGroup('Network/expressRouteGateways'),
  azurerm_firewall: inGroup('Network/azureFirewalls'),
  azurerm_firewall_policy: inGroup('Network/firewallPolicies'),
  azurerm_ip_group: inGroup('Network/ipGroups'),
  azurerm_lb: inGroup('Network/loadBalancers'),
  azurerm_lb_backend_address_pool: '{loadbalancer_id}/backendAddressPools/{name}',
  azurerm_lb_probe: '{loadbalancer_id}/probes/{name}',
  azurerm_nat_gateway: inGroup('Network/natGateways'),
  azurerm_network_interface: inGroup('Network/networkInterfaces'),
  azurerm_network_security_group: inGroup('Network/networkSecurityGroups'),
  azurerm_private_dns_zone: inGroup('Network/privateDnsZones'),
  azurerm_private_link_service: inGroup('Network/privateLinkServices'),
  azurerm_route_table: inGroup('Network/routeTables'),
  azurerm_subnet: `${inGroup('Network/virtualNetworks', 'virtual_network_name')}/subnets/{name}`,
  azurerm_virtual_hub: inGroup('Network/virtualHubs'),
  azurerm_virtual_hub_route_table: [
    '{virtual_hub_id}/hubRouteTables/{name}',
    `${inGroup('Network/virtualHubs', 'virtual_hub_name')}/hubRouteTables/{name}`,
  ],
  azurerm_virtual_network: inGroup('Network/virtualNetworks'),
  azurerm_virtual_network_gateway: inGroup('Network/virtualNetworkGateways'),

  // Compute and containers
  azurerm_batch_account: inGroup('Batch/batchAccounts'),
  azurerm_container_app_environment: inGroup('App/managedEnvironments'),
  azurerm_container_registry: inGroup('ContainerRegistry/registries'),
  azurerm_disk_access: inGroup('Compute/diskAccesses'),
  azurerm_disk_encryption_set: inGroup('Compute/diskEncryptionSets'),
  azurerm_kubernetes_cluster: inGroup('ContainerService/managedClusters'),
  azurerm_kubernetes_cluster_node_pool: '{kubernetes_cluster_id}/agentPools/{name}',
  azurerm_linux_virtual_machine: VIRTUAL_MACHINE,
  azurerm_managed_disk: inGroup('Compute/disks'),
  azurerm_virtual_desktop_host_pool: inGroup('DesktopVirtualization/hostPools'),
  azurerm_virtual_desktop_workspace: inGroup('DesktopVirtualization/workspaces'),
  azurerm_virtual_machine: VIRTUAL_MACHINE,
  azurerm_windows_virtual_machine: VIRTUAL_MACHINE,

  // Web and APIs
  azurerm_api_management: inGroup('ApiManagement/service'),
  azurerm_api_management_product: `${API_MANAGEMENT}/products/{product_id}`,
  azurerm_api_management_user: `${API_MANAGEMENT}/users/{user_id}`,
  azurerm_app_configuration: inGroup('AppConfiguration/configurationStores'),
  azurerm_function_app_flex_consumption: SITE,
  azurerm_linux_function_app: SITE,
  azurerm_linux_web_app: SITE,
  azurerm_logic_app_standard: SITE,
  azurerm_nginx_deployment: `${SUBSCRIPTION}/resourceGroups/{resource_group_name}/providers/Nginx.NginxPlus/nginxDeployments/{name}`,
  azurerm_service_plan: inGroup('Web/serverFarms'),
  azurerm_signalr_service: inGroup('SignalRService/signalR'),
  azurerm_static_web_app: inGroup('Web/staticSites'),
  azurerm_web_pubsub: inGroup('SignalRService/webPubSub'),
  azurerm_windows_function_app: SITE,
  azurerm_windows_web_app: SITE,

  // Storage and databases
  azurerm_cosmosdb_account: inGroup('DocumentDB/databaseAccounts'),
  azurerm_cosmosdb_mongo_database: `${inGroup('DocumentDB/databaseAccounts', 'account_name')}/mongodbDatabases/{name}`,
  azurerm_managed_redis: inGroup('Cache/redisEnterprise'),
  azurerm_mongo_cluster: inGroup('DocumentDB/mongoClusters'),
  azurerm_mssql_database: '{server_id}/databases/{name}',
  azurerm_mssql_managed_instance: inGroup('Sql/managedInstances'),
  azurerm_mssql_server: inGroup('Sql/servers'),
  azurerm_mysql_flexible_server: inGroup('DBforMySQL/flexibleServers'),
  azurerm_netapp_account: inGroup('NetApp/netAppAccounts'),
  azurerm_postgresql_flexible_server: inGroup('DBforPostgreSQL/flexibleServers'),
  azurerm_redis_cache: inGroup('Cache/redis'),
  azurerm_storage_account: inGroup('Storage/storageAccounts'),
  azurerm_storage_container: '{storage_account_id}/blobServices/default/containers/{name}',
  azurerm_storage_queue: '{storage_account_id}/queueServices/default/queues/{name}',
  azurerm_storage_share: '{storage_account_id}/fileServices/default/shares/{name}',

  // Analytics and AI
  azurerm_ai_foundry: inGroup('MachineLearningServices/workspaces'),
  azurerm_ai_services: inGroup('CognitiveServices/accounts'),
  azurerm_cognitive_account: inGroup('CognitiveServices/accounts'),
  azurerm_data_factory: inGroup('DataFactory/factories'),
  azurerm_databricks_workspace: inGroup('Databricks/workspaces'),
  azurerm_kusto_cluster: inGroup('Kusto/clusters'),
  azurerm_kusto_database: `${inGroup('Kusto/clusters', 'cluster_name')}/databases/{name}`,
  azurerm_machine_learning_workspace: inGroup('MachineLearningServices/workspaces'),
  azurerm_purview_account: inGroup('Purview/accounts'),
  azurerm_search_service: inGroup('Search/searchServices'),
  azurerm_synapse_private_link_hub: inGroup('Synapse/privateLinkHubs'),
  azurerm_synapse_spark_pool: '{synapse_workspace_id}/bigDataPools/{name}',
  azurerm_synapse_workspace: inGroup('Synapse/workspaces'),

  // Messaging
  azurerm_eventgrid_domain: inGroup('EventGrid/domains'),
  azurerm_eventgrid_system_topic: inGroup('EventGrid/systemTopics'),
  azurerm_eventgrid_topic: inGroup('EventGrid/topics'),
  azurerm_eventhub: inNamespace('EventHub', 'eventhubs'),
  azurerm_eventhub_namespace: inGroup('EventHub/namespaces'),
  azurerm_iothub: inGroup('Devices/iotHubs'),
  azurerm_relay_namespace: inGroup('Relay/namespaces'),
  azurerm_servicebus_namespace: inGroup('ServiceBus/namespaces'),
  azurerm_servicebus_queue: inNamespace('ServiceBus', 'queues'),
  azurerm_servicebus_topic: inNamespace('ServiceBus', 'topics'),

  // Security, monitoring and backup
  azurerm_automation_account: inGroup('Automation/automationAccounts'),
  azurerm_dashboard_grafana: inGroup('Dashboard/grafana'),
  azurerm_data_protection_backup_vault: inGroup('DataProtection/backupVaults'),
  azurerm_key_vault: inGroup('KeyVault/vaults'),
  azurerm_key_vault_managed_hardware_security_module: inGroup('KeyVault/managedHSMs'),
  azurerm_log_analytics_workspace: inGroup('OperationalInsights/workspaces'),
  azurerm_monitor_private_link_scope: inGroup('Insights/privateLinkScopes'),
  azurerm_monitor_workspace: inGroup('Monitor/accounts'),
  azurerm_recovery_services_vault: inGroup('RecoveryServices/vaults'),
  azurerm_user_assigned_identity: inGroup('ManagedIdentity/userAssignedIdentities'),
};
