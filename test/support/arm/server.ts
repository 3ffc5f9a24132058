import { once } from 'node:events';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { generate } from 'selfsigned';
import type { ResourceBody } from './store';

export interface ArmRequest {
  readonly method: string;
  /** Decoded, without the query. */
  readonly path: string;
  readonly query: URLSearchParams;
  readonly headers: IncomingHttpHeaders;
  readonly text: string;
  /** `text` parsed, or `{}` when it is not JSON. */
  readonly body: ResourceBody;
  /** Whether the azurerm provider sent it, and not a fallback task or a test. */
  readonly fromProvider: boolean;
  /** Milliseconds, on the same clock as operations. */
  readonly at: number;
  /** The status that it was answered with, once it was. */
  status?: number;
}

export interface HttpReply {
  readonly status: number;
  readonly headers?: Record<string, string>;
  /** A string is sent as it is; anything else as JSON. */
  readonly body?: unknown;
}

/** `'drop'` closes the connection without an answer; `'hang'` leaves it open without one. */
export type Reply = HttpReply | 'drop' | 'hang';

export function errorReply(status: number, code: string, message: string): HttpReply {
  return { status, body: { error: { code, message } } };
}

export interface LoopbackServer {
  /** Address and port. */
  readonly host: string;
  readonly certificate: string;
  close(): Promise<void>;
}

const LOOPBACK = '127.0.0.1';

export async function loopbackCertificate(
  name = 'stand-in',
): Promise<{ key: string; cert: string }> {
  const { private: key, cert } = await generate([{ name: 'commonName', value: name }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: new Date(Date.now() - 60_000),
    extensions: [
      { name: 'basicConstraints', cA: true },
      {
        name: 'subjectAltName',
        altNames: [
          { type: 7, ip: LOOPBACK },
          { type: 2, value: 'localhost' },
        ],
      },
    ],
  });
  return { key, cert };
}

/** Serves HTTPS on a free loopback port, under a certificate made for this server alone. */
export async function listen(
  handle: (request: ArmRequest) => Promise<Reply>,
): Promise<LoopbackServer> {
  const { key, cert } = await loopbackCertificate();
  // Closing an idle connection races with a client that is about to reuse it.
  const server = createServer({ key, cert, keepAliveTimeout: 0 }, (incoming, response) => {
    read(incoming)
      .then(handle)
      // Not a 500: clients would retry that, and hide the mistake behind a timeout.
      .catch((error: Error) => errorReply(400, 'StandInFailure', error.stack ?? error.message))
      .then((reply) => send(response, reply));
  });
  await once(server.listen({ port: 0, host: LOOPBACK, backlog: 4096 }), 'listening');
  return {
    host: `${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    certificate: cert,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

async function read(incoming: IncomingMessage): Promise<ArmRequest> {
  const url = new URL(`https://${LOOPBACK}${incoming.url}`);
  const content = await text(incoming);
  return {
    method: incoming.method ?? 'GET',
    path: decodeURIComponent(url.pathname).replace(/\/+/g, '/').replace(/\/$/, ''),
    query: url.searchParams,
    headers: incoming.headers,
    text: content,
    body: content.startsWith('{') ? JSON.parse(content) : {},
    fromProvider: /terraform-provider-azurerm|Go-http-client/.test(
      incoming.headers['user-agent'] ?? '',
    ),
    at: performance.now(),
  };
}

function send(response: ServerResponse, reply: Reply): void {
  if (reply === 'hang') return;
  if (reply === 'drop') return void response.destroy();
  const { status, headers, body } = reply;
  const isJson = body !== undefined && typeof body !== 'string';
  response.statusCode = status;
  if (isJson) response.setHeader('Content-Type', 'application/json; charset=utf-8');
  for (const [name, value] of Object.entries(headers ?? {})) response.setHeader(name, value);
  response.end(isJson ? JSON.stringify(body) : body);
}
