import type { Resource } from '../hazards/resource';
import { processOf, safeguardsOf } from '../hazards/safeguards';
import { sortedUnique } from '../terraform/collections';
import type { LockEdit } from './edits';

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
