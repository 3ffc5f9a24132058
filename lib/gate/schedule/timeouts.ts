// Gives a call a longer timeout. Providers on HashiCorp's SDK read theirs from the request's private
// bytes and echo them into the state, so the reply gets the stored ones back.
import type { Operation } from '../../hazards/rule';
import { millisecondsIn } from '../../terraform/durations';
import type { Estate, Instance } from '../../terraform/estate';
import { isTuple, partAt, spellingOf, type Value } from '../../terraform/values';
import type { KnownPlan } from '../plan/known-plan';
import { privateIn, withPrivate } from '../plugin/change-messages';
import { type Call, type Reply, STATUS } from '../plugin/grpc';
import type { Delivery } from './delivery';

const SDK_KEY = 'e2bfb730-ecaa-11e6-8f88-34363bc7c4c0';
const NANOSECONDS_PER_MS = 1e6;

/** Finds the number of nanoseconds for one operation in that JSON, whose other bytes must not change. */
const entryFor = (operation: Operation) =>
  new RegExp(String.raw`(?<="${SDK_KEY}":\{[^{}]*"${operation}":)\d+`);

/** The call with a timeout of at least `ms`, and a function that takes that out of its reply. */
export function lengthened(call: Call, operation: Operation, ms = 0) {
  const entry = entryFor(operation);
  const bytes = ms > 0 ? privateIn(call).toString() : '';
  const stored = entry.exec(bytes)?.[0];
  const wanted = Math.round(ms * NANOSECONDS_PER_MS);
  if (stored === undefined || Number(stored) >= wanted)
    return { call, restore: (reply: Reply) => reply };
  return {
    call: withPrivate(call, bytes.replace(entry, String(wanted))),
    restore(reply: Reply): Reply {
      const echoed = reply.status === STATUS.ok ? privateIn(reply).toString() : '';
      return entry.test(echoed) ? withPrivate(reply, echoed.replace(entry, stored)) : reply;
    },
  };
}

/** The timeout that a change should have at least: the user's own, or else the one that a rule asks for. */
export async function timeoutFor(
  { action, call, change, ruling }: Delivery,
  source: () => Estate | undefined,
  loadPlan: () => Promise<KnownPlan | undefined>,
): Promise<number | undefined> {
  if (!entryFor(action).test(privateIn(call).toString())) return undefined;
  const inRequest = timeoutIn(change.states.at(-1)?.get('timeouts'), action);
  // A delete has the timeout in the state, which follows the source only on an update for another reason.
  const written = action === 'delete' ? (source()?.instances(change.type) ?? []) : [];
  const timeoutOf = (instance?: Instance) => timeoutIn(instance?.argument('timeouts'), action);
  if (!written.some(timeoutOf)) return inRequest ?? ruling.timeoutMs;

  const [planned] = (await loadPlan())?.candidatesFor(change) ?? [];
  const own =
    written.find(({ address }) => address === planned?.address) ??
    written.find(({ block }) => block.address === planned?.block.address);
  return timeoutOf(own) ?? inRequest ?? ruling.timeoutMs;
}

function timeoutIn(block: Value | undefined, operation: Operation): number | undefined {
  const timeouts = isTuple(block) ? block[0] : block;
  const duration = partAt(timeouts, [operation]) ?? partAt(timeouts, ['default']);
  return millisecondsIn(spellingOf(duration) ?? '');
}
