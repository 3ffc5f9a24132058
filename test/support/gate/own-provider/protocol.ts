// Version 5 of the plugin protocol, answered by functions that a test supplies.
import { isDeepStrictEqual } from 'node:util';
import { decode, encode, ExtData } from '@msgpack/msgpack';
import { bytesAt } from '../../../../lib/gate/plugin/protobuf';
import { minutesIn } from '../../../../lib/terraform/durations';
import { encodeSchema, isComputed, message } from './schema';
import type { Attributes, Values } from './schema';

export type Operation = 'create' | 'update' | 'delete';

/** What a provider's process knows when it gets a call. */
export interface Context {
  /** The arguments of its provider block. */
  readonly settings: Values;
  readonly env: Readonly<Record<string, string>>;
  /** Aborted when the engine asks it to stop, or when it dies. */
  readonly signal: AbortSignal;
  /** The timeout that came with a change. */
  readonly timeoutMinutes?: number;
}

type Later<T> = T | Promise<T>;

/** To fail, a function throws. An error with a `state` returns that too, as a half-made object. */
export interface ResourceType {
  /** Beside `id`. */
  readonly attributes: Attributes;
  /** The default timeouts, in minutes. They travel as with HashiCorp's SDK. */
  readonly timeouts?: Partial<Record<Operation, number>>;
  /** Returns the computed values, or `null` for neither a state nor an error. */
  create(planned: Values, context: Context): Later<Values | null>;
  /** Returns the values that have changed, or `null` if it is gone. @default nothing has */
  read?(state: Values, context: Context): Later<Values | null>;
  /** It may return `{ result }`, with the values that differ from the planned ones. */
  update?(planned: Values, context: Context, prior: Values): unknown;
  delete?(state: Values, context: Context): unknown;
  /** Whether two values of an attribute mean the same, so that it plans no change. */
  isEquivalent?(prior: unknown, proposed: unknown): boolean;
}

export interface Definition {
  readonly onConfigure?: (settings: Values) => void;
  /** `maas` for `maas_machine`. */
  readonly name: string;
  /** @default 1.0.0 */
  readonly version?: string;
  readonly settings?: Attributes;
  readonly resources: Readonly<Record<string, ResourceType>>;
  /** Data sources have no attributes. To fail, the function throws. */
  readonly dataSources?: Readonly<Record<string, () => void>>;
}

export const SDK_TIMEOUTS = 'e2bfb730-ecaa-11e6-8f88-34363bc7c4c0';
const NANOSECONDS_PER_MINUTE = 60e9;
const UNKNOWN = new ExtData(0, Uint8Array.of(0));

const pack = (values: Values | null) => message({ 1: encode(values) });
const unpack = (request: Buffer, field: number) =>
  decode(bytesAt(bytesAt(request, field), 1)) as Values | null;
const diagnosticOf = (error: unknown) => message({ 1: 1, 2: (error as Error).message });
const mapValues = <T>(object: Readonly<Record<string, T>>, to: (item: T, key: string) => unknown) =>
  Object.fromEntries(Object.entries(object).map(([key, item]) => [key, to(item, key)]));

function attributesOf({ attributes, timeouts }: ResourceType): Attributes {
  const block = timeouts && (mapValues(timeouts, () => ({})) as Attributes);
  return { id: { is: 'computed' }, ...attributes, ...(block && { timeouts: { block } }) };
}

/** One process of the provider. Each method takes a request and returns its reply. */
export class Plugin {
  private settings?: Values;
  private stopping = new AbortController();

  constructor(
    private readonly definition: Definition,
    private readonly env: Context['env'],
  ) {}

  readonly methods: Record<string, (request: Buffer) => Later<Buffer>> = {
    GetSchema: () =>
      message({
        1: encodeSchema(this.definition.settings ?? {}),
        2: Object.entries(this.definition.resources).map(([name, type]) =>
          message({ 1: name, 2: encodeSchema(attributesOf(type)) }),
        ),
        3: Object.keys(this.definition.dataSources ?? {}).map((name) =>
          message({ 1: name, 2: encodeSchema({}) }),
        ),
      }),
    PrepareProviderConfig: (request) => message({ 1: bytesAt(request, 1) }),
    ValidateResourceTypeConfig: () => message({}),
    ValidateDataSourceConfig: () => message({}),
    ReadDataSource: (request) => {
      try {
        this.definition.dataSources?.[bytesAt(request, 1).toString()]();
        return message({ 1: pack({}) });
      } catch (error) {
        return message({ 2: diagnosticOf(error) });
      }
    },
    UpgradeResourceState: (request) =>
      message({ 1: pack(JSON.parse(bytesAt(bytesAt(request, 3), 1).toString())) }),
    Configure: (request) => {
      this.settings = unpack(request, 2) ?? {};
      this.definition.onConfigure?.(this.settings);
      return message({});
    },
    ReadResource: (request) => this.read(request),
    PlanResourceChange: (request) => this.plan(request),
    ApplyResourceChange: (request) => this.apply(request),
    Stop: () => {
      this.stop();
      return message({});
    },
  };

  /** As real providers do, it cancels the calls that are open and would run a later one in full. */
  stop(): void {
    this.stopping.abort(new Error('context canceled'));
    this.stopping = new AbortController();
  }

  private get context(): Context {
    if (!this.settings) throw new Error('The provider was never configured.');
    return { settings: this.settings, env: this.env, signal: this.stopping.signal };
  }

  private typeIn(request: Buffer): ResourceType {
    return this.definition.resources[bytesAt(request, 1).toString()];
  }

  private async read(request: Buffer): Promise<Buffer> {
    const state = unpack(request, 2) ?? {};
    try {
      const changed = await this.typeIn(request).read?.(state, this.context);
      const now = changed === null ? null : { ...state, ...changed };
      return message({ 1: pack(now), 3: bytesAt(request, 3) });
    } catch (error) {
      return message({ 2: diagnosticOf(error) });
    }
  }

  private plan(request: Buffer): Buffer {
    const type = this.typeIn(request);
    const [prior, given] = [unpack(request, 2), unpack(request, 3)];
    const proposed =
      given &&
      mapValues(given, (value, name) =>
        prior && type.isEquivalent?.(prior[name], value) ? prior[name] : value,
      );
    if (!proposed || isDeepStrictEqual(prior, proposed))
      return message({ 1: pack(proposed), 3: bytesAt(request, 5) });

    const attributes = attributesOf(type);
    const planned = mapValues(proposed, (value, name) =>
      !prior && value === null && isComputed(attributes[name]) ? UNKNOWN : value,
    );
    const replacing = Object.keys(attributes).filter(
      (name) =>
        prior && attributes[name].replaces && !isDeepStrictEqual(prior[name], planned[name]),
    );
    const chosen = (proposed.timeouts ?? {}) as Record<string, string | null>;
    const timeouts = mapValues(
      type.timeouts ?? {},
      (minutes, name) => (minutesIn(chosen[name] ?? '') || minutes) * NANOSECONDS_PER_MINUTE,
    );
    return message({
      1: pack(planned),
      2: replacing.map((name) => message({ 1: message({ 1: name }) })),
      3: type.timeouts ? JSON.stringify({ [SDK_TIMEOUTS]: timeouts }) : '',
    });
  }

  private async apply(request: Buffer): Promise<Buffer> {
    const type = this.typeIn(request);
    const [prior, planned, kept] = [unpack(request, 2), unpack(request, 3), bytesAt(request, 5)];
    const contextFor = (operation: Operation): Context => {
      const nanoseconds = JSON.parse(kept.toString() || '{}')[SDK_TIMEOUTS]?.[operation];
      return {
        ...this.context,
        timeoutMinutes: nanoseconds && nanoseconds / NANOSECONDS_PER_MINUTE,
      };
    };
    const known = mapValues(planned ?? {}, (value) => (value instanceof ExtData ? null : value));
    try {
      if (!prior) {
        const computed = await type.create(known, contextFor('create'));
        return message({ 1: pack(computed && { ...known, ...computed }), 2: kept });
      }
      if (!planned) await type.delete?.(prior, contextFor('delete'));
      const updated = planned && (await type.update?.(known, contextFor('update'), prior));
      const { result } = Object(updated) as { result?: Values };
      return message({ 1: pack(planned && { ...known, ...result }), 2: kept });
    } catch (error) {
      const { state } = error as { state?: Values };
      return message({
        1: pack(state ? { ...known, ...state } : prior),
        2: kept,
        3: diagnosticOf(error),
      });
    }
  }
}
