// What the gate must know of a resource type before it sends a change again.

/**
 * The update of each of these makes one write, from the request and a fresh read, so a refused one has
 * changed nothing. This was read in the source of azurerm 4.74 and postgresql 1.26.
 *
 * Others work in steps, and go wrong when they start again halfway. A node pool's rotation deletes
 * the live pool if it finds a temporary one, and a virtual machine stays off if it is found stopped.
 */
export const REPEATABLE_UPDATES: readonly string[] = [
  'api_management_subscription',
  'cognitive_deployment',
  'cosmosdb_sql_role_assignment',
  'cosmosdb_sql_role_definition',
  'express_route_connection',
  'firewall_policy_rule_collection_group',
  'kubernetes_cluster_extension',
  'kubernetes_flux_configuration',
  'kusto_cluster_managed_private_endpoint',
  'mysql_flexible_server_configuration',
  'mysql_flexible_server_firewall_rule',
  'network_security_group',
  'network_security_rule',
  'nginx_certificate',
  'postgresql_flexible_server_firewall_rule',
  'public_ip',
  'route',
  'route_table',
  'storage_account_network_rules',
  'subnet',
  'virtual_hub_connection',
  'virtual_network',
  'virtual_network_dns_servers',
  'virtual_network_peering',
]
  .map((name) => `azurerm_${name}`)
  .concat('postgresql_grant');

/** On Azure and Google Cloud a name is an address, and some resources are only a setting of another. */
export function isIdentifiedByArguments(type: string, hasName: boolean): boolean {
  return hasName
    ? /^(azurerm_|azapi_resource$|google_)/.test(type)
    : /^azurerm_\w+_(association|network_rules|customer_managed_key|dns_servers)$/.test(type);
}

/** Its provider has no service behind it, and answers every read with the state that it is given. */
export function existsOnlyInState(type: string): boolean {
  return /^(null|random|time|tls)_/.test(type);
}

const GRANTS = [
  /_role_assignment$|_access_policy(_assignment|_association)?$|_permission(_grant)?$/,
  /^aws_iam_\w*policy(_attachment)?$|^aws_\w+_(bucket|key|queue|topic|secret|resource)_policy$/,
  /^aws_(kms_grant|eks_access_entry)$|^azuread_group_member$/,
  /^google_\w+_iam_(member|binding|policy)$|^google_project_service$/,
];

/** Whether it gives a role or a permission, or enables an API. Those take minutes to come into effect. */
export function isGrant(type: string): boolean {
  return GRANTS.some((pattern) => pattern.test(type));
}
