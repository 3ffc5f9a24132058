// The messages of the plugin protocol that the gate reads. Their fields are alike in 5 and 6.
import { createHash } from 'node:crypto';
import { decode, ExtData } from '@msgpack/msgpack';
import type { Value } from '../../terraform/values';
import { CHANGE, DYNAMIC_VALUE, FOUND, OUTCOME, PLANNED, READ } from './fields';
import { type Call, messageOf, methodOf, NOTHING, type Reply, STATUS, success } from './grpc';
import { allBytesAt, bytesAt, encodeField, numberAt } from './protobuf';

const VALIDATE = { config: 1 };
const CONFIGURE = { config: 2 };
const CONFIGURED = { diagnostics: 1 };
const DIAGNOSTIC = { severity: 1, summary: 2, detail: 3 };
/** These requests have a name in their first field, a configuration in their second, and little else. */
const BY_CONFIGURATION = /^(Configure(Provider)?|ReadDataSource|OpenEphemeralResource)$/;
const ERROR = 1;
const MSGPACK_NULL = 0xc0;

/** For `attributesOf`, where an unknown value must not read as null. */
export const UNKNOWN = '\0unknown';

export type Attributes = ReadonlyMap<string, Value>;

/** A request to create, update or delete one resource. A replacement is two of them. */
export interface Change {
  readonly type: string;
  readonly action: 'create' | 'update' | 'delete';
  /** The resource before and after, as far as it exists. What only the apply knows is left out. */
  readonly states: readonly Attributes[];
}

export interface Diagnostic {
  readonly summary: string;
  readonly detail: string;
}

export function changeIn(call: Call): Change {
  const message = messageOf(call);
  return changeOf(typeIn(call), bytesAt(message, CHANGE.prior), bytesAt(message, CHANGE.planned));
}

function changeOf(type: string, prior: Buffer, planned: Buffer): Change {
  return {
    type,
    action: isNull(prior) ? 'create' : isNull(planned) ? 'delete' : 'update',
    states: [prior, planned].filter((state) => !isNull(state)).map((state) => attributesOf(state)),
  };
}

/** The resource type of a request to read, plan or apply. */
export function typeIn(call: Call): string {
  return bytesAt(messageOf(call), CHANGE.type).toString();
}

export function isDelete(call: Call): boolean {
  return isNull(bytesAt(messageOf(call), CHANGE.planned));
}

/** The change that the reply to a request to plan announces, if any. */
export function changePlannedBy(call: Call, reply: Reply): Change | undefined {
  const prior = bytesAt(messageOf(call), CHANGE.prior);
  const planned = bytesAt(messageOf(reply), PLANNED.state);
  return prior.equals(planned) || planned.length === 0
    ? undefined
    : changeOf(typeIn(call), prior, planned);
}

/** A reply to a request to read, which says that the resource is as the state has it. */
export function readUnchanged(call: Call): Reply {
  const fields = (['state', 'private', 'identity'] as const).flatMap((name) =>
    allBytesAt(messageOf(call), READ[name]).map((value) => encodeField(FOUND[name], value)),
  );
  return success(Buffer.concat(fields));
}

/** Equal for equal requests, although the engine states other capabilities to apply than to plan. */
export function digestOf(call: Call): string {
  const message = messageOf(call);
  const parts = BY_CONFIGURATION.test(methodOf(call))
    ? [1, 2].map((field) => encodeField(field, bytesAt(message, field)))
    : [message];
  const hash = createHash('sha256').update(call.path);
  for (const part of parts) hash.update(part);
  return hash.digest('base64');
}

/** The arguments of the provider block. */
export function settingsIn(configure: Call): Attributes {
  return attributesOf(bytesAt(messageOf(configure), CONFIGURE.config));
}

/** Whether the provider block refers to something that only the apply will know. */
export function hasUnknownSettings(configure: Call): boolean {
  const holdsUnknown = (packed: unknown): boolean =>
    packed instanceof ExtData ||
    (packed instanceof Object && Object.values(packed).some(holdsUnknown));
  return holdsUnknown(unpack(bytesAt(messageOf(configure), CONFIGURE.config)));
}

/** Whether a request to validate a provider block is about the one that another has configured. */
export function isSameBlock(validate: Call, configure: Call): boolean {
  const validated = bytesAt(messageOf(validate), VALIDATE.config);
  return validated.equals(bytesAt(messageOf(configure), CONFIGURE.config));
}

/** The errors in the reply to a change. */
export function errorsIn(reply: Reply, field = OUTCOME.diagnostics): Diagnostic[] {
  return allBytesAt(messageOf(reply), field)
    .filter((diagnostic) => numberAt(diagnostic, DIAGNOSTIC.severity) === ERROR)
    .map((diagnostic) => ({
      summary: bytesAt(diagnostic, DIAGNOSTIC.summary).toString(),
      detail: bytesAt(diagnostic, DIAGNOSTIC.detail).toString(),
    }));
}

/** The same as texts. A call that has failed as a whole has its reason as the only one. */
export function errorTextsIn(reply: Reply, field?: number): string[] {
  if (reply.status !== STATUS.ok) return [reply.reason];
  return errorsIn(reply, field).map(({ summary, detail }) => `${summary} ${detail}`.trim());
}

/** Why a provider did not take its configuration, if it did not. */
export function refusalOfConfiguration(reply: Reply): string | undefined {
  return errorTextsIn(reply, CONFIGURED.diagnostics)[0];
}

export function returnsState(reply: Reply): boolean {
  return !isNull(bytesAt(messageOf(reply), OUTCOME.state));
}

/** Adds errors to the reply to a change. With errors and no state, an engine keeps the one it has. */
export function withErrors(reply: Reply | undefined, errors: readonly Diagnostic[]): Reply {
  const added = errors.map(({ summary, detail }) =>
    encodeField(
      OUTCOME.diagnostics,
      Buffer.concat([
        encodeField(DIAGNOSTIC.severity, ERROR),
        encodeField(DIAGNOSTIC.summary, summary),
        encodeField(DIAGNOSTIC.detail, detail),
      ]),
    ),
  );
  return success(Buffer.concat([reply ? messageOf(reply) : NOTHING, ...added]));
}

export function isNull(dynamicValue: Buffer): boolean {
  const packed = bytesAt(dynamicValue, DYNAMIC_VALUE.msgpack);
  if (packed.length > 0) return packed[0] === MSGPACK_NULL;
  return ['', 'null'].includes(bytesAt(dynamicValue, DYNAMIC_VALUE.json).toString().trim());
}

/** The decoder refuses one key, which a map of tags may well have. */
const keyDecoder = {
  canBeCached: (length: number) => length === '__proto__'.length,
  decode: (bytes: Uint8Array, start: number, length: number) =>
    Buffer.from(bytes.subarray(start, start + length))
      .toString()
      .replace('__proto__', 'proto'),
};

/** @param unknown stands for each value that only the apply will know. */
export function attributesOf(dynamicValue: Buffer, unknown: Value = null): Attributes {
  const mapOf = (object: object): Attributes =>
    new Map(Object.entries(object).map(([key, item]) => [key, valueOf(item)]));
  const valueOf = (packed: unknown): Value => {
    if (Array.isArray(packed)) {
      // A value of any type comes with its type ahead of it, and nothing else is binary.
      return packed[0] instanceof Uint8Array ? valueOf(packed[1]) : packed.map(valueOf);
    }
    if (packed instanceof ExtData) return unknown;
    return packed && typeof packed === 'object' ? mapOf(packed) : (packed as Value);
  };
  return mapOf(unpack(dynamicValue) ?? {});
}

export function unpack(dynamicValue: Buffer): unknown {
  return decode(bytesAt(dynamicValue, DYNAMIC_VALUE.msgpack), { keyDecoder });
}
