import { mask } from '../output';
import type { Http, Request } from './http';
import { flag, secret, setting, textNamedBy } from './settings';

/** The federated token that the environment holds or can request, if it asks for OIDC at all. */
export async function findAssertion(http: Http): Promise<string | undefined> {
  const onAks = flag('ARM_USE_AKS_WORKLOAD_IDENTITY');
  if (!onAks && !flag('ARM_USE_OIDC')) return undefined;
  const assertion =
    (onAks ? textNamedBy('AZURE_FEDERATED_TOKEN_FILE') : undefined) ??
    secret('ARM_OIDC_TOKEN') ??
    (await requestFromPipeline(http));
  if (assertion) mask('OIDC token', assertion);
  return assertion;
}

/** GitHub Actions and Azure Pipelines issue a fresh token on request. */
async function requestFromPipeline(http: Http): Promise<string | undefined> {
  const address = setting(
    'ARM_OIDC_REQUEST_URL',
    'ACTIONS_ID_TOKEN_REQUEST_URL',
    'SYSTEM_OIDCREQUESTURI',
  );
  const token = setting(
    'ARM_OIDC_REQUEST_TOKEN',
    'ACTIONS_ID_TOKEN_REQUEST_TOKEN',
    'SYSTEM_ACCESSTOKEN',
  );
  if (!address || !token) return undefined;

  const serviceConnectionId = setting(
    'ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID',
    'ARM_OIDC_AZURE_SERVICE_CONNECTION_ID',
  );
  const url = new URL(address);
  const defaults = {
    audience: 'api://AzureADTokenExchange',
    ...(serviceConnectionId && { 'api-version': '7.1', serviceConnectionId }),
  };
  for (const [name, value] of Object.entries(defaults)) {
    if (!url.searchParams.has(name)) url.searchParams.set(name, value);
  }
  const request: Request = {
    method: serviceConnectionId ? 'POST' : 'GET',
    url,
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
  };
  const reply = await http.send(request);
  const { value, oidcToken }: { value?: string; oidcToken?: string } = reply.json ?? {};
  const assertion = oidcToken ?? value;
  if (!assertion) throw new Error(`${url.host} answered ${reply.status} without an OIDC token.`);
  return assertion;
}
