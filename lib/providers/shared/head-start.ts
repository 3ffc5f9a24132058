// A missing edge seldom fails if the prerequisite is done well before the dependent can start.
import type { Inventory } from '../../hazards/inventory';
import type { Resource } from '../../hazards/resource';
import type { PairNote } from '../../hazards/rule';
import { blockAddressOf } from '../../terraform/addresses';
import { groupBy } from '../../terraform/collections';
import { millisecondsIn } from '../../terraform/durations';
import { memoized, oncePer } from '../../terraform/memoized';
import { CREATE_SECONDS, QUICK_SECONDS } from './create-times';

/** Each can take any time. */
const OPEN_ENDED = ['helm_release', 'null_resource', 'terraform_data'];

interface Time {
  readonly seconds: number;
  /** How many steps on the way can take any time. They count as taking none. */
  readonly openSteps: number;
}

const NO_TIME: Time = { seconds: 0, openSteps: 0 };
const ANY_TIME: Time = { seconds: 0, openSteps: 1 };

/** When each create usually starts and ends: in a first apply, or in the one that a plan describes. */
class Timetable {
  private readonly ends = new Map<string, Time>();
  private readonly byNode = memoized((type: string) =>
    groupBy(this.inventory.resources(type), ({ instance }) => instance.node),
  );

  constructor(private readonly inventory: Inventory) {}

  startOf(node: string): Time {
    const { order } = this.inventory.estate;
    const before = order.closure(order.dependenciesOf(node), (each) => !this.ends.has(each));
    for (const each of before)
      this.ends.set(each, sumOf(this.latestBefore(each), this.stepAt(each)));
    return this.latestBefore(node);
  }

  endOf(node: string): Time {
    const end = this.ends.get(node) ?? sumOf(this.startOf(node), this.stepAt(node));
    this.ends.set(node, end);
    return end;
  }

  private latestBefore(node: string): Time {
    const others = this.inventory.estate.order.dependenciesOf(node);
    return Array.from(others, (other) => this.ends.get(other) ?? NO_TIME).reduce(laterOf, NO_TIME);
  }

  private stepAt(node: string): Time {
    const block = this.inventory.estate.blocks.get(blockAddressOf(node));
    if (block?.kind !== 'resource') return block?.isUnread ? ANY_TIME : NO_TIME;
    const created = this.byNode(block.type)
      .get(node)
      ?.find(({ instance }) => (instance.action ?? 'create') === 'create');
    return created ? createTimeOf(created) : NO_TIME;
  }
}

function createTimeOf(resource: Resource): Time {
  const { type } = resource;
  if (OPEN_ENDED.includes(type)) return ANY_TIME;
  if (type !== 'time_sleep')
    return { seconds: CREATE_SECONDS.get(type) ?? QUICK_SECONDS, openSteps: 0 };
  const pause = millisecondsIn(resource.text('create_duration') ?? '0s');
  return pause === undefined ? ANY_TIME : { seconds: pause / 1000, openSteps: 0 };
}

function sumOf(one: Time, other: Time): Time {
  return { seconds: one.seconds + other.seconds, openSteps: one.openSteps + other.openSteps };
}

function laterOf(one: Time, other: Time): Time {
  return {
    seconds: Math.max(one.seconds, other.seconds),
    openSteps: Math.max(one.openSteps, other.openSteps),
  };
}

const timetableOf = oncePer((inventory: Inventory) => new Timetable(inventory));

/** Whether `earlier` is usually done by the time that `deadline` allows for the start of `later`. */
function isDoneBy(earlier: Resource, later: Resource, deadline: (start: number) => number) {
  if (earlier.inventory !== later.inventory) return false;
  const timetable = timetableOf(later.inventory);
  const end = timetable.endOf(earlier.instance.node);
  const start = timetable.startOf(later.instance.node);
  return end.seconds <= deadline(start.seconds) && end.openSteps <= start.openSteps;
}

/**
 * Makes a note of a pair whose prerequisite is usually done this long before its dependent starts.
 * The longer the way there, the more its time varies, so a fifth of it does not count.
 */
export function ifHeadStart(seconds = 5): PairNote {
  return (dependent, prerequisite) =>
    isDoneBy(prerequisite, dependent, (start) => 0.8 * start - seconds)
      ? 'A slower step before it usually covers this.'
      : undefined;
}

/** Makes a note of a pair whose prerequisite is usually done before the provider stops retrying. */
export function ifRetriedFor(seconds: number): PairNote {
  return (dependent, prerequisite) =>
    isDoneBy(prerequisite, dependent, (start) => start + seconds)
      ? "The provider's retries usually cover this."
      : undefined;
}

/** The same for a prerequisite that is there as soon as it is asked for, and is asked for a step earlier. */
export const ifStepAhead: PairNote = (dependent, prerequisite) =>
  !CREATE_SECONDS.has(prerequisite.type) &&
  isDoneBy(prerequisite, dependent, (start) => (start <= 3 * QUICK_SECONDS ? start : 0))
    ? 'Another step before it usually covers this.'
    : undefined;
