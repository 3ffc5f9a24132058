import type { AccessToken } from '@azure/identity';
import { Permanent, Transient } from '../errors';
import { isObject } from '../inputs';
import { print } from '../output';
import type { Deadline } from '../retry';
import { type Cloud, findCloud } from './cloud';
import { Http, isTransientStatus, type Reply, type Request } from './http';
import { errorIn, failureOfOperation, failureOfReply } from './refusals';
import { signIn } from './sign-in';

const RENEW_TOKEN_BEFORE_MS = 120_000;

export interface Resource {
  readonly id?: string;
  readonly name?: string;
  readonly properties?: { readonly provisioningState?: string | null } | null;
}

interface Page<Item> {
  readonly value?: Item[] | null;
  readonly nextLink?: string | null;
}

/**
 * Azure Resource Manager, one request at a time. Nothing here waits or repeats: whatever time may
 * cure is thrown as `Transient`, and the task starts over from its first read.
 */
export class ResourceManager {
  private readonly http: Http;
  private cloud?: Cloud;
  private token?: AccessToken;
  /** Where the latest write reports its progress. */
  private operation?: string;

  constructor(
    private readonly subscription: string,
    deadline: Deadline,
  ) {
    this.http = new Http(deadline);
  }

  /** Whether `checkLastWrite` has yet to see the end of the latest write. */
  get isWriting(): boolean {
    return this.operation !== undefined;
  }

  async read<Body extends object>(path: string): Promise<Body> {
    const reply = await this.send(path, { method: 'GET' });
    if (!reply.ok) throw failureOfReply(reply);
    return bodyOf(reply) as Body;
  }

  async list<Item extends object>(path: string): Promise<Item[]> {
    const items: Item[] = [];
    const visited = new Set<string>();
    for (let next: string | null | undefined = path; next;) {
      if (visited.has(next)) throw new Transient('The pages of a list lead in a circle.');
      visited.add(next);
      const body: Page<Item> | Item[] = await this.read(next);
      // IoT Hub answers with a bare array.
      const page: Page<Item> = Array.isArray(body) ? { value: body } : body;
      // Taken for an empty list, a garbled page would hide what the task is looking for.
      if (!Array.isArray(page.value) || !page.value.every(isObject)) {
        throw new Transient('Azure answered with something other than a list.');
      }
      items.push(...page.value);
      next = page.nextLink;
    }
    return items;
  }

  /** Starts a write, and returns how long Azure asks to be left alone before `checkLastWrite`. */
  async write(path: string, request: Omit<Request, 'url'>): Promise<number> {
    this.operation = undefined;
    const reply = await this.send(path, request);
    if (!reply.ok) throw failureOfReply(reply);
    // A proxy's page is no proof that the request arrived.
    if (!reply.empty) bodyOf(reply);
    const operation =
      reply.header('azure-asyncoperation') ??
      (reply.status === 202 ? reply.header('location') : undefined);
    if (operation === undefined || (await this.resolve(operation))) {
      this.operation = operation;
    } else {
      print('Ignoring a polling address outside Resource Manager; reading the resource instead.');
    }
    return reply.retryAfterMs;
  }

  /** Throws while the latest write is running, and once if it failed. */
  async checkLastWrite(): Promise<void> {
    if (this.operation === undefined) return;
    const reply = await this.send(this.operation, { method: 'GET' });
    if (!reply.ok) {
      // A passing fault leaves the operation to be asked again. Any other answer is its result.
      if (!isTransientStatus(reply.status)) this.operation = undefined;
      const failure = failureOfReply(reply);
      // Rights on a resource can start an operation without being enough to follow it.
      if (reply.status !== 403 && reply.status !== 404) throw failure;
      print(`Reading the resource, since its operation cannot be followed: ${failure.message}`);
      return;
    }
    if (reply.status === 202) throw new Transient('Azure is working on it.', reply.retryAfterMs);
    const body: { status?: string | null } = reply.empty ? {} : bodyOf(reply);
    const status = body.status ?? 'Succeeded';
    if (!isSettled(status)) throw new Transient('Azure is working on it.', reply.retryAfterMs);
    this.operation = undefined;
    if (!hasSucceeded(status)) throw failureOfOperation(status, reply);
  }

  private async send(address: string, request: Omit<Request, 'url'>): Promise<Reply> {
    const url = await this.resolve(address);
    if (!url) {
      throw new Permanent(
        'Azure pointed to an address outside Resource Manager, and no token is sent there.',
        'Check ARM_ENVIRONMENT, ARM_METADATA_HOSTNAME and any proxy that rewrites replies.',
      );
    }
    const sendSigned = async () => {
      const headers = { ...request.headers, authorization: `Bearer ${await this.bearerToken()}` };
      return this.http.send({ ...request, url, headers });
    };
    const reply = await sendSigned();
    if (reply.status !== 401 || errorIn(reply).code !== 'ExpiredAuthenticationToken') return reply;
    this.token = undefined;
    return sendSigned();
  }

  /** The address in full, provided that it lies on Resource Manager. */
  private async resolve(address: string): Promise<URL | undefined> {
    const { resourceManager } = (this.cloud ??= await findCloud(this.http));
    if (!URL.canParse(address, resourceManager)) return undefined;
    const url = new URL(address, resourceManager);
    return url.origin === resourceManager ? url : undefined;
  }

  private async bearerToken(): Promise<string> {
    this.cloud ??= await findCloud(this.http);
    if (!this.token || this.token.expiresOnTimestamp - Date.now() < RENEW_TOKEN_BEFORE_MS) {
      this.token = await signIn(this.http, this.cloud, this.subscription);
    }
    return this.token.token;
  }
}

/** Whether a provisioning state, or an operation's status, is final. */
export function isSettled(state: string): boolean {
  return /^(Succeeded|Failed|Cancell?ed)$/i.test(state);
}

export function hasSucceeded(state: string): boolean {
  return state.toLowerCase() === 'succeeded';
}

function bodyOf(reply: Reply): object {
  if (reply.json) return reply.json;
  throw new Transient(`Azure answered ${reply.status} with a body that is not JSON.`);
}
