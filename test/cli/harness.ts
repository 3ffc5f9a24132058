import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { run } from '../../lib/cli/run';

const root = mkdtempSync(join(tmpdir(), 'safe-order-cli-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export const KUSTO = 'kusto-cluster-writes';
export const ENDPOINT = 'azurerm_kusto_cluster_managed_private_endpoint';

/** Runs the command in this process. */
export function safeOrder(...args: string[]) {
  const streams = { stdout: '', stderr: '' };
  const code = run(args, {
    out: (data) => (streams.stdout += data),
    error: (text) => (streams.stderr += text),
  });
  return { code, ...streams };
}

/** The exit code and the JSON report of `check`. */
export function check(path: string, ...options: string[]) {
  const { code, stdout, stderr } = safeOrder('check', path, '--format', 'json', ...options);
  if (code === 2) throw new Error(stderr);
  return { code, ...JSON.parse(stdout) };
}

/** A new folder with these files. A plain object is written as JSON. */
export function folder(files: Record<string, string | Buffer | object> = {}): string {
  const path = mkdtempSync(join(root, 'case-'));
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), isRaw ? content : JSON.stringify(content, null, 2));
  }
  return path;
}

export const file = (content: string | Buffer | object, name = 'main.tf.json') =>
  join(folder({ [name]: content }), name);

export const endpoint = (name: string, cluster = 'telemetry', more = {}) => ({
  name,
  cluster_name: cluster,
  resource_group_name: 'analytics',
  ...more,
});

export const endpoints = (named: object) => ({ resource: { [ENDPOINT]: named } });

/** Two endpoints on one cluster, with nothing between them. */
export const colliding = endpoints({ a: endpoint('a'), b: endpoint('b') });

export const chained = endpoints({
  a: endpoint('a'),
  b: endpoint('b', 'telemetry', { depends_on: [`${ENDPOINT}.a`] }),
});

/** A plan of endpoints in one `for_each` block. Each change is laid over a plain creation. */
export function planOf(changes: Record<string, object>, more = {}) {
  return {
    format_version: '1.2',
    configuration: { root_module: { resources: [{ address: `${ENDPOINT}.this` }] } },
    resource_changes: Object.entries(changes).map(([key, change]) => ({
      address: `${ENDPOINT}.this[${JSON.stringify(key)}]`,
      mode: 'managed',
      type: ENDPOINT,
      change: { actions: ['create'], after: endpoint('name'), ...change },
    })),
    ...more,
  };
}
