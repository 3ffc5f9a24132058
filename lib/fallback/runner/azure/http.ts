import {
  createDefaultHttpClient,
  createEmptyPipeline,
  createHttpHeaders,
  createPipelineRequest,
  type HttpClient,
  type HttpMethods,
  type PipelineResponse,
  proxyPolicy,
} from '@azure/core-rest-pipeline';
import { messageOf, Permanent, Transient } from '../errors';
import { durationInput, parseJson } from '../inputs';
import type { Deadline } from '../retry';

/** The attempt that runs at the deadline still needs time for an answer. */
const LAST_REQUEST_MS = 5_000;

const UNTRUSTED_CERTIFICATE = /CERT|UNABLE_TO_VERIFY/;

export interface Request {
  readonly method: HttpMethods;
  readonly url: URL;
  readonly headers?: Record<string, string>;
  readonly body?: object;
}

export interface Reply {
  readonly status: number;
  readonly ok: boolean;
  readonly empty: boolean;
  /** Absent when the body is empty or not JSON. */
  readonly json: object | undefined;
  readonly retryAfterMs: number;
  header(name: string): string | undefined;
}

/** Honours `HTTPS_PROXY` and `NO_PROXY`, bounds every exchange and follows no redirect. */
export class Http implements HttpClient {
  /** Why the latest exchange failed, if the network or an overloaded server was to blame. */
  lastFailure: Transient | Permanent | undefined;

  private readonly client = createDefaultHttpClient();
  private readonly pipeline = createEmptyPipeline();
  private readonly timeoutMs = durationInput('request_timeout', '60s');

  constructor(private readonly deadline: Pick<Deadline, 'leftMs'>) {
    this.pipeline.addPolicy(proxyPolicy());
  }

  async send({ method, url, headers, body }: Request): Promise<Reply> {
    const request = createPipelineRequest({
      method,
      url: url.href,
      headers: createHttpHeaders({
        accept: 'application/json',
        'user-agent': 'cdktf-safe-order',
        ...(body && { 'content-type': 'application/json' }),
        ...headers,
      }),
      body: body && JSON.stringify(body),
      // Managed identity answers on plain HTTP. Resource Manager's address is always HTTPS.
      allowInsecureConnection: true,
    });
    const response = await this.pipeline.sendRequest(this, request);
    const text = (response.bodyAsText ?? '').trim();
    return {
      status: response.status,
      ok: response.status >= 200 && response.status < 300,
      empty: text === '',
      json: parseJson(text),
      retryAfterMs: parseRetryAfter(response.headers.get('retry-after')),
      header: (name) => response.headers.get(name),
    };
  }

  /** The transport under `send`. The sign-in library uses it too. */
  readonly sendRequest: HttpClient['sendRequest'] = async (request) => {
    const { host } = new URL(request.url);
    const limitMs = Math.min(this.timeoutMs, Math.max(this.deadline.leftMs, LAST_REQUEST_MS));
    const abortSignal = AbortSignal.timeout(Math.ceil(limitMs));
    try {
      const response = await this.client.sendRequest({ ...request, abortSignal });
      this.lastFailure = passingFault(host, response);
      return response;
    } catch (error) {
      this.lastFailure = abortSignal.aborted
        ? new Transient(`${host} did not answer in time.`)
        : connectionFailure(host, error);
      throw this.lastFailure;
    }
  };
}

export function isTransientStatus(status: number): boolean {
  return status === 408 || status === 429 || (status >= 500 && status !== 501);
}

export function parseRetryAfter(header = '', now = Date.now()): number {
  const ms = /^\d+$/.test(header) ? Number(header) * 1_000 : Date.parse(header) - now;
  return ms > 0 ? ms : 0;
}

function passingFault(host: string, response: PipelineResponse): Transient | undefined {
  const { status, headers, bodyAsText } = response;
  if (isTransientStatus(status)) {
    return new Transient(
      `${host} answered ${status}.`,
      parseRetryAfter(headers.get('retry-after')),
    );
  }
  return status === 200 && !parseJson(bodyAsText ?? '')
    ? new Transient(`${host} answered with a body that is not JSON.`)
    : undefined;
}

function connectionFailure(host: string, error: unknown): Transient | Permanent {
  const { code = '' } = error as { code?: string };
  const message = `The connection to ${host} failed: ${messageOf(error) || code}.`;
  return UNTRUSTED_CERTIFICATE.test(code)
    ? new Permanent(message, 'Point NODE_EXTRA_CA_CERTS at the certificate of its authority.')
    : new Transient(message);
}
