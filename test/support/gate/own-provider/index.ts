// A provider of our own behind the real plugin protocol. Engines install and start it like any
// other, but its process only relays: the answers come from the test's process, which can so
// hold, refuse and watch every call.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createHttp2Server } from 'node:http2';
import type { Http2Session } from 'node:http2';
import { createServer } from 'node:net';
import type { AddressInfo, Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import {
  Caller,
  failure,
  messageOf,
  methodOf,
  STATUS,
  success,
} from '../../../../lib/gate/plugin/grpc';
import { succeeded } from '../../terraform/process';
import type { Workspace } from '../../terraform/workspace';
import { Plugin } from './protocol';
import type { Definition } from './protocol';

export type { Context, Definition, ResourceType } from './protocol';
export type { Values } from './schema';

/** Says who it is, prints the handshake that it is given, and lives until the line is closed. */
const relay = (port: number) => `#!/bin/bash
trap '' INT
exec 3<>/dev/tcp/127.0.0.1/${port}
exec -a "$0" /bin/bash -c 'echo $$ >&3; while read -r line; do echo "$line"; done' <&3
`;

export class OwnProvider {
  /** The folder for `init -plugin-dir`. */
  readonly mirror = mkdtempSync(join(tmpdir(), 'safe-order-own-'));
  private readonly processes = new Set<Socket>();
  private readonly server = createServer((line) => {
    this.processes.add(
      line.on('error', () => undefined).on('close', () => this.processes.delete(line)),
    );
    line.once('data', (pid) => this.serve(line, Number(String(pid))));
  });

  private constructor(private readonly definition: Definition) {}

  static async start(definition: Definition): Promise<OwnProvider> {
    const provider = new OwnProvider(definition);
    await once(provider.server.listen(0, '127.0.0.1'), 'listening');
    const { name, version = '1.0.0' } = definition;
    const platform = `linux_${process.arch === 'x64' ? 'amd64' : process.arch}`;
    const folder = join(provider.mirror, provider.source, version, platform);
    const { port } = provider.server.address() as AddressInfo;
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `terraform-provider-${name}`), relay(port), { mode: 0o755 });
    return provider;
  }

  get source(): string {
    return `example.test/own/${this.definition.name}`;
  }

  /** The block that each module which uses it needs. */
  get requirement(): string {
    const entry = `${this.definition.name} = { source = "${this.source}" }`;
    return `terraform {\n  required_providers {\n    ${entry}\n  }\n}\n`;
  }

  /** Runs a real `init` on a workspace whose configuration is written. */
  async install(workspace: Workspace, ...otherMirrors: string[]): Promise<void> {
    // It has no certificate to offer an engine.
    workspace.env.TF_DISABLE_PLUGIN_TLS = '1';
    for (const borrowed of ['.terraform', '.terraform.lock.hcl'])
      rmSync(join(workspace.dir, borrowed), { recursive: true, force: true });
    const mirrors = [this.mirror, ...otherMirrors].map((folder) => `-plugin-dir=${folder}`);
    succeeded('init', await workspace.run(['init', ...mirrors]));
  }

  /** Ends its processes, as a crash would. */
  crash(): void {
    for (const line of this.processes) line.destroy();
  }

  close(): void {
    this.crash();
    this.server.close();
    rmSync(this.mirror, { recursive: true, force: true });
  }

  private serve(line: Socket, pid: number): void {
    const plugin = new Plugin(this.definition, environmentOf(pid));
    const sessions = new Set<Http2Session>();
    const server = createHttp2Server()
      .on('session', (session) => sessions.add(session))
      .on('stream', async (stream, { ':path': path = '' }) => {
        const caller = new Caller(stream);
        if (path.endsWith('/Shutdown')) return line.end();
        if (path.startsWith('/plugin.')) return stream.resume();
        const body = await buffer(stream.iterator({ destroyOnReturn: false })).catch(
          () => undefined,
        );
        if (!body) return undefined;
        const method = plugin.methods[methodOf({ path, body })];
        return caller.answer(
          method
            ? success(await method(messageOf({ path, body })))
            : failure(STATUS.unimplemented, ''),
        );
      });
    const socket = join(this.mirror, `${pid}.sock`);
    server.listen(socket, () => line.write(`1|5|unix|${socket}|grpc|\n`));
    line.on('close', () => {
      plugin.stop();
      server.close();
      for (const session of sessions) session.destroy();
    });
  }
}

function environmentOf(pid: number): Record<string, string> {
  try {
    const entries = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
    return Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s)));
  } catch {
    // It has been ended already.
    return {};
  }
}
