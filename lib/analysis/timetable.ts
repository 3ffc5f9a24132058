// When each create usually starts and ends: in a first apply, or in the one that a plan describes.
import type { Inventory } from '../hazards/inventory';
import type { Resource } from '../hazards/resource';
import {
  QUICK_SECONDS,
  secondsAsConfigured,
  secondsToCreate,
} from '../providers/shared/create-times';
import { blockAddressOf } from '../terraform/addresses';
import { groupBy } from '../terraform/collections';
import { millisecondsIn } from '../terraform/durations';
import { type Block, resourcesAmong } from '../terraform/estate';
import { memoized, oncePer } from '../terraform/memoized';
import { hasMember } from '../terraform/modules/bodies';

/** Guesses for work that cannot be seen. */
const SCRIPT_SECONDS = 60;
const UNREAD_MODULE_SECONDS = 120;

/** The sources of modules that only compute values. */
const MAKES_NOTHING = /naming|label|regions|tags|subnets\/cidr/;

export const timetableOf = oncePer((inventory: Inventory) => new Timetable(inventory));

/** All times are in seconds from the start of the apply. */
class Timetable {
  private readonly ends = new Map<string, number>();
  private starts?: ReadonlyMap<number, readonly Block[]>;
  private readonly byNode = memoized((type: string) =>
    groupBy(this.inventory.resources(type), ({ instance }) => instance.node),
  );

  constructor(private readonly inventory: Inventory) {}

  startOf(node: string): number {
    const { order } = this.inventory.estate;
    const before = order.closure(order.dependenciesOf(node), (each) => !this.ends.has(each));
    for (const each of before) this.ends.set(each, this.latestBefore(each) + this.stepAt(each));
    return this.latestBefore(node);
  }

  endOf(node: string): number {
    const end = this.ends.get(node) ?? this.startOf(node) + this.stepAt(node);
    this.ends.set(node, end);
    return end;
  }

  /** How many resource blocks that are not quick become ready at this time. */
  slowBlocksStartingAt(time: number): number {
    this.starts ??= groupBy(
      resourcesAmong(this.inventory.estate.blocks).filter(
        ({ address }) => this.stepAt(address) > QUICK_SECONDS,
      ),
      ({ address }) => this.startOf(address),
    );
    return this.starts.get(time)?.length ?? 0;
  }

  /** When the last of the creates ends that both nodes wait for. Up to there, neither can gain on the other. */
  partingOf(one: string, other: string): number {
    const { order } = this.inventory.estate;
    const own = new Set(order.closure([one]));
    const shared = order.closure([other]).filter((node) => own.has(node));
    return shared.reduce((latest, node) => Math.max(latest, this.endOf(node)), 0);
  }

  private latestBefore(node: string): number {
    let latest = 0;
    for (const other of this.inventory.estate.order.dependenciesOf(node))
      latest = Math.max(latest, this.ends.get(other) ?? 0);
    return latest;
  }

  private stepAt(node: string): number {
    const { blocks, isPlan } = this.inventory.estate;
    const block = blocks.get(blockAddressOf(node));
    if (block?.isUnread) return makesNothing(block) ? 0 : UNREAD_MODULE_SECONDS;
    // The nodes of a plan's changes are not addresses.
    const type = isPlan ? '*' : block?.kind === 'resource' ? block.type : undefined;
    const resource = type === undefined ? undefined : this.byNode(type).get(node)?.[0];
    if (!resource) return 0;
    return (secondsOf(resource) ?? QUICK_SECONDS) + (runsScript(resource) ? SCRIPT_SECONDS : 0);
  }
}

function makesNothing({ declaration }: Block): boolean {
  const source = declaration?.body.attributes.get('source')?.value;
  return source?.kind === 'literal' && MAKES_NOTHING.test(String(source.value));
}

/** How long its change usually takes, if that is known. */
export function secondsOf(resource: Resource): number | undefined {
  const { instance, inventory } = resource;
  const { action = 'create' } = instance;
  if (action !== 'create') return action === 'none' ? 0 : QUICK_SECONDS;
  const { type } = inventory.providers.equivalents?.[instance.type]?.(instance) ?? instance;
  if (type === 'time_sleep') {
    const pause = millisecondsIn(resource.text('create_duration') ?? '0s');
    return pause === undefined ? SCRIPT_SECONDS : pause / 1000;
  }
  return secondsAsConfigured(resource) ?? secondsToCreate(type);
}

function runsScript({
  instance: { action = 'create' },
  block: { declaration },
}: Resource): boolean {
  return action === 'create' && !!declaration && hasMember(declaration.body, 'provisioner');
}
