// The cures for separate blocks. Where no edge will do, the repair names another.

/** `inTurns('the grants of one schema')` */
export function inTurns(members: string): string {
  return `Let ${members} take turns, each with a depends_on on the one before it.`;
}

export const LOCKED_QUEUE_REMEDY =
  'Raise their timeouts to cover the whole queue, or give each a depends_on on the one before it, so that its timeout starts only with its turn.';

/** For writes that a lock keeps apart only within one provider configuration. */
export function throughOneProvider(writes: string): string {
  return `Send ${writes} through one provider configuration, or chain them with depends_on. Between applies, run each with \`safe-terraform\`.`;
}
