// What keeps contending resources apart without an edge: a lock that they share, or their retries.
import { loopsIn } from '../terraform/symbols';
import type { Match } from './parents';
import type { Safeguards } from './provider';
import type { Resource } from './resource';
import type { Rule } from './rule';

/** Those that all retry need no lock: whichever loses comes again. */
export const RETRY = 'retry';

/** Set for a generic resource, which has none of the locks and retries of the type that it stands for. */
export function safeguardsOf(resource: Resource): Safeguards | undefined {
  return resource.inventory.providers.safeguardsOf?.(resource);
}

/** A lock lives in one process, and every alias in every stack is a process of its own. */
export function processOf({ resource }: Pick<Match, 'resource'>): string {
  return `${resource.inventory.name} ${resource.provider}`;
}

/** Two resources that have a guard in common do not fail each other. */
export function guardsOf(match: Match, rule: Rule, hasBuiltInLock: boolean): string[] {
  const own = safeguardsOf(match.resource);
  if (!own) return hasBuiltInLock ? [processOf(match)] : [];
  // Instances that each lock something of their own lock nothing, unless the parent is theirs too.
  const locks = own.locks.filter((lock) =>
    loopsIn(lock).every((loop) => match.parent.includes(loop)),
  );
  return [
    ...locks.map((lock) => `${processOf(match)} ${lock}`),
    ...(own.retries(rule) ? [RETRY] : []),
  ];
}

export function commonGuards(matches: readonly Match[], rule: Rule, hasBuiltInLock: boolean) {
  const [first = [], ...others] = matches.map((match) => guardsOf(match, rule, hasBuiltInLock));
  return first.filter((guard) => others.every((guards) => guards.includes(guard)));
}
