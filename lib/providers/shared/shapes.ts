import type { ProviderLock, Selector, ParentSources } from '../../hazards/rule';
import { selected } from './selectors';

/** A lock whose holders are so quick that it matters only between stacks and provider aliases. */
export const quickLock: ProviderLock = { minutesEach: 0, timeoutMinutes: 30 };

/** Keeps two queues of one rule on one parent, and their anchors, distinct. */
export function labelled(label: string, selectors: ParentSources): ParentSources {
  return Object.fromEntries(
    Object.entries(selectors).map(([type, selector]): [string, Selector] => [
      type,
      (resource) => selected(selector, resource).map((parent) => `${label} of ${parent}`),
    ]),
  );
}
