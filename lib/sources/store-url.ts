// The URL of a shared lock store. It may hold a secret, so no message quotes it.
import { InputError } from '../terraform/input-error';

export interface StoreUrl {
  readonly kind: 'azure-blob' | 'postgres';
  readonly url: URL;
  /** Without its user, password and query. */
  readonly name: string;
}

const VARIABLE = 'SAFE_ORDER_LOCKS';
const EXAMPLES =
  'Use "https://ACCOUNT.blob.core.windows.net/CONTAINER" or "postgres://USER@HOST/DATABASE".';
const ESCAPES =
  'In a user name or a password, write "/", "?", "#" and "@" as %2F, %3F, %23 and %40.';
const AZURE_HOST =
  /\.blob\.(core\.(windows\.net|usgovcloudapi\.net|chinacloudapi\.cn)|storage\.azure\.net)$/;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const SECRET_PARAMETER = /^(sig|(ssl)?password)$/i;

/** The store that the environment names, or else the one in the settings, if any. */
export function storeUrlOf(env: NodeJS.ProcessEnv, setting?: string): StoreUrl | undefined {
  const text = env[VARIABLE]?.trim() || setting;
  const store = text === undefined ? undefined : parse(text);
  // The setting was checked when its file was read.
  if (typeof store === 'string') throw new InputError(`${VARIABLE} ${store}`);
  return store;
}

/** Why safe-order.json cannot hold this URL, if it cannot. */
export function problemWithLocksSetting(text: string): string | undefined {
  const store = parse(text);
  if (typeof store === 'string') return store;
  const { password, searchParams, hostname } = store.url;
  if (password || [...searchParams.keys()].some((key) => SECRET_PARAMETER.test(key)))
    return `holds a secret. Put the whole URL into ${VARIABLE} instead, or a database's password into PGPASSWORD.`;
  // A file in a repository must not be able to send the user's Azure token elsewhere.
  return store.kind === 'azure-blob' && !AZURE_HOST.test(hostname) && !LOOPBACK.test(hostname)
    ? `names ${hostname}, which is not Azure Blob Storage. ${EXAMPLES} For a host of your own, set ${VARIABLE}.`
    : undefined;
}

/** Returns the store, or what is wrong with the text. */
function parse(text: string): StoreUrl | string {
  if (!URL.canParse(text)) return `is not a URL. ${EXAMPLES} ${ESCAPES}`;
  const url = new URL(text);
  // Part of the password would pass for the host, and be printed.
  if (`${url.pathname}${url.search}${url.hash}`.includes('@'))
    return `has an "@" after its host. ${ESCAPES}`;

  const name = `${url.protocol}//${url.host}${url.pathname}`;
  if (/^postgres(ql)?:$/.test(url.protocol)) return { kind: 'postgres', url, name };
  if (!/^https?:$/.test(url.protocol) || url.username)
    return `names no store that safe-order knows. ${EXAMPLES}`;

  url.pathname = url.pathname.replace(/\/$/, '');
  // An emulator has the account's name in the path.
  const container = AZURE_HOST.test(url.hostname) ? /^\/[\w$-]+$/ : /^(\/[\w$-]+){1,2}$/;
  if (!container.test(url.pathname)) return `must end in a container's name. ${EXAMPLES}`;
  if (url.protocol === 'http:' && !url.searchParams.has('sig'))
    return 'must start with https://, since signing in sends a token.';
  return { kind: 'azure-blob', url, name };
}
