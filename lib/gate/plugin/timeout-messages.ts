// Gives a call a longer timeout. Providers echo it into the state, so the reply gets the old one back.
import { encode } from '@msgpack/msgpack';
import { memoized } from '../../terraform/memoized';
import { isMap, spellingOf, type Value } from '../../terraform/values';
import { CHANGE, DYNAMIC_VALUE, OUTCOME } from './fields';
import { type Call, framed, messageOf, type Reply, STATUS } from './grpc';
import { attributesOf, type Change, isNull } from './messages';
import { bytesAt, encodeField } from './protobuf';

export interface Lengthened {
  readonly call: Call;
  readonly restore: (reply: Reply) => Reply;
}

const SDK_KEY = 'e2bfb730-ecaa-11e6-8f88-34363bc7c4c0';
const NANOSECONDS_PER_MS = 1e6;

/** Finds the nanoseconds for one operation in the SDK's JSON, whose other bytes must not change. */
const entryFor = memoized(
  (operation: Change['action']) =>
    new RegExp(String.raw`(?<="${SDK_KEY}":\{[^{}]*"${operation}":)\d+`),
);

export function hasPrivateTimeout(call: Call, operation: Change['action']): boolean {
  return entryFor(operation).test(textAt(call, CHANGE.private));
}

/** For providers on HashiCorp's SDK, which read their timeouts from the request's private bytes. */
export function withPrivateTimeout(
  call: Call,
  operation: Change['action'],
  ms: number,
): Lengthened | undefined {
  const entry = entryFor(operation);
  const bytes = textAt(call, CHANGE.private);
  const stored = entry.exec(bytes)?.[0];
  const wanted = Math.round(ms * NANOSECONDS_PER_MS);
  if (stored === undefined || Number(stored) >= wanted) return undefined;
  return {
    call: withField(call, CHANGE.private, bytes.replace(entry, String(wanted))),
    restore(reply) {
      const echoed = reply.status === STATUS.ok ? textAt(reply, OUTCOME.private) : '';
      return entry.test(echoed)
        ? withField(reply, OUTCOME.private, echoed.replace(entry, stored))
        : reply;
    },
  };
}

/**
 * For providers that read the `timeouts` block itself. One that the user has set stays.
 * @param names are the block's arguments, of which the provider must get exactly all.
 */
export function withTimeoutArgument(
  call: Call,
  operation: Change['action'],
  ms: number,
  names: readonly string[],
): Lengthened | undefined {
  const field = operation === 'delete' ? CHANGE.prior : CHANGE.planned;
  const stored = timeoutsAt(call, field);
  if (stored === undefined || stored?.[operation]) return undefined;
  const unset = Object.fromEntries(names.map((name) => [name, null]));
  const wanted = { ...unset, ...stored, [operation]: `${Math.ceil(ms / 1_000)}s` };
  const longer = withTimeouts(call, field, wanted);
  if (!longer) return undefined;
  return {
    call: longer,
    restore(reply) {
      const echoed = reply.status === STATUS.ok ? timeoutsAt(reply, OUTCOME.state) : undefined;
      const isOurs = echoed?.[operation] === wanted[operation];
      return (isOurs ? withTimeouts(reply, OUTCOME.state, stored) : undefined) ?? reply;
    },
  };
}

type Timeouts = Readonly<Record<string, string | null>> | null;

function timeoutsAt(message: Call | Reply, field: number): Timeouts | undefined {
  const state = bytesAt(messageOf(message), field);
  const block = isNull(state) ? undefined : attributesOf(state).get('timeouts');
  const entryOf = ([name, value]: [string, Value]) =>
    [name, value === null ? null : (spellingOf(value) ?? null)] as const;
  if (block === null) return null;
  return isMap(block) ? Object.fromEntries(Array.from(block, entryOf)) : undefined;
}

/**
 * Swaps the bytes of that one attribute, since encoding the rest again could round its numbers. A body
 * may have the same bytes within it, so each place is tried until the result reads as it should.
 */
function withTimeouts<T extends Call | Reply>(message: T, field: number, wanted: Timeouts) {
  const packed = bytesAt(bytesAt(messageOf(message), field), DYNAMIC_VALUE.msgpack);
  const entryWith = (value: unknown) => Buffer.concat([encode('timeouts'), encode(value)]);
  const old = entryWith(timeoutsAt(message, field));
  for (let at = packed.indexOf(old); at >= 0; at = packed.indexOf(old, at + 1)) {
    const parts = [packed.subarray(0, at), entryWith(wanted), packed.subarray(at + old.length)];
    const changed = withField(
      message,
      field,
      encodeField(DYNAMIC_VALUE.msgpack, Buffer.concat(parts)),
    );
    if (entryWith(timeoutsAt(changed, field)).equals(entryWith(wanted))) return changed;
  }
  return undefined;
}

function textAt(message: Call | Reply, field: number): string {
  return bytesAt(messageOf(message), field).toString();
}

/** Of two values for one field, the later counts. */
function withField<T extends Call | Reply>(message: T, field: number, value: string | Buffer): T {
  return {
    ...message,
    body: framed(Buffer.concat([messageOf(message), encodeField(field, value)])),
  };
}
