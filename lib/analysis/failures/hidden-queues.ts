import { groupBy } from '../../terraform/collections';
import type { LoggedChange } from './apply-log';
import { typeOf } from './related';

export interface HiddenQueue {
  readonly type: string;
  /** In the order in which they ended. */
  readonly members: readonly LoggedChange[];
  readonly minutes: readonly number[];
}

const MIN_MEMBERS = 3;
/** Operations differ, so each may end this share of the first one's time after the one before. */
const MIN_STEP = 0.5;

/** Finds changes of one type that started together and ended in steps, as if they had taken turns. */
export function hiddenQueues(changes: readonly LoggedChange[]): HiddenQueue[] {
  const slow = changes.filter(({ minutes = 0 }) => minutes >= 1);
  return [...groupBy(slow, typeOf)].flatMap(([type, all]) => {
    const firstEnd = all.reduce((end, { lastSeenAt }) => Math.min(end, lastSeenAt), Infinity);
    const members = all
      .filter(({ startedAt }) => startedAt < firstEnd)
      .sort((a, b) => a.lastSeenAt - b.lastSeenAt);
    const times = members.map(({ minutes = 0 }) => minutes);
    const step = MIN_STEP * (times[0] ?? 0);
    const isInSteps = times.every((time, at) => time - (times[at - 1] ?? 0) >= step);
    return members.length >= MIN_MEMBERS && isInSteps
      ? [{ type, members, minutes: times.map(Math.round) }]
      : [];
  });
}
