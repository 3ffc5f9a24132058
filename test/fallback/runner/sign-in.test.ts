// Every address here is on loopback: no test may reach a real identity service.
import { generateKeyPairSync, verify } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import forge from 'node-forge';
import { namedCloud } from '../../../lib/fallback/runner/azure/cloud';
import { SUBSCRIPTION_ID } from '../../support/arm/ids';
import { aksClusterId } from '../../support/arm/services/aks';
import { CLIENT_ID, CLIENT_SECRET, TENANT_ID } from '../../support/arm/sign-in';
import type { ArmStandIn } from '../../support/arm/stand-in';
import type { Environment } from '../../support/terraform/process';
import { failure, isManagement, run, success, withArm } from './harness';

jest.setTimeout(240_000);

const folder = mkdtempSync(join(tmpdir(), 'safe-order-sign-in-'));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name: string, content: string | Buffer): string {
  writeFileSync(join(folder, name), content, { mode: 0o700 });
  return join(folder, name);
}

function signIn(arm: ArmStandIn, env: Environment) {
  const inputs = { parent_id: arm.seed(aksClusterId('aks')) };
  return run(arm, { task: 'wait-until-idle', inputs }, { ARM_CLIENT_SECRET: undefined, ...env });
}

const tokenRequests = (arm: ArmStandIn) =>
  arm.requests.filter(({ path }) => path.endsWith('/token'));
const formOf = (arm: ArmStandIn) =>
  Object.fromEntries(new URLSearchParams(tokenRequests(arm)[0].text));

describe('a client secret', () => {
  test.concurrent.each([
    { ARM_CLIENT_SECRET: CLIENT_SECRET },
    { ARM_CLIENT_SECRET_FILE_PATH: file('secret', `${CLIENT_SECRET}\n`) },
  ])(
    'signs in once from %j',
    withArm(async (arm, env: Environment) => {
      expect(await signIn(arm, env)).toEqual(success);
      expect(tokenRequests(arm).map(({ path }) => path)).toEqual([
        `/${TENANT_ID}/oauth2/v2.0/token`,
      ]);
      expect(formOf(arm)).toMatchObject({ client_id: CLIENT_ID, scope: `${arm.url}/.default` });
    }),
  );

  test.concurrent(
    'that is wrong stops at once, is not printed, and leads to no other identity',
    withArm(async (arm) => {
      const result = await signIn(arm, {
        ARM_CLIENT_SECRET: 'the-wrong-secret',
        ARM_USE_MSI: 'true',
        ARM_MSI_ENDPOINT: `${arm.url}/metadata/identity/oauth2/token`,
      });
      expect(result).toEqual(failure(/Sign-in failed: .*AADSTS7000215[^]*What to do: /));
      expect(result.output).not.toContain('the-wrong-secret');
      expect(tokenRequests(arm)).toHaveLength(1);
      expect(arm.requests.filter(isManagement)).toEqual([]);
    }),
  );
});

describe('a certificate', () => {
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const key = forge.pki.privateKeyFromPem(`${privateKey.export({ type: 'pkcs1', format: 'pem' })}`);
  const certificate = forge.pki.createCertificate();
  certificate.publicKey = forge.pki.setRsaPublicKey(key.n, key.e);
  certificate.serialNumber = '01';
  certificate.sign(key, forge.md.sha256.create());
  const archive = Buffer.from(
    forge.asn1.toDer(forge.pkcs12.toPkcs12Asn1(key, certificate, 'open sesame')).getBytes(),
    'binary',
  );

  test.concurrent.each([
    ['ARM_CLIENT_CERTIFICATE', archive.toString('base64')],
    ['ARM_CLIENT_CERTIFICATE_PATH', file('client.pfx', archive)],
  ])(
    'in %s signs the assertion',
    withArm(async (arm, name: string, value: string) => {
      const env = { [name]: value, ARM_CLIENT_CERTIFICATE_PASSWORD: 'open sesame' };
      expect(await signIn(arm, env)).toEqual(success);

      const [header, claims, signature] = formOf(arm).client_assertion.split('.');
      const isPss = JSON.parse(Buffer.from(header, 'base64url').toString()).alg === 'PS256';
      const signer = { key: publicKey, padding: isPss ? 6 : 1 };
      const signed = Buffer.from(`${header}.${claims}`);
      expect(verify('sha256', signed, signer, Buffer.from(signature, 'base64url'))).toBe(true);
    }),
  );

  test.concurrent(
    'with the wrong password names the variable',
    withArm(async (arm) => {
      expect(await signIn(arm, { ARM_CLIENT_CERTIFICATE: archive.toString('base64') })).toEqual(
        failure(/cannot be read[^]*ARM_CLIENT_CERTIFICATE_PASSWORD/),
      );
    }),
  );
});

describe('OIDC', () => {
  const assertion = 'federated-assertion';
  const path = file('assertion', assertion);

  test.concurrent.each([
    { ARM_USE_OIDC: 'true', ARM_OIDC_TOKEN: assertion },
    { ARM_USE_OIDC: 'true', ARM_OIDC_TOKEN_FILE_PATH: path },
    {
      ARM_USE_AKS_WORKLOAD_IDENTITY: 'true',
      ARM_CLIENT_ID: undefined,
      AZURE_CLIENT_ID: CLIENT_ID,
      AZURE_FEDERATED_TOKEN_FILE: path,
    },
  ])(
    'signs in from %j',
    withArm(async (arm, env: Environment) => {
      expect(await signIn(arm, env)).toEqual(success);
      expect(formOf(arm)).toMatchObject({ client_id: CLIENT_ID, client_assertion: assertion });
    }),
  );

  test.concurrent.each([
    {
      pipeline: 'GitHub Actions',
      names: ['ACTIONS_ID_TOKEN_REQUEST_URL', 'ACTIONS_ID_TOKEN_REQUEST_TOKEN'],
      method: 'GET',
      body: { value: assertion },
    },
    {
      pipeline: 'Azure Pipelines',
      names: ['SYSTEM_OIDCREQUESTURI', 'SYSTEM_ACCESSTOKEN'],
      connection: 'connection-id',
      method: 'POST',
      body: { oidcToken: assertion },
    },
  ])('requests its assertion from $pipeline', ({ names, connection, method, body }) =>
    withArm(async (arm) => {
      arm.intercept((request) => (request.path === '/issue' ? { status: 200, body } : undefined));
      const env = {
        ARM_USE_OIDC: 'true',
        ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID: connection,
        [names[0]]: `${arm.url}/issue`,
        [names[1]]: 'job-token',
      };
      expect(await signIn(arm, env)).toEqual(success);

      const request = arm.requests.find((each) => each.path === '/issue');
      expect(request).toMatchObject({ method, headers: { authorization: 'Bearer job-token' } });
      expect(request?.query.get('serviceConnectionId')).toBe(connection ?? null);
      expect(formOf(arm).client_assertion).toBe(assertion);
    })(),
  );
});

test.concurrent.each(['ARM_MSI_ENDPOINT', 'IDENTITY_ENDPOINT'])(
  'a managed identity signs in at %s',
  withArm(async (arm, name: string) => {
    const env = {
      ARM_USE_MSI: 'true',
      [name]: `${arm.url}/metadata/identity/oauth2/token`,
      IDENTITY_HEADER: 'identity-header',
    };
    expect(await signIn(arm, env)).toEqual(success);
    expect(Object.fromEntries(tokenRequests(arm)[0].query)).toMatchObject({
      resource: arm.url,
      client_id: CLIENT_ID,
    });
  }),
);

(process.platform === 'win32' ? test.skip : test.concurrent)(
  "the Azure CLI is asked last, for the resource's subscription",
  withArm(async (arm) => {
    const answer = { accessToken: arm.signIn.issueToken(), expires_on: 4_000_000_000 };
    const record = join(folder, 'arguments');
    file('az', `#!/bin/sh\necho "$@" > '${record}'\necho '${JSON.stringify(answer)}'\n`);

    expect(await signIn(arm, { ARM_USE_CLI: undefined, PATH: folder })).toEqual(success);
    expect(readFileSync(record, 'utf8')).toMatch(
      new RegExp(`get-access-token .*--resource ${arm.url} .*--subscription ${SUBSCRIPTION_ID}`),
    );
  }),
);

test.concurrent(
  'with no credentials, it says that the provider block is not read',
  withArm(async (arm) => {
    expect(await signIn(arm, {})).toEqual(failure(/no credentials[^]*not the provider block/));
  }),
);

test.concurrent(
  'a certificate authority that is not trusted stops it at once',
  withArm(async (arm) => {
    const env = { NODE_EXTRA_CA_CERTS: undefined, SSL_CERT_FILE: undefined };
    expect(await signIn(arm, env)).toEqual(failure(/^Error: [^]*NODE_EXTRA_CA_CERTS/));
  }),
);

test('ARM_ENVIRONMENT picks the cloud', () => {
  expect(namedCloud('USGovernment').resourceManager).toBe('https://management.usgovcloudapi.net');
  expect(namedCloud('china').login).toBe('https://login.chinacloudapi.cn');
  expect(() => namedCloud('german')).toThrow('"german", which is not a known cloud');
});
