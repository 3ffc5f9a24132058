import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Behaviour } from './behaviour';
import { SUBSCRIPTION_ID } from './ids';
import { describeOperation, overlapsAmong } from './operations';
import type { ArmError, Operation, OperationFilter } from './operations';
import { ResourceManager } from './resource-manager';
import { listen } from './server';
import type { ArmRequest, LoopbackServer, Reply } from './server';
import { aks } from './services/aks';
import { extensions } from './services/extensions';
import { kusto } from './services/kusto';
import { networks } from './services/networks';
import { CLIENT_ID, CLIENT_SECRET, SignIn, TENANT_ID } from './sign-in';
import type { Resource, ResourceBody, Store } from './store';

export interface StandInOptions {
  /** Milliseconds that an operation takes unless `setDuration` says otherwise. @default 300 */
  readonly duration?: number;
  /** With `false`, conflicting operations succeed and only `overlaps` tells. @default true */
  readonly refuseConflicts?: boolean;
  /**
   * Keep the provider's pauses between polls: 1 s for a write, 10 s for a delete. Otherwise its SDK
   * is told to skip them and each poll is held until the operation ends. @default false
   */
  readonly realPolling?: boolean;
}

/** Returns a reply of its own, what `next()` gave, or nothing to let the request pass. */
export type Interceptor = (
  request: ArmRequest,
  next: () => Promise<Reply>,
) => Reply | undefined | Promise<Reply | undefined>;

/** Azure Resource Manager and its sign-in, on loopback, with a record of all that was asked. */
export class ArmStandIn {
  /** Every request in the order of arrival, sign-in included. */
  readonly requests: ArmRequest[] = [];
  readonly signIn = new SignIn();
  private readonly manager: ResourceManager;
  private readonly folder = mkdtempSync(join(tmpdir(), 'safe-order-arm-'));
  private interceptors: Interceptor[] = [];
  private server!: LoopbackServer;

  static async start(options: StandInOptions = {}): Promise<ArmStandIn> {
    const standIn = new ArmStandIn(options);
    standIn.server = await listen((request) => standIn.receive(request));
    writeFileSync(standIn.certificateFile, standIn.certificate);
    return standIn;
  }

  private constructor(private readonly options: StandInOptions) {
    const { duration = 300, refuseConflicts = true, realPolling = false } = options;
    this.manager = new ResourceManager({ refuseConflicts, holdPolls: !realPolling });
    this.addBehaviours(...kusto, ...aks, ...extensions, ...networks);
    this.setDuration({}, duration);
  }

  get url(): string {
    return `https://${this.server.host}`;
  }

  get certificate(): string {
    return this.server.certificate;
  }

  get certificateFile(): string {
    return join(this.folder, 'certificate.pem');
  }

  /** Points the provider, and any Node program, at this server. */
  get env(): Record<string, string> {
    return {
      ARM_METADATA_HOSTNAME: this.server.host,
      ARM_SUBSCRIPTION_ID: SUBSCRIPTION_ID,
      ARM_TENANT_ID: TENANT_ID,
      ARM_CLIENT_ID: CLIENT_ID,
      ARM_CLIENT_SECRET: CLIENT_SECRET,
      ARM_USE_CLI: 'false',
      ARM_USE_MSI: 'false',
      ARM_RESOURCE_PROVIDER_REGISTRATIONS: 'none',
      ARM_PROVIDER_ENHANCED_VALIDATION: 'false',
      SSL_CERT_FILE: this.certificateFile,
      SSL_CERT_DIR: this.folder,
      NODE_EXTRA_CA_CERTS: this.certificateFile,
      GO_AZURE_SDK_SKIP_POLLING_DELAY: String(!this.options.realPolling),
    };
  }

  /** The stored resources themselves, for a test to change behind a client's back. */
  get store(): Store {
    return this.manager.store;
  }

  /** Makes a resource exist, with what its service fills in, and returns its ID. */
  seed(id: string, body: ResourceBody = {}): string {
    return this.manager.save(id, body).id;
  }

  /** The resource as a GET would return it now. */
  get(id: string): Resource | undefined {
    const resource = this.store.get(id);
    return resource && this.manager.view(resource);
  }

  /** A later behaviour replaces an earlier one of the same type. */
  addBehaviours(...behaviours: Behaviour[]): void {
    this.manager.behaviours.unshift(...behaviours);
  }

  /** The latest matching call wins. `Infinity` makes operations that last until `finish`. */
  setDuration(filter: OperationFilter, milliseconds: number): void {
    this.manager.durations.unshift({ filter, milliseconds });
  }

  /** Makes the next matching operations run their time and then fail. */
  failOperation(
    filter: OperationFilter,
    error: ArmError,
    { times = 1, orphan = false } = {},
  ): void {
    this.manager.failures.push({ filter, error, orphan, remaining: times });
  }

  /** Somebody else's write to a resource: it shows as `Updating`, and conflicts as any write does. */
  startOutsideOperation(id: string, milliseconds = Infinity): Operation {
    const operation = this.manager.operations.begin('outside', id);
    this.manager.operations.schedule(operation, milliseconds);
    return operation;
  }

  /** Ends a running operation now, as a failure if an error is given. */
  finish(operation: Operation, error?: ArmError): void {
    this.manager.operations.finish(operation, error ? 'failed' : 'succeeded', error);
  }

  /** The latest interceptor sees a request first. Returns a function that removes it. */
  intercept(interceptor: Interceptor): () => void {
    this.interceptors = [interceptor, ...this.interceptors];
    return () => (this.interceptors = this.interceptors.filter((other) => other !== interceptor));
  }

  /** In the order of their start. */
  operations(filter?: OperationFilter): Operation[] {
    return this.manager.operations.recorded(filter);
  }

  /** For example `['create raw', 'delete raw']`. */
  history(filter?: OperationFilter): string[] {
    return this.operations(filter).map(describeOperation);
  }

  /** Pairs of operations on one parent that ran, or were tried, at the same time. */
  overlaps(filter?: OperationFilter): [Operation, Operation][] {
    return overlapsAmong(this.operations(filter));
  }

  /** Forgets the requests and operations so far. Resources stay. */
  clearHistory(): void {
    this.requests.length = 0;
    this.manager.operations.forget();
  }

  async close(): Promise<void> {
    const { operations } = this.manager;
    await this.server.close();
    for (const operation of operations.running()) operations.finish(operation, 'canceled');
    rmSync(this.folder, { recursive: true, force: true });
  }

  private async receive(request: ArmRequest): Promise<Reply> {
    this.requests.push(request);
    const reply = await this.pass(request, this.interceptors);
    if (typeof reply === 'object') request.status = reply.status;
    return reply;
  }

  private async pass(request: ArmRequest, [first, ...rest]: Interceptor[]): Promise<Reply> {
    if (!first) {
      const early = this.signIn.route(request, this.url) ?? this.signIn.refuse(request);
      return early ?? this.manager.handle(request, this.url);
    }
    let passed: Promise<Reply> | undefined;
    const next = () => (passed ??= this.pass(request, rest));
    return (await first(request, next)) ?? next();
  }
}
