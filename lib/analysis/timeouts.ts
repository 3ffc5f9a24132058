import type { TimeoutCheck } from '../hazards/hazard';
import type { Resource } from '../hazards/resource';
import type { Operation } from '../hazards/rule';
import { minutesIn } from '../terraform/durations';
import { listed } from './findings';

const OPERATIONS: readonly Operation[] = ['create', 'update', 'delete'];

/** The timeouts that one resource lacks. */
export interface Shortfall {
  readonly resource: Resource;
  /** Such as `60m to create`. */
  readonly text: string;
  /** Empty where the user has set the timeouts, and they are too short. */
  readonly unset: readonly { readonly operation: Operation; readonly duration: string }[];
}

export function shortfallsOf({ timeouts }: TimeoutCheck, resource: Resource): Shortfall[] {
  // The whole block is an expression, whose value is not known.
  if (resource.text('timeouts') !== undefined) return [];
  const unset: Shortfall['unset'][number][] = [];
  const tooShort: string[] = [];
  for (const operation of OPERATIONS) {
    const duration = timeouts[operation];
    if (duration === undefined) continue;
    const own = resource.text(`timeouts.${operation}`);
    if (own === undefined) unset.push({ operation, duration });
    else if ((minutesIn(own) ?? Infinity) < (minutesIn(duration) ?? 0)) {
      const shown = resource.inventory.estate.conceal(own);
      tooShort.push(`${shown} to ${operation} where it needs ${duration}`);
    }
  }
  const needed = unset.map(({ operation, duration }) => `${duration} to ${operation}`);
  return [
    { resource, text: listed(needed), unset },
    { resource, text: listed(tooShort), unset: [] },
  ].filter(({ text }) => text !== '');
}
