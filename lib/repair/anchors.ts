import { append, groupBy, sortedUnique } from '../terraform/collections';
import { digest, readable } from '../terraform/symbols';
import { contentions } from '../analysis/contention';
import { applyApart, stopObserving } from '../analysis/cures';
import { listed, type Observation } from '../analysis/findings';
import { inFormat1 } from './format-1/inventory';
import type { Inventory } from '../hazards/inventory';
import type { Matcher } from '../hazards/matching';
import type { Order } from '../analysis/order';
import type { Anchor } from '../analysis/plan';
import type { QueueCheck } from '../hazards/hazard';

/**
 * A chain orders the members that exist together. On a later change Terraform would still destroy a
 * removed member while it creates a new one. An anchor changes whenever the members do, which puts
 * it between the two.
 *
 * - `anchor` leads every queue: removals come first, then additions.
 * - `end` trails a queue with `create_before_destroy` members, whose removals come last.
 */
type AnchorRole = 'anchor' | 'end';

const SHAPES = {
  // Terraform forces create_before_destroy on the leader of such members, and fails with `Cycle` if
  // it lapses in the apply that removes the last of them.
  anchor: { type: 'null_resource', argument: 'triggers', createBeforeDestroy: true },
  // It is updated in place. A replaced one would be gone after a failed create, and the next apply
  // would remove the old member before its successor is up.
  end: { type: 'terraform_data', argument: 'input', createBeforeDestroy: false },
};
const ANCHOR = /(^|\.)(null_resource\.safe_order_anchor|terraform_data\.safe_order_end)_[^.]*$/;

export function isAnchor(address: string): boolean {
  return ANCHOR.test(address);
}

/** The chained blocks of one queue in one module, in the order in which they run. */
export interface Line {
  readonly parent: string;
  readonly blocks: readonly string[];
}

/** The members that one anchor lists, and what it is named after. */
interface Roll {
  readonly key: string;
  readonly name: string;
  readonly module: string;
  readonly blocks: readonly string[];
}

/** Names anchors and ties them to their queues. It knows which ones an estate already has. */
export class Anchors {
  /** The anchors to add or update. */
  readonly edits: Anchor[] = [];
  private readonly membersByAddress = new Map<string, string>();
  private readonly addressesByMembers = new Map<string, string>();

  constructor(
    private readonly inventory: Inventory,
    private readonly order: Order,
    earlier: readonly Anchor[] = [],
  ) {
    const hasAny = [...inventory.estate.blocks.keys()].some(isAnchor);
    for (const { type, argument } of hasAny ? Object.values(SHAPES) : []) {
      for (const resource of inventory.resources(type).filter(({ address }) => isAnchor(address))) {
        const members = resource.text(`${argument}.members`) ?? '';
        this.membersByAddress.set(resource.address, members);
        this.addressesByMembers.set(`${resource.block.module}${type} ${members}`, resource.address);
      }
    }
    for (const { address, value } of earlier) this.membersByAddress.set(address, value.members);
  }

  /** The anchors that the estate has and a data source observes. */
  harmful(): string[] {
    return [...this.membersByAddress.keys()]
      .filter((address) => address.includes('.safe_order_anchor_'))
      .filter((address) => this.order.watchers.isWatched(address, 'observer'))
      .sort();
  }

  /** Returns a word on each queue whose observed members are left without an anchor. */
  attach(
    lines: readonly Line[],
    matcher: Matcher,
    check: QueueCheck,
    keepsIdleOnes: boolean,
  ): Observation[] {
    const linesOf = new Map<string, Line[]>();
    for (const line of lines) for (const block of line.blocks) append(linesOf, block, line);

    for (const roll of this.rolls(lines, matcher, check)) {
      const touched = [...new Set(roll.blocks.flatMap((block) => linesOf.get(block) ?? []))];
      const same = touched.filter(({ blocks }) => sameBlocks(blocks, roll.blocks));
      // A member may have no instance today. Its anchor stays, as users have it in state.
      const idle = keepsIdleOnes ? [{ parent: roll.name, blocks: roll.blocks }] : [];
      const own = same.length > 0 ? same.slice(0, 1) : touched.length > 0 ? touched : idle;
      for (const line of own) this.tie(roll, line, matcher.rule.id, check);
    }
    return lines.flatMap((line) => this.remarkOnObserved(line));
  }

  /**
   * Addresses and triggers are in users' state, so they follow the parents as state format 1 spelled
   * them. Where today's evaluator sees that two spellings are one parent, both anchors lead its queue.
   */
  private rolls(lines: readonly Line[], matcher: Matcher, check: QueueCheck): Roll[] {
    const moduleOf = (address: string) => this.inventory.estate.blocks.get(address)?.module ?? '';
    const split = (key: string, name: string, all: readonly string[]) =>
      [...groupBy(sortedUnique(all), moduleOf)].map(([module, blocks]) => ({
        key,
        name,
        module,
        blocks,
      }));

    const named = contentions(matcher.over([inFormat1(this.inventory)]), check)
      .filter(({ lock }) => !lock)
      .flatMap(({ key, name, matches }) =>
        split(
          key,
          name,
          matches.map(({ resource }) => resource.address),
        ),
      );
    const listed = new Set(named.flatMap(({ blocks }) => blocks));
    const others = lines.flatMap(({ blocks }) => blocks).filter((block) => !listed.has(block));
    return [...named, ...split(`check ${check.position}`, 'others', others)].filter(({ blocks }) =>
      this.order.canEdit(blocks[0] ?? ''),
    );
  }

  private tie(roll: Roll, { parent, blocks }: Line, rule: string, check: QueueCheck): void {
    const { order } = this;
    const { concurrency, oftenCreatesFirst } = check;
    const reason = `An anchor keeps removals apart from additions on ${parent}.`;
    // An anchor has a pending change whenever the queue has, which no observer may see.
    const unobserved = blocks.filter((block) => !order.watchers.isWatched(block, 'observer'));
    if (unobserved.length === 0) return;

    const leader = this.ensure('anchor', rule, roll);
    for (const resource of unobserved.slice(0, concurrency))
      order.request({ resource, waitsFor: leader, rule, reason });
    if (oftenCreatesFirst || blocks.some((b) => order.watchers.isWatched(b, 'creates-first'))) {
      const resource = this.ensure('end', rule, roll);
      for (const waitsFor of blocks.slice(-concurrency))
        order.request({ resource, waitsFor, rule, reason });
    }
  }

  private remarkOnObserved({ parent, blocks }: Line): Observation[] {
    const { watchers } = this.order;
    const resources = blocks.filter((block) => watchers.isWatched(block, 'observer')).sort();
    const observer = watchers.observerOf(resources[0] ?? '');
    if (!observer) return [];
    const problem =
      `No anchor leads ${listed(resources)}, since ${observer.address} would be read late whenever ` +
      `it changed. An apply that removes one such member and adds another can overlap on ${parent}.`;
    const remedy = `${applyApart(true)} Or let ${observer.address} ${stopObserving(observer)}.`;
    return [
      { resources, problem, remedy, repairable: false, state: 'advice', severity: 'warning' },
    ];
  }

  /** Returns the anchor's address. */
  private ensure(
    role: AnchorRole,
    rule: string,
    { key, name: parent, module, blocks }: Roll,
  ): string {
    const members = blocks.map((block) => block.slice(module.length)).join(',');
    const shape = SHAPES[role];
    const label = parent
      .replace(/[^a-z0-9]+/g, ' ')
      .trim()
      .replaceAll(' ', '_')
      .slice(0, 40);
    const name = `safe_order_${role}_${label}_${digest(`${rule} ${readable(key)}`)}`;
    const address = `${module}${shape.type}.${name}`;

    const present = this.membersByAddress.get(address);
    if (present === members) return address;
    // Read without its neighbours, a stack can spell a parent differently than at synthesis.
    const equivalent = this.addressesByMembers.get(`${module}${shape.type} ${members}`);
    if (present === undefined && equivalent !== undefined) return equivalent;
    this.membersByAddress.set(address, members);
    this.edits.push({ ...shape, address, module, name, value: { members } });
    return address;
  }
}

function sameBlocks(line: readonly string[], sorted: readonly string[]): boolean {
  return line.length === sorted.length && [...line].sort().join() === sorted.join();
}
