// How long a create usually takes. The times are rough, and err on the short side.

const lasting = (seconds: number, provider: string, types: string) =>
  types.split(/\s+/).map((type) => [`${provider}_${type}`, seconds] as const);

/** For every type that is not listed. */
export const QUICK_SECONDS = 2;

export const CREATE_SECONDS: ReadonlyMap<string, number> = new Map([
  ...lasting(3, 'aws', 's3_bucket'),
  ...lasting(10, 'aws', 'ecs_cluster lambda_function vpc'),
  ...lasting(30, 'aws', 'instance kinesis_firehose_delivery_stream kinesis_stream sqs_queue'),
  ...lasting(60, 'aws', 'acm_certificate_validation efs_mount_target route53_record vpc_endpoint'),
  ...lasting(100, 'aws', 'eks_node_group nat_gateway'),
  ...lasting(180, 'aws', 'alb cloudfront_distribution lb'),
  ...lasting(300, 'aws', 'db_instance eks_cluster rds_cluster_instance'),
  ...lasting(300, 'aws', 'elasticache_cluster elasticache_replication_group'),
  ...lasting(600, 'aws', 'elasticsearch_domain mq_broker msk_cluster opensearch_domain'),

  ...lasting(5, 'azurerm', 'key_vault_access_policy subnet virtual_network'),
  ...lasting(10, 'azurerm', 'application_insights nat_gateway resource_group service_plan'),
  ...lasting(20, 'azurerm', 'cognitive_account container_app container_registry role_assignment'),
  ...lasting(30, 'azurerm', 'log_analytics_workspace private_dns_zone storage_account'),
  ...lasting(30, 'azurerm', 'app_service function_app linux_function_app windows_function_app'),
  ...lasting(30, 'azurerm', 'linux_web_app windows_web_app private_dns_zone_virtual_network_link'),
  ...lasting(45, 'azurerm', 'app_configuration linux_virtual_machine private_endpoint'),
  ...lasting(60, 'azurerm', 'container_app_environment eventhub_namespace servicebus_namespace'),
  ...lasting(60, 'azurerm', 'mssql_database mssql_server windows_virtual_machine'),
  ...lasting(120, 'azurerm', 'cosmosdb_account databricks_workspace key_vault signalr_service'),
  ...lasting(300, 'azurerm', 'application_gateway bastion_host firewall kubernetes_cluster'),
  ...lasting(300, 'azurerm', 'mysql_flexible_server postgresql_flexible_server synapse_workspace'),
  ...lasting(900, 'azurerm', 'kusto_cluster redis_cache virtual_hub'),
  ...lasting(1800, 'azurerm', 'api_management virtual_network_gateway'),

  ...lasting(5, 'google', 'storage_bucket_object'),
  ...lasting(10, 'google', 'compute_global_address compute_subnetwork service_account'),
  ...lasting(20, 'google', 'cloud_run_service cloud_run_v2_service compute_network'),
  ...lasting(8, 'google', 'project_iam_binding project_iam_member'),
  ...lasting(30, 'google', 'project_service'),
  ...lasting(60, 'google', 'cloudfunctions_function cloudfunctions2_function'),
  ...lasting(60, 'google', 'service_networking_connection'),
  ...lasting(180, 'google', 'project vpc_access_connector'),
  ...lasting(300, 'google', 'container_cluster redis_instance sql_database_instance'),
]);
