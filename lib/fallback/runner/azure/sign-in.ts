import {
  type AccessToken,
  AzureCliCredential,
  ClientAssertionCredential,
  ClientCertificateCredential,
  ClientSecretCredential,
  ManagedIdentityCredential,
  type TokenCredential,
} from '@azure/identity';
import { messageOf, Permanent } from '../errors';
import { mask } from '../output';
import type { Cloud } from './cloud';
import type { Http } from './http';
import { findAssertion } from './oidc';
import { fileNamedBy, flag, secret, setting } from './settings';

const AZURE_CLI_TIMEOUT_MS = 120_000;

const REMEDY =
  'The sign-in reads the ARM_* environment variables, not the provider block. Export ARM_TENANT_ID ' +
  'and ARM_CLIENT_ID with a secret, a certificate or ARM_USE_OIDC; or ARM_USE_MSI; or run "az login".';

/** Always asks for a new token: the caller keeps it, and knows when Azure stopped taking it. */
export async function signIn(
  http: Http,
  cloud: Cloud,
  subscription: string | undefined,
  resource = cloud.resourceManager,
): Promise<AccessToken> {
  http.lastFailure = undefined;
  try {
    const credential = await chooseCredential(http, cloud, subscription, resource);
    const token = await credential?.getToken(`${resource}/.default`);
    if (!token) throw new Error('The environment holds no credentials, and ARM_USE_CLI is false.');
    mask('access token', token.token);
    return token;
  } catch (error) {
    throw explain(error, http);
  }
}

function explain(error: unknown, http: Http): Error {
  if (error instanceof Permanent) return error;
  // The sign-in library reduces every failure to text; the transport knows which were passing.
  return http.lastFailure ?? new Permanent(`Sign-in failed: ${messageOf(error)}`, REMEDY);
}

/** Picks one method, in the provider's order. A failure never falls through to another identity. */
async function chooseCredential(
  http: Http,
  cloud: Cloud,
  subscription: string | undefined,
  resource: string,
): Promise<TokenCredential | undefined> {
  const onAks = flag('ARM_USE_AKS_WORKLOAD_IDENTITY');
  const tenantId = setting('ARM_TENANT_ID', ...(onAks ? ['AZURE_TENANT_ID'] : []));
  const clientId =
    fileNamedBy('ARM_CLIENT_ID_FILE_PATH')?.toString().trim() ??
    setting('ARM_CLIENT_ID', ...(onAks ? ['AZURE_CLIENT_ID'] : []));
  const options = {
    authorityHost: cloud.login,
    disableInstanceDiscovery: true,
    httpClient: http,
    retryOptions: { maxRetries: 0 },
  };

  if (tenantId && clientId) {
    const certificate = await findCertificate();
    if (certificate) {
      return new ClientCertificateCredential(tenantId, clientId, { certificate }, options);
    }
    const clientSecret = secret('ARM_CLIENT_SECRET');
    if (clientSecret) return new ClientSecretCredential(tenantId, clientId, clientSecret, options);
    const assertion = await findAssertion(http);
    if (assertion) {
      const getAssertion = () => Promise.resolve(assertion);
      return new ClientAssertionCredential(tenantId, clientId, getAssertion, options);
    }
  }
  if (flag('ARM_USE_MSI')) {
    const endpoint = setting('ARM_MSI_ENDPOINT');
    return endpoint
      ? { getToken: () => askIdentityEndpoint(http, endpoint, resource, clientId) }
      : new ManagedIdentityCredential({ ...options, clientId });
  }
  return flag('ARM_USE_CLI', true)
    ? new AzureCliCredential({ subscription, processTimeoutInMs: AZURE_CLI_TIMEOUT_MS })
    : undefined;
}

async function findCertificate(): Promise<string | undefined> {
  const inline = setting('ARM_CLIENT_CERTIFICATE');
  const archive = inline
    ? Buffer.from(inline, 'base64')
    : fileNamedBy('ARM_CLIENT_CERTIFICATE_PATH');
  if (!archive) return undefined;
  const { pkcs12ToPem } = await import('./certificate.js');
  return pkcs12ToPem(archive, process.env.ARM_CLIENT_CERTIFICATE_PASSWORD ?? '');
}

/** `ARM_MSI_ENDPOINT` is a complete address, which the sign-in library has no option for. */
async function askIdentityEndpoint(
  http: Http,
  endpoint: string,
  resource: string,
  clientId: string | undefined,
): Promise<AccessToken> {
  const url = new URL(endpoint);
  url.searchParams.set('api-version', setting('ARM_MSI_API_VERSION') ?? '2018-02-01');
  url.searchParams.set('resource', resource);
  if (clientId) url.searchParams.set('client_id', clientId);
  const reply = await http.send({ method: 'GET', url, headers: { metadata: 'true' } });
  const body: { access_token?: string; expires_in?: string | number } = reply.json ?? {};
  if (!body.access_token) throw new Error(`${url.host} answered ${reply.status} without a token.`);
  return {
    token: body.access_token,
    expiresOnTimestamp: Date.now() + Number(body.expires_in ?? 0) * 1_000,
  };
}
