// The shared lock stores on loopback, and a network between them and a runner that a test can cut.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import {
  ContainerClient,
  ContainerSASPermissions,
  StorageSharedKeyCredential,
} from '@azure/storage-blob';
import { installOnce, runInstaller, TOOLS } from '../terraform/toolchain';
import { freePort } from './ports';
import { startPostgres } from './postgres';
import { until } from './running';

export interface LockServer {
  /** For `SAFE_ORDER_LOCKS`. */
  readonly url: string;
  /** The part of the URL that no log may show. */
  readonly secret: string;
  /** All that the applies have stored. */
  contents(): Promise<string[]>;
  /** Takes every turn away, as an operator could. */
  revoke(): Promise<void>;
  stop(): Promise<void>;
}

/** Installs Azurite on first use, and returns its program. */
export function azuriteProgram(): string {
  const home = join(TOOLS, 'azurite');
  installOnce(home, (folder) => {
    console.error('Installing Azurite into .tools ...');
    cpSync(join(__dirname, '../azurite'), folder, { recursive: true });
    runInstaller('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], folder);
  });
  return join(home, 'node_modules/azurite/dist/src/blob/main.js');
}

/** Serves the account `team`, and keeps nothing on disk. */
export async function runAzurite(...more: string[]) {
  const [port, key] = [await freePort(), randomBytes(32).toString('base64')];
  const flags = [
    '--disableTelemetry',
    '--inMemoryPersistence',
    '--skipApiVersionCheck',
    '--silent',
  ];
  const args = [azuriteProgram(), '--blobHost=127.0.0.1', `--blobPort=${port}`, ...flags, ...more];
  const server = spawn(process.execPath, args, { env: { AZURITE_ACCOUNTS: `team:${key}` } });
  const stopped = once(server, 'exit');
  let output = '';
  for (const stream of [server.stdout, server.stderr])
    stream.on('data', (text) => (output += text));
  await until(
    () => output.includes('successfully listens'),
    () => `Azurite, which says: ${output}`,
  );
  const stop = async () => {
    server.kill('SIGKILL');
    await stopped;
  };
  return { port, key, stop };
}

export async function startAzurite(): Promise<LockServer & { container: ContainerClient }> {
  const { port, key, stop } = await runAzurite();
  const credential = new StorageSharedKeyCredential('team', key);
  const container = new ContainerClient(`http://127.0.0.1:${port}/team/locks`, credential);
  await container.create();
  const url = await container.generateSasUrl({
    permissions: ContainerSASPermissions.parse('rwdl'),
    expiresOn: new Date(Date.now() + 3_600_000),
  });
  const blobs = async () => {
    const all = [];
    for await (const { name } of container.listBlobsFlat()) all.push(container.getBlobClient(name));
    return all;
  };
  return {
    url,
    container,
    secret: /sig=([^&]+)/.exec(url)?.[1] ?? '',
    contents: async () =>
      Promise.all((await blobs()).map(async (blob) => String(await blob.downloadToBuffer()))),
    async revoke() {
      for (const blob of await blobs()) await blob.getBlobLeaseClient().breakLease(0);
    },
    stop,
  };
}

export async function startPostgresLocks(): Promise<LockServer & { sql(text: string): string }> {
  const secret = randomBytes(8).toString('hex');
  const { port, sql, stop } = await startPostgres();
  sql(`create role runner login password '${secret}'; create database locks owner runner;`);
  const inLocks = (text: string) => sql(`\\set QUIET\n\\connect locks\n${text}`);
  return {
    url: `postgres://runner:${secret}@127.0.0.1:${port}/locks`,
    secret,
    sql: inLocks,
    contents: async () => inLocks('select entry from safe_order_applies').split('\n').slice(0, -1),
    revoke: async () => void inLocks('delete from safe_order_applies'),
    stop,
  };
}

export const LOCK_SERVERS = { PostgreSQL: startPostgresLocks, Azurite: startAzurite };

/** One runner's way to a server. */
export class Link {
  url = '';
  /** How many bytes the runner has sent. */
  sent = 0;
  private state: 'up' | 'down' | 'stalled' = 'up';
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer();

  static async to(target: string): Promise<Link> {
    const [link, url] = [new Link(), new URL(target)];
    const port = Number(url.port);
    link.server.on('connection', (runner) => link.relay(runner, port));
    await once(link.server.listen(0, '127.0.0.1'), 'listening');
    url.port = String((link.server.address() as AddressInfo).port);
    link.url = url.href;
    return link;
  }

  /** Closes every connection, and each new one. */
  cut(): void {
    this.state = 'down';
    for (const socket of this.sockets) socket.destroy();
  }

  /** Keeps the connections open, and delivers what was sent only after `mend`. */
  stall(): void {
    this.state = 'stalled';
    for (const socket of this.sockets) socket.pause();
  }

  mend(): void {
    this.state = 'up';
    for (const socket of this.sockets) socket.resume();
  }

  close(): void {
    this.cut();
    this.server.close();
  }

  private relay(runner: Socket, port: number): void {
    if (this.state === 'down') return void runner.destroy();
    const server = connect(port, '127.0.0.1');
    runner.on('data', (data) => (this.sent += data.length));
    for (const [from, to] of [
      [runner, server],
      [server, runner],
    ]) {
      this.sockets.add(from.setNoDelay());
      from.on('data', (data) => to.write(data)).on('error', () => undefined);
      from.on('close', () => {
        this.sockets.delete(from);
        to.end();
      });
      if (this.state === 'stalled') from.pause();
    }
  }
}
