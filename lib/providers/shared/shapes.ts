import {
  type Check,
  type CheckProps,
  mustFollow,
  type MustFollowProps,
  type ProviderLock,
  type Selector,
  type Selectors,
} from '../../planner/rule';
import { selected } from './selectors';

export interface KeepsApartProps extends CheckProps, Pick<MustFollowProps, 'shareLock'> {
  /** The repair puts these second. */
  readonly later: Selectors;
  readonly earlier: Selectors;
}

/** A lock whose holders are so quick that it matters only between stacks and provider aliases. */
export const quickLock: ProviderLock = { minutesEach: 0, timeoutMinutes: 30 };

/**
 * Two kinds of resource that must not overlap on a parent, in either order. Unlike a chain, this
 * leaves the resources of each kind side by side.
 */
export function keepsApart({ later, earlier, ...props }: KeepsApartProps): Check {
  return mustFollow({ dependents: later, prerequisites: earlier, reverseIsSafe: true, ...props });
}

/** Keeps two queues of one rule on one parent, and their anchors, distinct. */
export function labelled(label: string, selectors: Selectors): Selectors {
  return Object.fromEntries(
    Object.entries(selectors).map(([type, selector]): [string, Selector] => [
      type,
      (resource) => selected(selector, resource).map((parent) => `${label} of ${parent}`),
    ]),
  );
}
