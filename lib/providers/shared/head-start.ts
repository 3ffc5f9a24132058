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

  /** When the last of the creates ends that both nodes wait for. Up to there, neither can gain on the other. */
  partingOf(one: string, other: string): number {
    const { order } = this.inventory.estate;
    const own = new Set(order.closure([one]));
    const shared = order.closure([other]).filter((node) => own.has(node));
    return shared.reduce((latest, node) => Math.max(latest, this.endOf(node).seconds), 0);
  }

  private latestBefore(node: string): Time {
    const others = this.inventory.estate.order.dependenciesOf(node);
    return Array.from(others, (other) => this.ends.get(other) ?? NO_TIME).reduce(laterOf, NO_TIME);
  }

  private stepAt(node: string): Time {
    const { blocks, isPlan } = this.inventory.estate;
    const block = blocks.get(blockAddressOf(node));
    if (block?.isUnread) return ANY_TIME;
    // The nodes of a plan's changes are not addresses.
    const type = isPlan ? '*' : block?.kind === 'resource' ? block.type : undefined;
    const resource = type === undefined ? undefined : this.byNode(type).get(node)?.[0];
    return resource ? timeOf(resource) : NO_TIME;
  }
}

function timeOf(resource: Resource): Time {
  const { type, action = 'create' } = resource.instance;
  if (action === 'none') return NO_TIME;
  if (action !== 'create') return { seconds: QUICK_SECONDS, openSteps: 0 };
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

/** How many seconds after the end of a prerequisite its dependent usually starts. Negative if before. */
function leadOf(prerequisite: Resource, dependent: Resource): number {
  const isDelete = [prerequisite, dependent].some(({ instance }) => instance.action === 'delete');
  if (isDelete || prerequisite.inventory !== dependent.inventory) return -Infinity;
  const timetable = timetableOf(dependent.inventory);
  const end = timetable.endOf(prerequisite.instance.node);
  const start = timetable.startOf(dependent.instance.node);
  return end.openSteps > start.openSteps ? -Infinity : start.seconds - end.seconds;
}

/** How long a dependent waits for things that its prerequisite does not. */
function ownWaitOf({ inventory, instance: { node } }: Resource, prerequisite: Resource): number {
  const timetable = timetableOf(inventory);
  return timetable.startOf(node).seconds - timetable.partingOf(node, prerequisite.instance.node);
}

/**
 * Makes a note of a pair whose prerequisite is usually done this long before its dependent starts.
 * A wait varies with its length, so a fifth of the dependent's own does not count.
 */
export function ifHeadStart(seconds = 5): PairNote {
  return (dependent, prerequisite) => {
    const spare = leadOf(prerequisite, dependent) - seconds;
    return spare >= 0 && spare >= ownWaitOf(dependent, prerequisite) / 5
      ? 'A slower step before it usually covers this.'
      : undefined;
  };
}

/** The same for two that must only not overlap. */
export const ifEitherHasHeadStart: PairNote = (one, other) =>
  ifHeadStart()(one, other) ?? ifHeadStart()(other, one);

/** Makes a note of a pair whose prerequisite is usually done before the provider stops retrying. */
export function ifRetriedFor(seconds: number): PairNote {
  return (dependent, prerequisite) =>
    leadOf(prerequisite, dependent) >= -seconds
      ? "The provider's retries usually cover this."
      : undefined;
}

/** Makes a note of a pair whose prerequisite is there as soon as it is asked for, and is asked for a step earlier. */
export const ifStepAhead: PairNote = (dependent, prerequisite) =>
  !CREATE_SECONDS.has(prerequisite.type) &&
  leadOf(prerequisite, dependent) >= 0 &&
  ownWaitOf(dependent, prerequisite) <= 3 * QUICK_SECONDS
    ? 'Another step before it usually covers this.'
    : undefined;
