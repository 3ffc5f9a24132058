import type { Resource } from '../../graph/resource';
import {
  type Check,
  type CheckProps,
  mustFollow,
  type ProviderLock,
  type Selector,
  type Selectors,
} from '../../graph/rule';
import { lookup } from './lookup';
import { selected } from './selectors';

export interface KeepsApartProps extends CheckProps {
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

/** `keepsApart` for kinds that share a lock, which reaches no further than one provider process. */
export function keepsApartAcrossProcesses({ later, earlier, ...props }: KeepsApartProps): Check {
  const rivalsOn = lookup(earlier);
  return keepsApart({
    later: mapParents(later, (resource, parent) => {
      const processes = new Set(rivalsOn(resource, parent).map(processOf));
      processes.delete(processOf(resource));
      return [...processes].map((process) => `${process} ${parent}`);
    }),
    earlier: mapParents(earlier, (resource, parent) => [`${processOf(resource)} ${parent}`]),
    ...props,
  });
}

/** Keeps two queues of one rule on one parent, and their anchors, distinct. */
export function labelled(label: string, selectors: Selectors): Selectors {
  return mapParents(selectors, (_, parent) => [`${label} of ${parent}`]);
}

function processOf({ inventory, provider }: Resource): string {
  return `${inventory.name} ${provider}`;
}

function mapParents(
  selectors: Selectors,
  change: (resource: Resource, parent: string) => string[],
): Selectors {
  return Object.fromEntries(
    Object.entries(selectors).map(([type, selector]): [string, Selector] => [
      type,
      (resource) => selected(selector, resource).flatMap((parent) => change(resource, parent)),
    ]),
  );
}
