// gRPC on node:http2. Messages stay bytes, so a method that we do not know passes unchanged.
import type { ClientHttp2Session, IncomingHttpHeaders, ServerHttp2Stream } from 'node:http2';

export const STATUS = { ok: 0, cancelled: 1, unimplemented: 12, unavailable: 14 } as const;

/** A schema or a state can be far larger than Node's default of 10 MB for a session. */
export const SESSION_OPTIONS = { maxSessionMemory: 4096 };

export interface Call {
  /** `/tfplugin5.Provider/ReadResource` */
  readonly path: string;
  /** The messages, each with its prefix. */
  readonly body: Buffer;
}

export interface Reply {
  readonly body: Buffer;
  readonly status: number;
  /** Why the status is not `ok`. */
  readonly reason: string;
}

const PREFIX = 5;
const CONTENT_TYPE = { 'content-type': 'application/grpc' };
export const NOTHING = Buffer.alloc(0);

export function methodOf({ path }: Call): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function framed(message: Buffer): Buffer {
  const prefix = Buffer.alloc(PREFIX);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}

/** The message of a call or a reply that has one. */
export function messageOf({ body }: Call | Reply): Buffer {
  return body.subarray(PREFIX);
}

export function success(message: Buffer): Reply {
  return { body: framed(message), status: STATUS.ok, reason: '' };
}

export function failure(status: number, reason: string): Reply {
  return { body: NOTHING, status, reason };
}

/**
 * Never rejects: a broken connection is a reply that says `unavailable`.
 * @param onData takes the body as it arrives, and the reply then has none.
 */
export function send(
  session: ClientHttp2Session,
  { path, body }: Call,
  onData?: (chunk: Buffer) => void,
): Promise<Reply> {
  const broken = failure(STATUS.unavailable, 'The provider did not answer. It may have crashed.');
  if (session.closed || session.destroyed) return Promise.resolve(broken);
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let ending: IncomingHttpHeaders = {};
    session
      .request({ ':method': 'POST', ':path': path, te: 'trailers', ...CONTENT_TYPE })
      // A reply without a body has its status among the headers.
      .on('response', (headers) => (ending = headers))
      .on('trailers', (trailers: IncomingHttpHeaders) => (ending = trailers))
      .on('data', onData ?? ((chunk: Buffer) => chunks.push(chunk)))
      .on('error', () => undefined)
      .on('close', () => {
        const { 'grpc-status': status, 'grpc-message': reason = '' } = ending;
        if (status === undefined) resolve(broken);
        else {
          const body = Buffer.concat(chunks);
          resolve({ body, status: Number(status), reason: decodeURIComponent(String(reason)) });
        }
      })
      .end(body);
  });
}

/** The side of a call that waits for its reply. It may have gone, which is no error. */
export class Caller {
  /** What the caller still has to do with a reply, which `answer` waits for. */
  afterReply?: () => Promise<void>;
  /** The body so far, and the status once there is one. */
  readonly sent: { chunks: Buffer[]; status?: number } = { chunks: [] };
  private readonly closed: Promise<void>;

  constructor(private readonly stream: ServerHttp2Stream) {
    this.closed = new Promise((resolve) =>
      stream.on('error', () => undefined).on('close', resolve),
    );
  }

  get hasLeft(): boolean {
    return this.stream.destroyed || this.stream.closed;
  }

  /** Passes a part of the reply on. */
  readonly write = (chunk: Buffer): void => {
    const { stream } = this;
    if (this.hasLeft) return;
    if (!stream.headersSent) stream.respond(CONTENT_TYPE, { waitForTrailers: true });
    if (chunk.length === 0) return;
    stream.write(chunk);
    this.sent.chunks.push(chunk);
  };

  /** Resolves when the whole reply has left this process, and `afterReply` is over. */
  answer({ body, status, reason }: Reply): Promise<void> {
    const { stream } = this;
    this.write(body);
    this.sent.status = status;
    stream.once('wantTrailers', () => {
      stream.sendTrailers({ 'grpc-status': status, 'grpc-message': encodeURIComponent(reason) });
    });
    stream.end();
    return this.closed.then(this.afterReply);
  }
}
