import { basename } from 'node:path';
import { succeeded, temporaryWorkspace } from '../support/e2e';

export interface SchemaBlock {
  attributes?: Record<string, { type: unknown; required?: true }>;
  block_types?: Record<string, { block: SchemaBlock; min_items?: number }>;
}

/** Blocks by type; a data source's type starts with `data.`. */
export type Schema = Map<string, SchemaBlock>;

export const REQUIRES_AZURERM = {
  terraform: { required_providers: { azurerm: { source: 'hashicorp/azurerm' } } },
};

/** Asks the providers that a configuration requires. A provider's own block is `provider.NAME`. */
export async function readSchema(
  workspace = temporaryWorkspace(),
  configuration: object = REQUIRES_AZURERM,
): Promise<Schema> {
  workspace.write({ 'main.tf.json': configuration });
  const { stdout } = succeeded('schema', await workspace.run(['providers', 'schema', '-json']));
  const blocksOf = (schemas: Record<string, { block: SchemaBlock }>, prefix = '') =>
    Object.entries(schemas).map(([type, { block }]) => [prefix + type, block] as const);
  const { provider_schemas: providers } = JSON.parse(stdout);
  return new Map(
    Object.keys(providers).flatMap((source) => [
      ...blocksOf({ [basename(source)]: providers[source].provider }, 'provider.'),
      ...blocksOf(providers[source].resource_schemas),
      ...blocksOf(providers[source].data_source_schemas, 'data.'),
    ]),
  );
}

export function hasPath(block: SchemaBlock | undefined, path: string): boolean {
  const [name = '', ...rest] = path.split('.').filter((key) => !/^\d+$/.test(key));
  const nested = block?.block_types?.[name]?.block;
  if (nested) return rest.length === 0 || hasPath(nested, rest.join('.'));
  // Some blocks are typed as attributes that hold objects.
  const attribute = block?.attributes?.[name];
  return (
    attribute !== undefined &&
    rest.every((key) => JSON.stringify(attribute.type).includes(`"${key}":`))
  );
}

/**
 * The schema does not show where the provider demands one of several arguments. Of `a|b`, `a` is
 * filled in unless the body has either.
 */
const ALSO_REQUIRED = {
  azurerm_api_management_named_value: 'value',
  azurerm_application_gateway: 'request_routing_rule http_listener backend_http_settings',
  azurerm_container_app_job: 'manual_trigger_config',
  azurerm_disk_encryption_set: 'key_vault_key_id',
  azurerm_dns_cname_record: 'record',
  azurerm_eventhub: 'message_retention',
  azurerm_federated_identity_credential: 'parent_id|user_assigned_identity_id',
  azurerm_key_vault_certificate: 'certificate',
  azurerm_key_vault_secret: 'value',
  azurerm_kubernetes_cluster: 'dns_prefix',
  azurerm_kusto_cluster_customer_managed_key: 'key_vault_id key_name',
  azurerm_kusto_script: 'script_content',
  azurerm_linux_virtual_machine: 'source_image_id admin_username',
  azurerm_linux_virtual_machine_scale_set: 'source_image_id',
  azurerm_monitor_diagnostic_setting: 'enabled_metric storage_account_id',
  azurerm_mssql_managed_instance: 'administrator_login administrator_login_password',
  azurerm_mssql_server: 'administrator_login administrator_login_password',
  azurerm_network_security_rule: 'source_address_prefix destination_address_prefix',
  azurerm_nginx_configuration: 'package_data',
  azurerm_subnet: 'address_prefixes',
  azurerm_synapse_spark_pool: 'node_count',
  azurerm_virtual_machine_run_command: 'script',
  azurerm_virtual_network: 'address_space',
  azurerm_windows_virtual_machine: 'source_image_id admin_username admin_password',
};

/** A resource's body, with `unknown` for every required argument that it lacks. */
export function completed(schema: Schema, type: string, body: object, unknown: string) {
  const choices = (ALSO_REQUIRED[type] ?? '').split(' ').map((choice) => choice.split('|'));
  const fill = (block: SchemaBlock, given: object) => {
    const result = { ...given };
    const isChosen = (name: string) =>
      choices.some((names) => names[0] === name && !names.some((each) => each in given));
    for (const [name, { required }] of Object.entries(block.attributes ?? {})) {
      if (required || isChosen(name)) result[name] ??= unknown;
    }
    for (const [name, nested] of Object.entries(block.block_types ?? {})) {
      if (!result[name] && !nested.min_items && !isChosen(name)) continue;
      result[name] = [result[name] ?? {}].flat().map((item) => fill(nested.block, item));
    }
    return result;
  };
  return fill(schema.get(type) ?? {}, body);
}
