// How a provider is asked to serve, and how it says where it does.
import { X509Certificate } from 'node:crypto';
import { createConnection, type Socket } from 'node:net';
import { connect as connectSecurely } from 'node:tls';

export const HANDSHAKE_VARIABLES = {
  TF_PLUGIN_MAGIC_COOKIE: 'd602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2',
  PLUGIN_PROTOCOL_VERSIONS: '5,6',
  PLUGIN_CLIENT_CERT: undefined,
};

export interface Handshake {
  readonly protocol: number;
  readonly address: { readonly path: string } | { readonly host: string; readonly port: number };
  /** Some providers serve TLS whether or not they are asked to. */
  readonly certificate?: string;
}

const LINE = /^1\|([56])\|(?:unix\|([^|]+)|tcp\|\[?([^|]+?)\]?:(\d+))\|grpc\b(?:\|([^|]+))?/;

export function parseHandshake(line: string): Handshake | undefined {
  const [, protocol, path, host = '', port, encoded] = LINE.exec(line.trim()) ?? [];
  if (protocol === undefined) return undefined;
  const address = path === undefined ? { host, port: Number(port) } : { path };
  try {
    const certificate = encoded && new X509Certificate(Buffer.from(encoded, 'base64')).toString();
    return { protocol: Number(protocol), address, certificate };
  } catch {
    return undefined;
  }
}

export function dial({ address, certificate }: Handshake): Socket {
  if (!certificate) return createConnection(address);
  return connectSecurely({
    ...address,
    ca: certificate,
    servername: 'localhost',
    ALPNProtocols: ['h2'],
  });
}
