import { once } from 'node:events';
import { createServer, type Http2Server, type Http2Session } from 'node:http2';
import { type Call, Caller, SESSION_OPTIONS } from './grpc';

/** Serves one connection, which to an engine is one instance of a provider. */
export interface Connection {
  receive(call: Call, caller: Caller): void;
  onClose?(): void;
}

/** An engine that cannot connect takes the provider for dead, and each alias connects twice at once. */
const BACKLOG = 4096;

/** Sockets on which an engine finds what it takes for its providers. */
export class PluginServer {
  private readonly servers: Http2Server[] = [];
  private readonly sessions = new Set<Http2Session>();

  async listen(path: string, accept: () => Connection): Promise<void> {
    const server = createServer(SESSION_OPTIONS).on('session', (session) => {
      const connection = accept();
      this.sessions.add(session);
      session.on('close', () => {
        this.sessions.delete(session);
        connection.onClose?.();
      });
      session.on('stream', (stream, { ':path': method = '' }) => {
        const caller = new Caller(stream);
        // These two streams carry nothing that we need, but they must stay open. The engine drops a
        // connection that has had no stream for 30 minutes, and does not configure the next one.
        if (method.startsWith('/plugin.')) {
          stream.resume();
          return;
        }
        const chunks: Buffer[] = [];
        stream.on('data', (chunk: Buffer) => chunks.push(chunk));
        stream.on('end', () => {
          if (!stream.aborted)
            connection.receive({ path: method, body: Buffer.concat(chunks) }, caller);
        });
      });
    });
    this.servers.push(server);
    await once(server.listen({ path, backlog: BACKLOG }), 'listening');
  }

  close(): void {
    for (const server of this.servers) server.close();
    for (const session of this.sessions) session.destroy();
  }
}
