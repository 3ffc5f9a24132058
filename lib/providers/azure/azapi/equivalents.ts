/** The azurerm resource that an azapi resource stands for, as far as the rules read it. */
export interface Equivalent {
  readonly type: string;
  /** The argument that holds the parent's ID or, where azurerm gives only a name, the parent's type. */
  readonly parent?: string;
  /** By the path of an argument, where it lies under the body's `properties`. */
  readonly properties?: Readonly<Record<string, string | readonly string[]>>;
  /** By computed attribute, where it lies under the output's `properties`. */
  readonly outputs?: Readonly<Record<string, string>>;
}

const NETWORK = 'azurerm_virtual_network';
const POSTGRES = 'azurerm_postgresql_flexible_server';
const MYSQL = 'azurerm_mysql_flexible_server';
const APIM = 'azurerm_api_management';
const COSMOS = 'azurerm_cosmosdb_account';

const child = (type: string, parent: string, properties?: Equivalent['properties']) => ({
  type,
  parent,
  properties,
});
const SERVER_NETWORK = {
  delegated_subnet_id: 'network.delegatedSubnetResourceId',
  private_dns_zone_id: 'network.privateDnsZoneArmResourceId',
};
const APP_ACCESS = {
  'secret.identity': 'configuration.secrets.identity',
  'secret.key_vault_secret_id': 'configuration.secrets.keyVaultUrl',
  'registry.server': 'configuration.registries.server',
  'registry.identity': 'configuration.registries.identity',
};

/**
 * By Azure type, without `Microsoft.`. The children of a Cognitive Services account are not here:
 * their rule has queues of its own for azapi, after which anchors are named.
 */
export const EQUIVALENTS: Readonly<Record<string, Equivalent>> = {
  // Parents that are read only for their names
  'Resources/resourceGroups': { type: 'azurerm_resource_group' },
  'Network/virtualNetworks': { type: NETWORK },
  'Network/networkSecurityGroups': { type: 'azurerm_network_security_group' },
  'Network/routeTables': { type: 'azurerm_route_table' },
  'Network/privateDnsZones': { type: 'azurerm_private_dns_zone' },
  'Storage/storageAccounts': { type: 'azurerm_storage_account' },
  'DocumentDB/databaseAccounts': { type: COSMOS },
  'Kusto/clusters': { type: 'azurerm_kusto_cluster' },
  'EventHub/namespaces': { type: 'azurerm_eventhub_namespace' },

  // Networking
  'Network/virtualNetworks/subnets': child('azurerm_subnet', NETWORK, {
    'delegation.service_delegation.name': 'delegations.properties.serviceName',
  }),
  'Network/virtualNetworks/virtualNetworkPeerings': child(`${NETWORK}_peering`, NETWORK, {
    remote_virtual_network_id: 'remoteVirtualNetwork.id',
    use_remote_gateways: 'useRemoteGateways',
    allow_gateway_transit: 'allowGatewayTransit',
  }),
  'Network/virtualNetworkGateways': {
    type: 'azurerm_virtual_network_gateway',
    properties: { 'ip_configuration.subnet_id': 'ipConfigurations.properties.subnet.id' },
  },
  'Network/connections': {
    type: 'azurerm_virtual_network_gateway_connection',
    properties: { virtual_network_gateway_id: 'virtualNetworkGateway1.id' },
  },
  'Network/expressRouteGateways/expressRouteConnections': child(
    'azurerm_express_route_connection',
    'express_route_gateway_id',
  ),
  'Network/virtualHubs/bgpConnections': child(
    'azurerm_virtual_hub_bgp_connection',
    'virtual_hub_id',
  ),
  'Network/virtualHubs/hubRouteTables': child('azurerm_virtual_hub_route_table', 'virtual_hub_id'),
  'Network/virtualHubs/hubVirtualNetworkConnections': child(
    'azurerm_virtual_hub_connection',
    'virtual_hub_id',
  ),
  'Network/firewallPolicies/ruleCollectionGroups': child(
    'azurerm_firewall_policy_rule_collection_group',
    'firewall_policy_id',
  ),
  'Network/azureFirewalls': {
    type: 'azurerm_firewall',
    properties: { firewall_policy_id: 'firewallPolicy.id' },
  },
  'Network/networkSecurityGroups/securityRules': child(
    'azurerm_network_security_rule',
    'azurerm_network_security_group',
    {
      source_address_prefix: 'sourceAddressPrefix',
      destination_port_range: 'destinationPortRange',
    },
  ),
  'Network/routeTables/routes': child('azurerm_route', 'azurerm_route_table', {
    address_prefix: 'addressPrefix',
  }),
  'Network/privateDnsZones/virtualNetworkLinks': child(
    'azurerm_private_dns_zone_virtual_network_link',
    'azurerm_private_dns_zone',
    { virtual_network_id: 'virtualNetwork.id' },
  ),
  'Network/privateEndpoints': {
    type: 'azurerm_private_endpoint',
    properties: {
      subnet_id: 'subnet.id',
      'private_service_connection.private_connection_resource_id': [
        'privateLinkServiceConnections.properties.privateLinkServiceId',
        'manualPrivateLinkServiceConnections.properties.privateLinkServiceId',
      ],
    },
  },

  // Compute and containers
  'Compute/virtualMachines/extensions': child(
    'azurerm_virtual_machine_extension',
    'virtual_machine_id',
    { type: 'type' },
  ),
  'Compute/virtualMachines/runCommands': child(
    'azurerm_virtual_machine_run_command',
    'virtual_machine_id',
  ),
  'ContainerService/managedClusters': {
    type: 'azurerm_kubernetes_cluster',
    properties: {
      'default_node_pool.vnet_subnet_id': [
        'agentPoolProfiles.vnetSubnetID',
        'hostedSystemProfile.nodeSubnetID',
        'hostedSystemProfile.systemNodeSubnetID',
      ],
      'api_server_access_profile.authorized_ip_ranges': 'apiServerAccessProfile.authorizedIPRanges',
      'api_server_access_profile.subnet_id': 'apiServerAccessProfile.subnetId',
      'network_profile.outbound_type': 'networkProfile.outboundType',
      'kubelet_identity.user_assigned_identity_id': 'identityProfile.kubeletidentity.resourceId',
      private_dns_zone_id: 'apiServerAccessProfile.privateDNSZone',
      disk_encryption_set_id: 'diskEncryptionSetID',
    },
  },
  'ContainerService/managedClusters/agentPools': child(
    'azurerm_kubernetes_cluster_node_pool',
    'kubernetes_cluster_id',
    { vnet_subnet_id: 'vnetSubnetID', pod_subnet_id: 'podSubnetID' },
  ),
  'KubernetesConfiguration/extensions': child(
    'azurerm_kubernetes_cluster_extension',
    'cluster_id',
    {
      extension_type: 'extensionType',
    },
  ),
  'KubernetesConfiguration/fluxConfigurations': child(
    'azurerm_kubernetes_flux_configuration',
    'cluster_id',
  ),
  'App/containerApps': { type: 'azurerm_container_app', properties: APP_ACCESS },
  'App/jobs': { type: 'azurerm_container_app_job', properties: APP_ACCESS },

  // Web and APIs
  'Web/sites': { type: 'azurerm_linux_web_app', properties: { service_plan_id: 'serverFarmId' } },
  'Cdn/profiles/originGroups/origins': child(
    'azurerm_cdn_frontdoor_origin',
    'cdn_frontdoor_origin_group_id',
  ),
  'Cdn/profiles/afdEndpoints/routes': {
    type: 'azurerm_cdn_frontdoor_route',
    properties: { cdn_frontdoor_origin_group_id: 'originGroup.id' },
  },
  'ApiManagement/service': {
    type: APIM,
    properties: {
      'virtual_network_configuration.subnet_id': 'virtualNetworkConfiguration.subnetResourceId',
    },
  },
  'ApiManagement/service/backends': child(`${APIM}_backend`, APIM),
  'ApiManagement/service/namedValues': child(`${APIM}_named_value`, APIM, {
    display_name: 'displayName',
  }),
  'ApiManagement/service/policies': child(`${APIM}_policy`, 'api_management_id', {
    xml_content: 'value',
  }),
  'ApiManagement/service/policyFragments': child(`${APIM}_policy_fragment`, 'api_management_id', {
    value: 'value',
  }),

  // Databases and analytics
  'Kusto/clusters/managedPrivateEndpoints': child(
    'azurerm_kusto_cluster_managed_private_endpoint',
    'azurerm_kusto_cluster',
  ),
  'Kusto/clusters/databases/scripts': child('azurerm_kusto_script', 'database_id'),
  'DBforPostgreSQL/flexibleServers': {
    type: POSTGRES,
    properties: {
      ...SERVER_NETWORK,
      create_mode: 'createMode',
      source_server_id: 'sourceServerResourceId',
    },
  },
  'DBforPostgreSQL/flexibleServers/administrators': child(
    `${POSTGRES}_active_directory_administrator`,
    POSTGRES,
  ),
  'DBforPostgreSQL/flexibleServers/configurations': child(`${POSTGRES}_configuration`, 'server_id'),
  'DBforPostgreSQL/flexibleServers/databases': child(`${POSTGRES}_database`, 'server_id'),
  'DBforPostgreSQL/flexibleServers/firewallRules': child(`${POSTGRES}_firewall_rule`, 'server_id'),
  'DBforMySQL/flexibleServers': { type: MYSQL, properties: SERVER_NETWORK },
  'DBforMySQL/flexibleServers/configurations': child(`${MYSQL}_configuration`, MYSQL),
  'DBforMySQL/flexibleServers/databases': child('azurerm_mysql_flexible_database', MYSQL),
  'DBforMySQL/flexibleServers/firewallRules': child(`${MYSQL}_firewall_rule`, MYSQL),
  'DocumentDB/databaseAccounts/sqlRoleAssignments': child(
    'azurerm_cosmosdb_sql_role_assignment',
    COSMOS,
  ),
  'DocumentDB/databaseAccounts/sqlRoleDefinitions': child(
    'azurerm_cosmosdb_sql_role_definition',
    COSMOS,
  ),
  'Cache/redis/accessPolicies': child('azurerm_redis_cache_access_policy', 'redis_cache_id'),
  'Cache/redis/accessPolicyAssignments': child(
    'azurerm_redis_cache_access_policy_assignment',
    'redis_cache_id',
  ),
  'Sql/servers/databases': child('azurerm_mssql_database', 'server_id', {
    create_mode: 'createMode',
    creation_source_database_id: 'sourceDatabaseId',
  }),
  'Sql/servers/failoverGroups': child('azurerm_mssql_failover_group', 'server_id', {
    databases: 'databases',
    'partner_server.id': 'partnerServers.id',
  }),
  'Sql/managedInstances': {
    type: 'azurerm_mssql_managed_instance',
    properties: { subnet_id: 'subnetId' },
  },
  'CognitiveServices/accounts': { type: 'azurerm_cognitive_account' },
  'MachineLearningServices/workspaces/outboundRules': child(
    'azurerm_machine_learning_workspace_network_outbound_rule_fqdn',
    'workspace_id',
  ),
  'Search/searchServices/sharedPrivateLinkResources': child(
    'azurerm_search_shared_private_link_service',
    'search_service_id',
  ),
  'SignalRService/signalR/sharedPrivateLinkResources': child(
    'azurerm_signalr_shared_private_link_resource',
    'signalr_service_id',
  ),
  'SignalRService/webPubSub/sharedPrivateLinkResources': child(
    'azurerm_web_pubsub_shared_private_link_resource',
    'web_pubsub_id',
  ),

  // Identity and management
  'Authorization/locks': child('azurerm_management_lock', 'scope', { lock_level: 'level' }),
  'Authorization/roleAssignments': child('azurerm_role_assignment', 'scope', {
    principal_id: 'principalId',
    role_definition_id: 'roleDefinitionId',
  }),
  'Insights/privateLinkScopes/scopedResources': child(
    'azurerm_monitor_private_link_scoped_service',
    'azurerm_monitor_private_link_scope',
  ),
  'ManagedIdentity/userAssignedIdentities': {
    type: 'azurerm_user_assigned_identity',
    outputs: { principal_id: 'principalId', client_id: 'clientId' },
  },
  'ManagedIdentity/userAssignedIdentities/federatedIdentityCredentials': child(
    'azurerm_federated_identity_credential',
    'user_assigned_identity_id',
  ),
  'SecurityInsights/onboardingStates': child(
    'azurerm_sentinel_log_analytics_workspace_onboarding',
    'workspace_id',
  ),
  'SecurityInsights/alertRules': child(
    'azurerm_sentinel_alert_rule_scheduled',
    'log_analytics_workspace_id',
  ),
};
