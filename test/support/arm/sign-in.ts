import { randomUUID } from 'node:crypto';
import { errorReply } from './server';
import type { ArmRequest, HttpReply } from './server';

export const TENANT_ID = '22222222-2222-2222-2222-222222222222';
export const CLIENT_ID = '33333333-3333-3333-3333-333333333333';
export const CLIENT_SECRET = 'stand-in-client-secret';
const OBJECT_ID = '44444444-4444-4444-4444-444444444444';

/** Cloud metadata and Microsoft Entra ID, as far as the provider and `@azure/identity` use them. */
export class SignIn {
  /** Every token issued so far. */
  readonly tokens: string[] = [];
  tokenLifetimeSeconds = 3600;
  private readonly valid = new Set<string>();

  /** Resource Manager answers 401 to every token issued before this call. */
  expireTokens(): void {
    this.valid.clear();
  }

  /** A token that Resource Manager accepts, for a test's own requests or a fake `az`. */
  issueToken(): string {
    const exp = Math.floor(Date.now() / 1000) + this.tokenLifetimeSeconds;
    const claims = { oid: OBJECT_ID, appid: CLIENT_ID, tid: TENANT_ID, exp, jti: randomUUID() };
    const parts = [JSON.stringify({ alg: 'none' }), JSON.stringify(claims), 'unsigned'];
    const token = parts.map((part) => Buffer.from(part).toString('base64url')).join('.');
    this.tokens.push(token);
    this.valid.add(token);
    return token;
  }

  /** Answers the routes that need no token. */
  route(request: ArmRequest, url: string): HttpReply | undefined {
    const { path } = request;
    if (path === '/metadata/endpoints') return { status: 200, body: cloudMetadata(url) };
    if (path.endsWith('/.well-known/openid-configuration')) {
      return { status: 200, body: openIdConfiguration(`${url}/${path.split('/')[1]}`) };
    }
    if (path === '/metadata/identity/oauth2/token') return this.grant();
    if (/\/oauth2(\/v2\.0)?\/token$/.test(path)) return this.grantToClient(request);
    return undefined;
  }

  /** The 401 that a request to Resource Manager has earned, if any. */
  refuse({ headers }: ArmRequest): HttpReply | undefined {
    const token = headers.authorization?.replace(/^Bearer /, '') ?? '';
    if (this.valid.has(token)) return undefined;
    return this.tokens.includes(token)
      ? errorReply(401, 'ExpiredAuthenticationToken', 'The access token has expired.')
      : errorReply(401, 'InvalidAuthenticationToken', 'The access token is missing or invalid.');
  }

  /** Takes the one secret, or any assertion: a certificate's or a federated one. */
  private grantToClient(request: ArmRequest): HttpReply {
    const form = new URLSearchParams(request.text);
    if (form.get('client_secret') === CLIENT_SECRET || form.has('client_assertion')) {
      return this.grant();
    }
    const error_description = 'AADSTS7000215: Invalid client secret provided.';
    return { status: 401, body: { error: 'invalid_client', error_description } };
  }

  private grant(): HttpReply {
    const body = {
      token_type: 'Bearer',
      access_token: this.issueToken(),
      expires_in: this.tokenLifetimeSeconds,
      expires_on: Math.floor(Date.now() / 1000) + this.tokenLifetimeSeconds,
    };
    return { status: 200, body };
  }
}

function cloudMetadata(url: string) {
  return {
    name: 'StandIn',
    resourceManager: url,
    microsoftGraphResourceId: url,
    suffixes: { storage: 'storage.invalid', keyVaultDns: 'vault.invalid' },
    authentication: {
      loginEndpoint: url,
      audiences: [url],
      tenant: 'common',
      identityProvider: 'AAD',
    },
  };
}

function openIdConfiguration(authority: string) {
  return {
    issuer: `${authority}/v2.0`,
    authorization_endpoint: `${authority}/oauth2/v2.0/authorize`,
    token_endpoint: `${authority}/oauth2/v2.0/token`,
    end_session_endpoint: `${authority}/oauth2/v2.0/logout`,
    jwks_uri: `${authority}/discovery/v2.0/keys`,
  };
}
