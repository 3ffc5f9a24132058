// An ordinary estate, with depends_on where the provider's documentation asks for it and no more.
import { after, deployer, endpoint, role } from './case';
import type { Stack } from './case';

const at = (name: string) => ({ name, resource_group_name: '@group.name' });
const inSpoke = (name: string) => ({ ...at(name), virtual_network_name: '@spoke.name' });
const inHub = (name: string) => ({ ...at(name), virtual_network_name: '@hub.name' });
const each = (...keys: string[]) => ({
  for_each: `\${toset(${JSON.stringify(keys)})}`,
  name: '${each.key}',
});

const secured = (label: string): Stack => ({
  [`azurerm_network_security_group.${label}Group`]: at(label),
  [`azurerm_network_security_rule.${label}Rules`]: {
    ...at(''),
    ...each('https', 'deny'),
    network_security_group_name: `@${label}Group.name`,
  },
  [`azurerm_subnet_network_security_group_association.${label}Secured`]: {
    subnet_id: `@${label}`,
    network_security_group_id: `@${label}Group`,
  },
});

const zone = (label: string, name: string): Stack => ({
  [`azurerm_private_dns_zone.${label}Zone`]: at(name),
  [`azurerm_private_dns_zone_virtual_network_link.${label}Dns`]: {
    ...at('spoke'),
    private_dns_zone_name: `@${label}Zone.name`,
    virtual_network_id: '@spoke',
  },
});

const privately = (label: string, target: string, zoneName: string): Stack => ({
  ...zone(label, zoneName),
  ...endpoint(`${label}Endpoint`, target, {
    ...at(label),
    subnet_id: '@links',
    private_dns_zone_group: { private_dns_zone_ids: [`@${label}Zone`] },
  }),
});

const networks: Stack = {
  'azurerm_virtual_network.hub': at('hub'),
  'azurerm_subnet.firewallSubnet': inHub('AzureFirewallSubnet'),
  'azurerm_public_ip.egress': at('egress'),
  'azurerm_firewall_policy.policy': at('policy'),
  'azurerm_firewall.firewall': {
    ...at('firewall'),
    firewall_policy_id: '@policy',
    ip_configuration: { subnet_id: '@firewallSubnet', public_ip_address_id: '@egress' },
  },
  'azurerm_ip_group.offices': { ...at('offices'), cidrs: ['10.8.0.0/16'] },
  'azurerm_firewall_policy_rule_collection_group.firewallRules': {
    ...each('platform', 'apps', 'offices'),
    firewall_policy_id: '@policy',
    network_rule_collection: { rule: { source_ip_groups: ['@offices'] } },
  },
  'azurerm_virtual_network.spoke': at('spoke'),
  ...Object.fromEntries(
    ['nodes', 'links', 'data', 'machines', 'sites'].map((name) => [
      `azurerm_subnet.${name}`,
      inSpoke(name),
    ]),
  ),
  ...secured('nodes'),
  ...secured('data'),
  ...secured('machines'),
  ...secured('sites'),
  'azurerm_virtual_network_peering.toHub': { ...inSpoke('hub'), remote_virtual_network_id: '@hub' },
  'azurerm_virtual_network_peering.toSpoke': {
    ...inHub('spoke'),
    remote_virtual_network_id: '@spoke',
  },
  'azurerm_route_table.routes': {
    ...at('routes'),
    route: [
      {
        address_prefix: '0.0.0.0/0',
        next_hop_in_ip_address: '@firewall.ip_configuration[0].private_ip_address',
      },
    ],
  },
  'azurerm_subnet_route_table_association.routed': {
    subnet_id: '@nodes',
    route_table_id: '@routes',
  },
};

const cluster: Stack = {
  'azurerm_user_assigned_identity.control': at('control'),
  ...role('joinsNetwork', 'Network Contributor', '@control.principal_id', '@group'),
  'azurerm_kubernetes_cluster.aks': {
    ...at('aks'),
    identity: { type: 'UserAssigned', identity_ids: ['@control'] },
    default_node_pool: { vnet_subnet_id: '@nodes' },
    network_profile: { outbound_type: 'userDefinedRouting' },
    api_server_access_profile: { authorized_ip_ranges: ['20.50.0.0/24', '@egress.ip_address/32'] },
    ...after('joinsNetwork', 'routed'),
  },
  'azurerm_kubernetes_cluster_node_pool.pools': {
    ...each('apps', 'batch', 'spot'),
    kubernetes_cluster_id: '@aks',
    vnet_subnet_id: '@nodes',
  },
  'azurerm_container_registry.registry': at('images'),
  ...role('pulls', 'AcrPull', '@aks.kubelet_identity[0].object_id', '@registry'),
  'azurerm_user_assigned_identity.workload': at('workload'),
  'azurerm_federated_identity_credential.accounts': {
    ...each('shop', 'jobs'),
    parent_id: '@workload',
    issuer: '@aks.oidc_issuer_url',
  },
};

const data: Stack = {
  'azurerm_key_vault.vault': {
    ...at('vault'),
    network_acls: { default_action: 'Deny', ip_rules: ['20.50.0.4'] },
  },
  ...role('administers', 'Key Vault Administrator', '@me.object_id', '@vault'),
  ...role('readsSecrets', 'Key Vault Secrets User', '@workload.principal_id', '@vault'),
  'azurerm_key_vault_secret.secrets': {
    ...each('database', 'mail'),
    key_vault_id: '@vault',
    ...after('administers'),
  },
  ...privately('vault', '@vault', 'privatelink.vaultcore.azure.net'),

  'azurerm_storage_account.files': { ...at('files'), network_rules: { default_action: 'Deny' } },
  'azurerm_storage_container.containers': {
    ...each('uploads', 'exports'),
    storage_account_id: '@files',
  },
  ...role('writesBlobs', 'Storage Blob Data Contributor', '@workload.principal_id', '@files'),
  ...privately('blob', '@files', 'privatelink.blob.core.windows.net'),
  ...privately('queue', '@files', 'privatelink.queue.core.windows.net'),

  ...zone('postgres', 'shop.postgres.database.azure.com'),
  'azurerm_postgresql_flexible_server.postgres': {
    ...at('shop'),
    delegated_subnet_id: '@data',
    private_dns_zone_id: '@postgresZone',
    ...after('postgresDns'),
  },
  'azurerm_postgresql_flexible_server_database.databases': {
    ...each('orders', 'stock'),
    server_id: '@postgres',
  },
  'azurerm_postgresql_flexible_server_configuration.settings': {
    ...each('log_connections', 'work_mem'),
    server_id: '@postgres',
  },

  'azurerm_redis_cache.cache': at('cache'),
  'azurerm_redis_cache_access_policy_assignment.cacheAccess': { redis_cache_id: '@cache' },
  ...privately('cache', '@cache', 'privatelink.redis.cache.windows.net'),
  'azurerm_servicebus_namespace.bus': at('shop-bus'),
  'azurerm_servicebus_queue.queues': { ...each('orders', 'mail'), namespace_id: '@bus' },
};

const apps: Stack = {
  'azurerm_service_plan.plan': at('plan'),
  'azurerm_linux_web_app.apps': {
    ...at(''),
    ...each('shop', 'admin', 'api'),
    service_plan_id: '@plan',
    virtual_network_subnet_id: '@sites',
  },
  'azurerm_cdn_frontdoor_profile.edge': at('edge'),
  'azurerm_cdn_frontdoor_origin_group.origins': { name: 'shop', cdn_frontdoor_profile_id: '@edge' },
  'azurerm_cdn_frontdoor_origin.origin': { cdn_frontdoor_origin_group_id: '@origins' },
  'azurerm_cdn_frontdoor_route.route': {
    cdn_frontdoor_origin_group_id: '@origins',
    cdn_frontdoor_origin_ids: ['@origin'],
  },

  'azurerm_network_interface.nic': { ...at('jump'), ip_configuration: { subnet_id: '@machines' } },
  'azurerm_linux_virtual_machine.jump': { ...at('jump'), network_interface_ids: ['@nic'] },
  'azurerm_virtual_machine_extension.agent': {
    virtual_machine_id: '@jump',
    type: 'AzureMonitorLinuxAgent',
  },

  'azurerm_log_analytics_workspace.logs': at('logs'),
  'azurerm_monitor_diagnostic_setting.vaultLogs': {
    target_resource_id: '@vault',
    log_analytics_workspace_id: '@logs',
  },
  'azurerm_management_lock.keepLogs': { scope: '@logs', lock_level: 'CanNotDelete' },
};

export const estate: Stack = {
  ...deployer,
  'azurerm_resource_group.group': { name: 'shop' },
  ...networks,
  ...cluster,
  ...data,
  ...apps,
};
