import { Annotations, type TerraformProvider, TerraformStack } from 'cdktf';
import type { Construct } from 'constructs';

/** The provider's sign-in arguments, each with the variable that the runner reads in its place. */
const VARIABLES: Readonly<Record<string, string>> = {
  client_id: 'ARM_CLIENT_ID',
  client_id_file_path: 'ARM_CLIENT_ID_FILE_PATH',
  client_secret: 'ARM_CLIENT_SECRET',
  client_secret_file_path: 'ARM_CLIENT_SECRET_FILE_PATH',
  client_certificate: 'ARM_CLIENT_CERTIFICATE',
  client_certificate_path: 'ARM_CLIENT_CERTIFICATE_PATH',
  client_certificate_password: 'ARM_CLIENT_CERTIFICATE_PASSWORD',
  use_oidc: 'ARM_USE_OIDC',
  oidc_token: 'ARM_OIDC_TOKEN',
  oidc_token_file_path: 'ARM_OIDC_TOKEN_FILE_PATH',
  oidc_request_url: 'ARM_OIDC_REQUEST_URL',
  oidc_request_token: 'ARM_OIDC_REQUEST_TOKEN',
  ado_pipeline_service_connection_id: 'ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID',
  use_aks_workload_identity: 'ARM_USE_AKS_WORKLOAD_IDENTITY',
  use_msi: 'ARM_USE_MSI',
  msi_endpoint: 'ARM_MSI_ENDPOINT',
  environment: 'ARM_ENVIRONMENT',
  metadata_host: 'ARM_METADATA_HOSTNAME',
};

const reviewed = new WeakSet<TerraformProvider>();

/** Warns, once per provider, about sign-in settings that a provisioner will not inherit. */
export function warnOfSettingsOnlyInProvider(task: Construct, given?: TerraformProvider): void {
  const provider = given ?? defaultAzurerm(task);
  if (!provider || reviewed.has(provider)) return;
  reviewed.add(provider);

  const block = settingsOf(provider);
  const missing = Object.entries(VARIABLES).filter(
    ([argument, variable]) =>
      block[argument] && block[argument] !== 'public' && !process.env[variable],
  );
  if (missing.length === 0) return;
  if (block.tenant_id && !process.env.ARM_TENANT_ID) missing.push(['tenant_id', 'ARM_TENANT_ID']);

  Annotations.of(task).addWarning(
    `This step signs in from the environment, and cannot see ${missing.map(([argument]) => argument).join(', ')} ` +
      `in the provider block ${provider.node.path}. ` +
      `Where Terraform runs, export ${missing.map(([, variable]) => variable).join(', ')}.`,
  );
}

/** A provider's arguments with its overrides, tokens still unresolved. */
export function settingsOf(provider: TerraformProvider): Readonly<Record<string, unknown>> {
  const { provider: blocks } = provider.toTerraform() as {
    provider: Record<string, Record<string, unknown>[] | undefined>;
  };
  return blocks[provider.terraformResourceType]?.[0] ?? {};
}

const defaults = new WeakMap<TerraformStack, TerraformProvider | undefined>();

export function defaultAzurerm(scope: Construct): TerraformProvider | undefined {
  const stack = TerraformStack.of(scope);
  // Finding a provider walks the whole stack, which may hold hundreds of tasks.
  if (!defaults.has(stack)) {
    const found = stack
      .allProviders()
      .find(({ terraformResourceType, alias }) => terraformResourceType === 'azurerm' && !alias);
    defaults.set(stack, found);
  }
  return defaults.get(stack);
}
