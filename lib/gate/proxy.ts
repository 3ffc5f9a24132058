import { once } from 'node:events';
import { createServer, type Http2Session, type ServerHttp2Stream } from 'node:http2';
import { buffer } from 'node:stream/consumers';
import { APPLY, type Dispatcher } from './dispatcher';
import { type Call, Caller, failure, methodOf } from './plugin/grpc';
import { SESSION_OPTIONS, STATUS } from './plugin/grpc';
import { ProviderInstance } from './plugin/provider-instance';
import type { ProviderPool } from './plugin/provider-pool';

/** An engine that cannot connect takes us for dead, and each alias connects twice at once. */
const BACKLOG = 4096;
const VALIDATE_PROVIDER = /^(Prepare|Validate)ProviderConfig$/;

/** The sockets on which the engine finds what it takes for its providers. */
export class Proxy {
  private readonly servers: ReturnType<typeof createServer>[] = [];
  private readonly instances = new Map<Http2Session, ProviderInstance>();
  private readonly pools: ProviderPool[] = [];
  private isApplying = false;

  constructor(private readonly dispatcher: Dispatcher) {}

  async listen(path: string, pool: ProviderPool): Promise<void> {
    const server = createServer(SESSION_OPTIONS).on('session', (session) => {
      const instance = new ProviderInstance(pool);
      this.instances.set(session, instance);
      session.on('close', () => this.instances.delete(session));
      session.on('stream', (stream, headers) => {
        void this.receive(instance, stream, headers[':path'] ?? '').catch(this.dispatcher.fail);
      });
    });
    this.servers.push(server);
    this.pools.push(pool);
    await once(server.listen({ path, backlog: BACKLOG }), 'listening');
  }

  async close(): Promise<void> {
    await Promise.all(this.pools.map((pool) => pool.close()));
    for (const server of this.servers) server.close();
    for (const session of this.instances.keys()) session.destroy();
  }

  private async receive(
    instance: ProviderInstance,
    stream: ServerHttp2Stream,
    path: string,
  ): Promise<void> {
    const caller = new Caller(stream);
    // These manage a plugin's process, which is our business. The engine does without them.
    if (path.startsWith('/plugin.')) {
      stream.resume();
      return caller.answer(failure(STATUS.unimplemented, ''));
    }
    const body = await buffer(stream.iterator({ destroyOnReturn: false })).catch(() => undefined);
    if (!body || stream.aborted) return;

    const call = { path, body };
    try {
      this.endEarlierWalks(instance, call);
      await instance.attend(call, () => this.dispatcher.serve(instance, call, caller));
    } catch (error) {
      this.dispatcher.fail(error);
      await caller.answer(failure(STATUS.unavailable, 'The gate has failed.'));
    }
  }

  /** A provider block that comes again, or the first change, shows that the engine has moved on. */
  private endEarlierWalks(instance: ProviderInstance, call: Call): void {
    const method = methodOf(call);
    if (VALIDATE_PROVIDER.test(method)) {
      for (const other of this.instances.values())
        if (other.pool === instance.pool && other.hasBlockOf(call)) other.yieldTo(instance);
    } else if (method === APPLY && !this.isApplying) {
      this.isApplying = true;
      for (const other of this.instances.values()) other.yieldTo(instance);
      for (const pool of this.pools) pool.stopUnused();
    }
  }
}
