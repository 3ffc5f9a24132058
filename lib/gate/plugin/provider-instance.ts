import { randomUUID } from 'node:crypto';
import { type Call, failure, methodOf, NOTHING, type Reply, STATUS, success } from './grpc';
import {
  type Attributes,
  digestOf,
  isSameBlock,
  refusalOfConfiguration,
  settingsIn,
} from './messages';
import type { ProviderPool } from './provider-pool';
import type { ProviderProcess } from './provider-process';

const GET_SCHEMA = /^Get(Provider)?Schema$/;
export const APPLY = 'ApplyResourceChange';
export const CONFIGURE = /^Configure(Provider)?$/;
/** After these, a process holds something that a fresh one would lack. */
const BINDING = /^(OpenEphemeralResource|ConfigureStateStore)$/;
const CHANGING = /^(ApplyResourceChange|InvokeAction)$/;
/** A provider that gets one of these unconfigured crashes, or falls back on other credentials. */
const NEEDS_CONFIGURATION =
  /^((Apply|Plan)ResourceChange|Read(Resource|DataSource)|ImportResourceState|(Open|Renew|Close)EphemeralResource|(Plan|Invoke)Action|ListResource)$/;

export type Send = (process: ProviderProcess) => Promise<Reply>;

interface Lane {
  readonly process: ProviderProcess;
  /** Settles when it is configured, or else with the reason. */
  readonly ready: Promise<string | undefined>;
}

const knowsSchema = new WeakMap<ProviderProcess, Promise<unknown>>();

/**
 * One connection from the engine, which is one provider configuration in one walk of the graph.
 * Once configured it has a process to itself, and on demand one more for each lane.
 */
export class ProviderInstance {
  readonly id = randomUUID();
  /** Equal for equal provider blocks, and empty until it is configured. */
  configurationDigest = '';
  hasChangedAnything = false;
  /** When it last answered since it was configured. */
  answeredAt = Infinity;
  private readonly openedAt = performance.now();
  private readonly lanes = new Map<number, Lane>();
  private schemaCall?: Call;
  private configuration?: Call;
  private decoded?: Attributes;
  private isBound = false;
  private openCalls = 0;

  constructor(readonly pool: ProviderPool) {}

  get settings(): Attributes {
    return (this.decoded ??= this.configuration ? settingsIn(this.configuration) : new Map());
  }

  /** Brackets a call, with the time that it waits. */
  async attend<T>(call: Call, work: () => Promise<T>): Promise<T> {
    const isWork = this.configuration !== undefined;
    this.isBound ||= BINDING.test(methodOf(call));
    this.hasChangedAnything ||= CHANGING.test(methodOf(call));
    this.openCalls++;
    try {
      return await work();
    } finally {
      this.openCalls--;
      if (isWork) this.answeredAt = performance.now();
    }
  }

  /** Hands `send` the process that is to take a call, once that is ready. */
  withProcess(call: Call, lane: number, send: Send): Promise<Reply> {
    return this.processFor(call, lane).then(send, (error: unknown) =>
      failure(STATUS.unavailable, (error as Error).message),
    );
  }

  /** Passes the engine's request to stop on to every process that may be working for it. */
  async interrupt(call: Call): Promise<Reply> {
    const replies = await Promise.all(
      Array.from(this.lanes.values(), ({ process }) => process.call(call)),
    );
    return replies[0] ?? success(NOTHING);
  }

  hasBlockOf(validate: Call): boolean {
    return this.configuration !== undefined && isSameBlock(validate, this.configuration);
  }

  /** Whether it has a process that has had nothing to do since before a later connection opened. */
  isIdleSince({ openedAt }: ProviderInstance): boolean {
    const isBusy = Array.from(this.lanes.values()).some(({ process }) => process.pending > 0);
    const isNeeded = this.isBound || isBusy || this.openCalls > 0;
    return this.lanes.size > 0 && !isNeeded && this.answeredAt <= openedAt;
  }

  /** Ends its processes. Should it be called again, it gets a new one with the same configuration. */
  retire(): void {
    for (const { process } of this.lanes.values()) void process.stop();
    this.lanes.clear();
  }

  private async processFor(call: Call, lane: number): Promise<ProviderProcess> {
    const method = methodOf(call);
    if (CONFIGURE.test(method)) {
      this.configuration = call;
      this.configurationDigest = digestOf(call);
      if (!this.lanes.has(0)) this.lanes.set(0, this.startLane(undefined));
    }
    if (!this.configuration) {
      if (NEEDS_CONFIGURATION.test(method))
        throw new Error('The engine has not configured this provider, so this was not started.');
      const shared = this.pool.shared();
      if (GET_SCHEMA.test(method)) {
        this.schemaCall = call;
        knowsSchema.set(shared, Promise.resolve());
      }
      await this.prime(shared);
      return shared;
    }

    const { process, ready } = this.lanes.get(lane) ?? this.startLane(this.configuration);
    this.lanes.set(lane, { process, ready });
    const refusal = await ready;
    if (refusal === undefined) return process;
    throw new Error(`A further process of the provider could not be configured: ${refusal}`);
  }

  private startLane(configuration: Call | undefined): Lane {
    const process = this.pool.take();
    const configure = async () => {
      await process.protocol;
      await this.prime(process);
      return configuration && refusalOfConfiguration(await process.call(configuration));
    };
    return { process, ready: configure() };
  }

  /** Some providers work only once they were asked for their schema. The engine knows which. */
  private async prime(process: ProviderProcess): Promise<void> {
    if (!this.schemaCall) return;
    if (!knowsSchema.has(process)) {
      knowsSchema.set(
        process,
        process.call(this.schemaCall, () => undefined),
      );
    }
    await knowsSchema.get(process);
  }
}
