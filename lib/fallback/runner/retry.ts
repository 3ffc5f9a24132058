import { setTimeout as sleep } from 'node:timers/promises';
import { formatDuration } from '../../terraform/durations';
import { Permanent, Transient } from './errors';
import { durationInput } from './inputs';
import { print } from './output';

/** With the default first delay of two seconds, delays level off at thirty. */
const LONGEST_DELAY_FACTOR = 15;

/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The one time limit of a task. */
export class Deadline {
  private readonly end: number;

  constructor(readonly totalMs: number) {
    this.end = performance.now() + totalMs;
  }

  get leftMs(): number {
    return Math.min(LONGEST_TIMER_MS, Math.max(0, Math.round(this.end - performance.now())));
  }
}

export interface Goal {
  /** Completes "Waiting for …". */
  readonly waitingFor: string;
  /** What to do when the deadline passes. */
  readonly remedy: string;
  readonly deadline: Deadline;
}

/** Repeats `attempt` for as long as it throws `Transient` and the deadline allows. */
export async function retry(goal: Goal, attempt: () => Promise<void>): Promise<void> {
  const { waitingFor, remedy, deadline } = goal;
  const firstDelayMs = durationInput('retry_delay', '2s');
  for (let count = 1; ; count++) {
    try {
      await attempt();
      return;
    } catch (error) {
      if (!(error instanceof Transient)) throw error;
      const { leftMs, totalMs } = deadline;
      if (error.retryAfterMs >= leftMs) {
        const limit = `attempt ${count}, limit ${formatDuration(totalMs)}`;
        throw new Permanent(
          `Gave up waiting for ${waitingFor} (${limit}): ${error.message}`,
          remedy,
        );
      }
      const progress = `attempt ${count}, ${formatDuration(leftMs)} left`;
      print(`Waiting for ${waitingFor} (${progress}): ${error.message}`);
      await sleep(Math.min(leftMs, Math.max(error.retryAfterMs, backoff(firstDelayMs, count))));
    }
  }
}

export function backoff(firstDelayMs: number, attempt: number, random = Math.random): number {
  const ceiling = firstDelayMs * Math.min(2 ** (attempt - 1), LONGEST_DELAY_FACTOR);
  return (ceiling * (1 + random())) / 2;
}
