// Real Consul, Vault and PostgreSQL servers on loopback, which call nobody.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { emptyEnvironment } from '../terraform/process';
import { Workspace } from '../terraform/workspace';
import type { WorkspaceOptions } from '../terraform/workspace';
import { freePort } from './ports';
import { providerAt, SCHEMA, startPostgres } from './postgres';
import { gateTools, initialize, serverTools, sourceOf } from './tools';

const TOKEN = 'root';

export interface Server {
  /** The `terraform` and `provider` blocks that lead to it. */
  readonly provider: string;
  /** Calls its HTTP API below `/v1/` with the root token, and returns the JSON of the answer. PostgreSQL takes a query for a number. */
  api(path: string, method?: string, body?: object): ReturnType<typeof JSON.parse>;
  /** An initialized workspace with this HCL beside `provider`. It is deleted when the server stops. */
  workspace(hcl: string, options?: WorkspaceOptions, settings?: object): Promise<Workspace>;
  stop(): Promise<void>;
}

export async function startConsul(): Promise<Server> {
  const [http, server, serf_lan] = await Promise.all([freePort(), freePort(), freePort()]);
  const settings = `
    disable_update_check = true
    disable_anonymous_signature = true
    connect { enabled = false }
    ports { http = ${http}, server = ${server}, serf_lan = ${serf_lan}, serf_wan = -1, dns = -1, grpc = -1 }
    acl { enabled = true, default_policy = "deny", tokens { master = "${TOKEN}" } }`;
  return start(
    'consul',
    ['agent', '-dev', '-bind=127.0.0.1', `-hcl=${settings}`],
    http,
    'acl/tokens',
  );
}

export async function startVault(): Promise<Server> {
  const port = await freePort();
  const args = [`-dev-listen-address=127.0.0.1:${port}`, `-dev-root-token-id=${TOKEN}`];
  // The last thing that a development server sets up is this mount.
  return start('vault', ['server', '-dev', '-dev-no-store-token', ...args], port, 'secret/config');
}

/** It has a schema `app` with many tables. */
export async function startPostgresql(): Promise<Server> {
  const { port, sql, stop } = await startPostgres();
  sql(SCHEMA);
  const api = (query: string) => Promise.resolve(Number(sql(query).trim().split('\n').at(-1)));
  return withWorkspaces(gateTools(), { provider: providerAt(port), api, stop });
}

function withWorkspaces(tools: string, server: Omit<Server, 'workspace'>): Server {
  const workspaces: Workspace[] = [];
  return {
    ...server,
    async workspace(hcl, options, settings = {}) {
      const workspace = new Workspace(options);
      workspaces.push(workspace);
      workspace.write({ 'main.tf': server.provider + hcl, 'safe-order.json': settings });
      await initialize(workspace, [], {}, tools);
      return workspace;
    },
    async stop() {
      await Promise.all(workspaces.map((workspace) => workspace.dispose()));
      await server.stop();
    },
  };
}

async function start(name: string, args: string[], port: number, probe: string): Promise<Server> {
  const home = mkdtempSync(join(tmpdir(), `safe-order-${name}-`));
  const options = { cwd: home, env: emptyEnvironment(home), stdio: 'ignore' } as const;
  const child = spawn(join(serverTools(), 'bin', name), args, options);
  const stopped = once(child, 'exit');
  const address = `http://127.0.0.1:${port}`;

  const server = withWorkspaces(serverTools(), {
    provider: `
terraform {
  required_providers {
    ${name} = { source = "${sourceOf(name)}" }
  }
}

provider "${name}" {
  address = "${address}"
  token   = "${TOKEN}"
}
`,
    async api(path, method = 'GET', body?) {
      const headers = { Authorization: `Bearer ${TOKEN}` };
      const response = await fetch(`${address}/v1/${path}`, {
        method,
        headers,
        body: JSON.stringify(body),
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`${name} answered ${response.status} to ${path}: ${text}`);
      return JSON.parse(text || '{}');
    },
    async stop() {
      child.kill('SIGKILL');
      await stopped;
      rmSync(home, { recursive: true, force: true });
    },
  });

  const deadline = Date.now() + 60_000;
  while (!(await server.api(probe).catch(() => false))) {
    if (child.exitCode !== null || Date.now() > deadline) {
      await server.stop();
      throw new Error(`${name} did not start.`);
    }
    await sleep(100);
  }
  return server;
}
