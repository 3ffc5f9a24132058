// The URL of a shared store may hold a secret, so no message quotes it.
import { InputError } from '../../terraform/input-error';

export const LOCKS_VARIABLE = 'SAFE_ORDER_LOCKS';

export interface StoreUrl {
  readonly kind: 'azure-blob' | 'postgres';
  readonly url: URL;
  /** Without its user, password and query. */
  readonly name: string;
}

const EXAMPLES =
  'Use "https://ACCOUNT.blob.core.windows.net/CONTAINER" or "postgres://USER@HOST/DATABASE".';
const AZURE_HOST =
  /\.blob\.(core\.(windows\.net|usgovcloudapi\.net|chinacloudapi\.cn)|storage\.azure\.net)$/;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const SECRET_PARAMETER = /^(sig|(ssl)?password)$/i;

/** The store that the environment names, or else the one in safe-order.json, if any. */
export function storeUrlOf(env: NodeJS.ProcessEnv, setting?: string): StoreUrl | undefined {
  const variable = env[LOCKS_VARIABLE]?.trim();
  if (variable) return parse(variable, LOCKS_VARIABLE);
  if (setting === undefined) return undefined;

  const origin = '"locks" in safe-order.json';
  const store = parse(setting.trim(), origin);
  const { password, searchParams, hostname } = store.url;
  if (password || [...searchParams.keys()].some((key) => SECRET_PARAMETER.test(key))) {
    throw new InputError(
      `${origin} holds a secret. Put the whole URL into ${LOCKS_VARIABLE} instead, or a database's password into PGPASSWORD.`,
    );
  }
  // A file in a repository must not be able to send the user's Azure token elsewhere.
  if (store.kind === 'azure-blob' && !AZURE_HOST.test(hostname) && !LOOPBACK.test(hostname)) {
    throw new InputError(
      `${origin} names ${hostname}, which is not Azure Blob Storage. ${EXAMPLES} For a host of your own, set ${LOCKS_VARIABLE}.`,
    );
  }
  return store;
}

function parse(text: string, origin: string): StoreUrl {
  const refuse = (problem: string) => new InputError(`${origin} ${problem}`);
  const escapes = 'In a password, write "/", "?", "#" and "@" as %2F, %3F, %23 and %40.';
  if (!URL.canParse(text)) throw refuse(`is not a URL. ${EXAMPLES} ${escapes}`);
  const url = new URL(text);
  // Part of the password would pass for the host, and be printed.
  if (`${url.pathname}${url.search}${url.hash}`.includes('@'))
    throw refuse(`has an "@" after its host. ${escapes}`);

  const name = `${url.protocol}//${url.host}${url.pathname}`;
  if (/^postgres(ql)?:$/.test(url.protocol)) return { kind: 'postgres', url, name };
  if (!/^https?:$/.test(url.protocol) || url.username)
    throw refuse(`names no store that safe-order knows. ${EXAMPLES}`);

  url.pathname = url.pathname.replace(/\/$/, '');
  // An emulator has the account's name in the path.
  const container = AZURE_HOST.test(url.hostname) ? /^\/[^/]+$/ : /^(\/[^/]+){1,2}$/;
  if (!container.test(url.pathname)) throw refuse(`must end in a container's name. ${EXAMPLES}`);
  if (url.protocol === 'http:' && !url.searchParams.has('sig'))
    throw refuse('must start with https://, since signing in sends a token.');
  return { kind: 'azure-blob', url, name };
}
