// The cures for separate blocks. Where no edge will do, the planner names another.

/** `inTurns('the grants of one schema')` */
export function inTurns(members: string): string {
  return `Let ${members} take turns, each with a depends_on on the one before it.`;
}

export const LOCKED_QUEUE_REMEDY =
  'Raise their timeouts to cover the whole queue, or give each a depends_on on the one before it, so that its timeout starts only with its turn.';
