import { Permanent, Transient } from '../errors';
import { type Http, isTransientStatus } from './http';

export interface Cloud {
  /** The only origin that is ever sent a bearer token. */
  readonly resourceManager: string;
  readonly login: string;
}

const PUBLIC = {
  resourceManager: 'https://management.azure.com',
  login: 'https://login.microsoftonline.com',
};
const US_GOVERNMENT = {
  resourceManager: 'https://management.usgovcloudapi.net',
  login: 'https://login.microsoftonline.us',
};
const CHINA = {
  resourceManager: 'https://management.chinacloudapi.cn',
  login: 'https://login.chinacloudapi.cn',
};
const CLOUDS = new Map<string, Cloud>([
  ['public', PUBLIC],
  ['global', PUBLIC],
  ['usgovernment', US_GOVERNMENT],
  ['usgovernmentl4', US_GOVERNMENT],
  ['usgovernmentl5', US_GOVERNMENT],
  ['dod', US_GOVERNMENT],
  ['china', CHINA],
]);

interface Metadata {
  readonly resourceManager?: string;
  readonly authentication?: { readonly loginEndpoint?: string };
}

/** The cloud that the provider would pick from the same environment. */
export async function findCloud(http: Http): Promise<Cloud> {
  const { ARM_METADATA_HOSTNAME: host, ARM_ENVIRONMENT: name } = process.env;
  return host ? discoverCloud(http, host) : namedCloud(name || 'public');
}

export function namedCloud(name: string): Cloud {
  const cloud = CLOUDS.get(name.toLowerCase());
  if (cloud) return cloud;
  throw new Permanent(
    `ARM_ENVIRONMENT is "${name}", which is not a known cloud.`,
    'Use public, usgovernment or china, or set ARM_METADATA_HOSTNAME.',
  );
}

async function discoverCloud(http: Http, host: string): Promise<Cloud> {
  const url = new URL(`https://${host}/metadata/endpoints?api-version=2022-09-01`);
  const reply = await http.send({ method: 'GET', url });
  if (isTransientStatus(reply.status) || (reply.ok && !reply.json)) {
    throw new Transient(`${host} answered ${reply.status} without metadata.`, reply.retryAfterMs);
  }
  const { resourceManager, authentication }: Metadata = reply.json ?? {};
  const login = authentication?.loginEndpoint;
  if (!resourceManager?.startsWith('https://') || !login?.startsWith('https://')) {
    throw new Permanent(
      `${host} answered ${reply.status} without HTTPS addresses for Resource Manager and sign-in.`,
      "Set ARM_METADATA_HOSTNAME to the host name of the cloud's Resource Manager.",
    );
  }
  return { resourceManager: new URL(resourceManager).origin, login };
}
