import { groupBy, unique } from '../terraform/collections';
import { minutesIn } from '../terraform/durations';
import { property } from '../terraform/json';
import type { Matcher } from '../hazards/matching';
import type { Match, ParentGroup } from '../hazards/parents';
import type { Resource } from '../hazards/resource';
import type { QueueCheck } from '../hazards/hazard';
import type { ProviderLock } from '../hazards/rule';
import { commonGuards, guardsOf, processOf, RETRY, safeguardsOf } from '../hazards/safeguards';

/** The members of one queue, and what they are up against. */
export interface Contention extends ParentGroup {
  /** Set when a lock is all that the members wait for. */
  readonly lock?: ProviderLock;
  /** Set when locks or retries may keep some of the members apart, but not all. */
  readonly guardsOf?: (match: Match) => readonly string[];
}

/** A resource that names one parent in two ways counts once. */
export function membersOf({ matches }: Pick<ParentGroup, 'matches'>): Resource[] {
  return unique(matches.map(({ resource }) => resource));
}

/** Splits the members of a check into queues. */
export function contentions(matcher: Matcher, check: QueueCheck): Contention[] {
  const { lock, contend } = check;
  return matcher
    .byParent(matcher.select(check.members))
    .filter(({ matches }) => contend?.(matches.map(({ resource }) => resource)) ?? true)
    .flatMap((group): Contention[] => {
      const partlyGuarded = {
        ...group,
        guardsOf: (match: Match) => guardsOf(match, matcher.rule, lock !== undefined),
      };
      const generic = group.matches.map(({ resource }) => safeguardsOf(resource)).find(Boolean);
      if (generic && !lock?.onlyObstacle) {
        const guards = commonGuards(group.matches, matcher.rule, lock !== undefined);
        if (guards.length === 0) return [partlyGuarded];
        const minutesEach = guards.includes(RETRY) ? 0 : (lock?.minutesEach ?? 0);
        return [{ ...group, lock: { minutesEach, timeoutMinutes: generic.timeoutMinutes } }];
      }
      if (!lock) return [group];
      const processes = groupBy(
        group.matches.filter(({ resource }) => !safeguardsOf(resource)),
        processOf,
      );
      if (processes.size > 1 && !lock.onlyObstacle) return [partlyGuarded];
      return [...processes.values()].map((matches) => ({ ...group, matches, lock }));
    });
}

/** How long the last of these waits and works if all reach for the lock together, and how long it may. */
export function waitAt(
  lock: ProviderLock,
  together: readonly Resource[],
): { waitMinutes: number; timeoutMinutes: number } {
  const forType = (value: ProviderLock['minutesEach'], { type }: Resource) =>
    typeof value === 'number' ? value : property(value, type);
  let waitMinutes = 0;
  let timeoutMinutes = Infinity;
  for (const resource of together) {
    const own = minutesIn(resource.text('timeouts.create') ?? '');
    waitMinutes += forType(lock.minutesEach, resource) ?? 0;
    timeoutMinutes = Math.min(
      timeoutMinutes,
      own ?? forType(lock.timeoutMinutes, resource) ?? Infinity,
    );
  }
  return { waitMinutes, timeoutMinutes };
}
