// A team gives the gate the settings with which psql reaches its server. The client reads only some.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'];
const DEFAULT_FILES = {
  sslrootcert: 'root.crt',
  sslcert: 'postgresql.crt',
  sslkey: 'postgresql.key',
};

export interface Connection {
  readonly url: string;
  /** For a server that has no TLS, if the mode allows that. */
  readonly plainUrl?: string;
}

export function connectionTo(given: URL, env: NodeJS.ProcessEnv): Connection {
  const url = new URL(given);
  const { searchParams: parameters } = url;
  const setting = (name: string) => parameters.get(name) || env[`PG${name.toUpperCase()}`];
  const trustsSystem = setting('sslrootcert') === 'system';
  const mode = setting('sslmode') || (trustsSystem ? 'verify-full' : 'prefer');
  if (!MODES.includes(mode)) throw new Error(`sslmode must be one of ${MODES.join(', ')}`);
  if (trustsSystem && mode !== 'verify-full')
    throw new Error('sslrootcert=system needs sslmode=verify-full');

  const files = Object.entries(DEFAULT_FILES).map(([name, file]) => {
    const usual = join(env.HOME ?? homedir(), '.postgresql', file);
    return [name, setting(name) || (existsSync(usual) ? usual : '')] as const;
  });
  for (const [name] of files) parameters.delete(name);
  parameters.set('uselibpqcompat', 'true');
  parameters.set('sslmode', 'disable');
  const plainUrl = url.href;
  if (mode === 'disable') return { url: plainUrl };

  for (const [name, path] of files) if (path && path !== 'system') parameters.set(name, path);
  if (mode === 'verify-ca' && !parameters.has('sslrootcert'))
    throw new Error('sslmode=verify-ca needs sslrootcert');
  const isOptional = mode === 'allow' || mode === 'prefer';
  parameters.set('sslmode', isOptional ? 'prefer' : mode);
  return { url: url.href, plainUrl: isOptional ? plainUrl : undefined };
}
