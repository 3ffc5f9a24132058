import { minutesIn } from '../terraform/durations';
import { listed, type Observation } from './findings';
import type { TimeoutEdit } from './plan';
import type { Resource } from './resource';
import type { NeedsTimeoutProps, Operation } from './rule';

const OPERATIONS: readonly Operation[] = ['create', 'update', 'delete'];

/** Sets the timeouts that are unset. One that the user chose is reported, never changed. */
export function reviewTimeouts(
  check: NeedsTimeoutProps,
  resource: Resource,
): { observations: Observation[]; edits: TimeoutEdit[] } {
  const { address } = resource;
  const edits: TimeoutEdit[] = [];
  const tooShort: string[] = [];
  // The whole block is an expression, which an edit could only replace.
  if (resource.text('timeouts') !== undefined) return { observations: [], edits };

  for (const operation of OPERATIONS) {
    const duration = check.timeouts[operation];
    if (duration === undefined) continue;
    const own = resource.text(`timeouts.${operation}`);
    if (own === undefined) edits.push({ resource: address, operation, duration });
    else if ((minutesIn(own) ?? Infinity) < (minutesIn(duration) ?? 0)) {
      const shown = resource.inventory.estate.conceal(own);
      tooShort.push(`${shown} to ${operation} where it needs ${duration}`);
    }
  }

  const observations: Observation[] = [];
  if (edits.length > 0) {
    const needed = edits.map(({ operation, duration }) => `${duration} to ${operation}`);
    const problem =
      `${address} has the default timeouts and needs ${listed(needed)}. ` +
      'A new timeout reaches an existing resource only with its next real update.';
    observations.push({ resources: [address], problem, repairable: true });
  }
  if (tooShort.length > 0) {
    const problem = `${address} allows ${listed(tooShort)}.`;
    observations.push({ resources: [address], problem, repairable: false });
  }
  return { observations, edits };
}
