import { Permanent, Transient } from '../errors';
import { type Goal, retry } from '../retry';
import type { Request } from './http';
import { Conflict, Refusal } from './refusals';
import type { ResourceManager } from './resource-manager';

/** A change that Azure keeps accepting without effect is failing or being undone. */
const MOST_FRUITLESS_WRITES = 5;

/** How many reads get to show that a refused change was there already. */
const READS_AFTER_REFUSAL = 5;

export interface Write extends Omit<Request, 'url'> {
  readonly path: string;
  /** Set when Azure answers 400 if the change is there already, which a stale read can hide. */
  readonly refusedWhenDone?: boolean;
}

/**
 * Reads, writes what differs and reads again, until `nextWrite` finds nothing left to do. Since
 * every decision comes from a fresh read, the process may be killed at any point and run again.
 */
export async function converge(
  arm: ResourceManager,
  goal: Goal,
  nextWrite: (wasRefused: boolean) => Promise<Write | undefined>,
): Promise<void> {
  let fruitlessWrites = 0;
  let refusal: Refusal | undefined;
  let readsAfterRefusal = 0;
  await retry(goal, async () => {
    await arm.checkLastWrite().catch((error: unknown) => {
      // A write that lost to another operation has its explanation, and does not count.
      if (error instanceof Conflict) fruitlessWrites--;
      throw error;
    });
    const write = await nextWrite(refusal !== undefined);
    if (!write) return;
    if (refusal) {
      throw ++readsAfterRefusal < READS_AFTER_REFUSAL ? new Transient(refusal.message) : refusal;
    }
    if (fruitlessWrites >= MOST_FRUITLESS_WRITES) {
      throw new Permanent(
        `Azure accepted the change ${fruitlessWrites} times, but it did not take effect.`,
        "Look in the resource's activity log for a failure, or for a policy that undoes it.",
      );
    }
    const retryAfterMs = await arm.write(write.path, write).catch((error: unknown) => {
      if (!(write.refusedWhenDone && error instanceof Refusal && error.status === 400)) throw error;
      refusal = error;
      throw new Transient(error.message);
    });
    fruitlessWrites++;
    throw new Transient('Azure accepted the change.', retryAfterMs);
  });
}
