// Which timeout a change should have, and the call that has it.
import type { Operation } from '../../hazards/rule';
import { millisecondsIn } from '../../terraform/durations';
import type { Estate, Instance } from '../../terraform/estate';
import { isTuple, partAt, spellingOf, type Value } from '../../terraform/values';
import type { KnownPlan } from '../plan/known-plan';
import {
  hasPrivateTimeout,
  type Lengthened,
  withPrivateTimeout,
  withTimeoutArgument,
} from '../plugin/timeout-messages';
import type { Delivery } from './delivery';

export function lengthened({ call, action, timeoutMs, ruling }: Delivery): Lengthened {
  const unchanged: Lengthened = { call, restore: (reply) => reply };
  if (timeoutMs === undefined) return unchanged;
  const longer = ruling.timeoutArguments
    ? withTimeoutArgument(call, action, timeoutMs, ruling.timeoutArguments)
    : withPrivateTimeout(call, action, timeoutMs);
  return longer ?? unchanged;
}

/** The timeout that a change should have at least: the user's own, or else the one that a rule asks for. */
export async function timeoutFor(
  { action, call, change, ruling }: Delivery,
  source: () => Estate | undefined,
  loadPlan: () => Promise<KnownPlan | undefined>,
): Promise<number | undefined> {
  if (!hasPrivateTimeout(call, action)) return ruling.timeoutMs;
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
