// What keeps contending resources apart without an edge: a lock that they share, or their retries.
import { sortedUnique } from '../terraform/collections';
import { loopsIn } from '../terraform/symbols';
import type { Match } from './parents';
import type { LockEdit } from '../analysis/plan';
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

/** How one lock for all would cure a queue. There are no edits where it has to be written by hand. */
export function cureByLock(
  members: readonly Resource[],
  canEdit: (block: string) => boolean,
): { remedy: string; edits: LockEdit[] } | undefined {
  const owned = members.flatMap((resource) => {
    const own = safeguardsOf(resource);
    return own ? [{ resource, ...own, parent: resource.text(own.parentArgument) }] : [];
  });
  if (owned.length < members.length || new Set(owned.map(processOf)).size !== 1) return undefined;

  const lacking = owned.filter(({ locks, parent = '' }) => !locks.includes(parent));
  const blocks = sortedUnique(lacking.map(({ resource }) => resource.address));
  const [argument, ...others] = sortedUnique(lacking.map(({ parentArgument }) => parentArgument));
  // A lock is its exact text, so only equal spellings of the parent will do.
  const isOneText = new Set(owned.map(({ parent }) => parent)).size === 1;
  if (!isOneText || argument === undefined || others.length > 0)
    return {
      remedy: 'Give each of them `locks` with the ID of the parent that they share.',
      edits: [],
    };

  const isEditable = lacking.every(
    ({ resource, takesLockEdit }) => takesLockEdit && canEdit(resource.address),
  );
  return {
    remedy: `Set \`locks\` to a list of the ${argument} in ${blocks.join(' and ')}.`,
    edits: isEditable ? blocks.map((resource) => ({ resource, argument })) : [],
  };
}
