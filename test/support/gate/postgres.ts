// A real PostgreSQL server of its own, and grants that collide on it.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Workspace } from '../terraform/workspace';
import type { WorkspaceOptions } from '../terraform/workspace';
import { freePort } from './ports';
import { until } from './running';
import { gateTools, initialize, sourceOf } from './tools';

export const [ROLES, TABLES] = [12, 200];
/** The server refuses to run as root. */
const USER = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

export const SCHEMA = `
create schema app;
select format('create table app.table%s (id int)', generate_series(1, ${TABLES})) \\gexec
select format('create role reader%s', generate_series(1, ${ROLES})) \\gexec
`;

export const providerAt = (port: number) => `
terraform {
  required_providers {
    postgresql = { source = "${sourceOf('postgresql')}" }
  }
}

provider "postgresql" {
  host     = "127.0.0.1"
  port     = ${port}
  username = "postgres"
  sslmode  = "disable"
}
`;

const GRANTS = `
resource "postgresql_grant" "read" {
  for_each    = toset([for n in range(${ROLES}) : "reader\${n + 1}"])
  role        = each.key
  database    = "postgres"
  schema      = "app"
  object_type = "table"
  privileges  = ["SELECT"]
}
`;

export interface Grants {
  readonly workspace: Workspace;
  /** How many pairs of a role and a table the server says may read. */
  granted(): number;
}

/** Every role but `postgres` needs its password. */
export async function startPostgres() {
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), 'safe-order-postgres-'));
  if (USER) chownSync(folder, USER.uid, USER.gid);
  const context = { ...USER, cwd: folder, env: { PGHOST: '127.0.0.1', PGPORT: String(port) } };
  const program = (name: string) => join(gateTools(), 'bin', name);
  const run = (name: string, args: string[], input = '') => {
    const result = spawnSync(program(name), args, { ...context, input, encoding: 'utf8' });
    if (result.status !== 0) throw new Error(`${name}: ${result.error?.message ?? result.stderr}`);
    return result.stdout;
  };
  const sql = (text: string) => run('psql', ['-At', '-U', 'postgres', '-vON_ERROR_STOP=1'], text);

  run('initdb', ['--no-sync', '--auth=trust', '--username=postgres', 'data']);
  const access = 'host all postgres 127.0.0.1/32 trust\nhost all all 127.0.0.1/32 scram-sha-256\n';
  writeFileSync(join(folder, 'data/pg_hba.conf'), access);
  const settings = ['-D', 'data', '-h', '127.0.0.1', '-k', '', '-F'];
  const server = spawn(program('postgres'), settings, { ...context, stdio: 'ignore' });
  const stopped = once(server, 'exit');
  const stop = async () => {
    server.kill('SIGINT');
    await stopped;
    rmSync(folder, { recursive: true, force: true });
  };
  await until(() => spawnSync(program('pg_isready'), context).status === 0);
  return { port, sql, stop };
}

/** Starts a server with a schema and roles, and hands `use` a workspace that grants each the tables. */
export async function withGrants<T>(
  options: WorkspaceOptions,
  use: (grants: Grants) => Promise<T>,
): Promise<T> {
  const { port, sql, stop } = await startPostgres();
  const workspace = new Workspace(options);
  try {
    sql(SCHEMA);
    workspace.write({ 'main.tf': providerAt(port) + GRANTS });
    await initialize(workspace);
    const count =
      "select count(*) from information_schema.table_privileges where grantee ~ '^reader'";
    return await use({ workspace, granted: () => Number(sql(count)) });
  } finally {
    await workspace.dispose();
    await stop();
  }
}
