import { listed, type Observation } from '../analysis/findings';
import type { QueueNeed } from '../analysis/needs';
import type { QueueCheck } from '../hazards/hazard';
import type { Inventory } from '../hazards/inventory';
import { observedAnchor, spreadingAnchor } from '../hazards/structural-rules';
import type { Rule } from '../hazards/rule';
import { append, groupBy, sortedUnique } from '../terraform/collections';
import { digest, readable } from '../terraform/symbols';
import {
  type AnchorRole,
  type AnchorShape,
  isAnchor,
  REPLACED,
  roleOf,
  UPDATED,
} from '../hazards/anchor-shapes';
import { applyApart, stopObserving } from './cures';
import type { Anchor } from './edits';
import { inFormat1 } from './format-1';
import type { Order } from './order';

/** The chained blocks of one queue in one module, in the order in which they run. */
export interface Line {
  readonly parent: string;
  readonly blocks: readonly string[];
}

/** The members that one anchor lists, and the parent that it is named after. */
interface Listing {
  readonly key: string;
  readonly parent: string;
  /** The parent's name comes from `sensitive()`. */
  readonly isSensitive: boolean;
  readonly module: string;
  readonly blocks: readonly string[];
}

/** An anchor that has come to do harm. */
export interface HarmfulAnchor {
  readonly address: string;
  readonly rule: Rule;
  readonly problem: string;
}

export function hasAnchors({ types, estate }: Inventory): boolean {
  const mayHave = types.has(REPLACED.type) || types.has(UPDATED.type);
  return mayHave && [...estate.blocks.keys()].some(isAnchor);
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
    for (const { type, argument } of hasAnchors(inventory) ? [REPLACED, UPDATED] : []) {
      for (const resource of inventory.resources(type).filter(({ address }) => isAnchor(address))) {
        const members = resource.text(`${argument}.members`) ?? '';
        this.membersByAddress.set(resource.address, members);
        this.addressesByMembers.set(
          `${resource.block.module}${roleOf(resource.address) ?? ''} ${members}`,
          resource.address,
        );
      }
    }
    for (const { address, value } of earlier) this.membersByAddress.set(address, value.members);
  }

  harmful(): HarmfulAnchor[] {
    const { blocks } = this.inventory.estate;
    const leaders = [...this.membersByAddress.keys()].filter((each) => roleOf(each) === 'anchor');
    return leaders.sort().flatMap((address) => {
      const observer = this.order.watchers.observerOf(address)?.address;
      if (observer !== undefined)
        return { address, rule: observedAnchor, problem: `${observer} waits for ${address}.` };
      const reached = blocks.get(address)?.createsBeforeDestroy
        ? this.order.spreadFrom(address)
        : [];
      if (reached.length === 0) return [];
      return {
        address,
        rule: spreadingAnchor,
        problem: `${address} waits for ${listed(reached)}.`,
      };
    });
  }

  /** Anchors the lines, and warns of each that gets no anchor because a data source depends on a member. */
  attach(lines: readonly Line[], need: QueueNeed, keepsIdleOnes: boolean): Observation[] {
    const linesOf = new Map<string, Line[]>();
    for (const line of lines) for (const block of line.blocks) append(linesOf, block, line);

    for (const listing of this.listings(lines, need)) {
      const { blocks } = listing;
      const touched = [...new Set(blocks.flatMap((block) => linesOf.get(block) ?? []))];
      const same = touched.filter((line) => sameBlocks(line.blocks, blocks));
      // A member may have no instance today. Its anchor stays, as users have it in state.
      const parent = listing.isSensitive ? '(sensitive)' : listing.parent;
      const idle = keepsIdleOnes ? [{ parent, blocks }] : [];
      const own = same.length > 0 ? same.slice(0, 1) : touched.length > 0 ? touched : idle;
      for (const line of own) this.tie(listing, line, need.check);
    }
    return lines.flatMap((line) => this.remarkOnObserved(line));
  }

  /**
   * Addresses and triggers are in users' state, so they follow the parents as state format 1 spelled
   * them. Where today's evaluator sees that two spellings are one parent, both anchors lead its queue.
   */
  private listings(lines: readonly Line[], { check, queuesIn }: QueueNeed): Listing[] {
    const { inventory, isSensitive } = inFormat1(this.inventory);
    const moduleOf = (address: string) => inventory.estate.blocks.get(address)?.module ?? '';
    const byModule = (key: string, parent: string, all: readonly string[]) =>
      [...groupBy(sortedUnique(all), moduleOf)].map(([module, blocks]) => ({
        key,
        parent,
        isSensitive: isSensitive(parent),
        module,
        blocks,
      }));

    const named = queuesIn(inventory)
      .filter(({ lock }) => !lock)
      .flatMap(({ key, name, matches }) =>
        byModule(
          key,
          name,
          matches.map(({ resource }) => resource.address),
        ),
      );
    const listed = new Set(named.flatMap(({ blocks }) => blocks));
    const others = lines.flatMap(({ blocks }) => blocks).filter((block) => !listed.has(block));
    return [...named, ...byModule(`check ${check.position}`, 'others', others)].filter(
      ({ blocks }) => this.order.canEdit(blocks[0] ?? ''),
    );
  }

  private tie(listing: Listing, { parent, blocks }: Line, check: QueueCheck): void {
    const { order } = this;
    const { concurrency, oftenCreatesFirst } = check;
    const rule = check.rule.id;
    const reason = `An anchor keeps removals apart from additions on ${parent}.`;
    // An anchor has a pending change whenever the queue has, which no observer may see.
    const unobserved = blocks.filter((block) => !order.watchers.isWatched(block, 'observer'));
    if (unobserved.length === 0) return;

    const leader = this.ensure('anchor', rule, listing);
    for (const resource of unobserved.slice(0, concurrency))
      order.request({ resource, waitsFor: leader, rule, reason });
    if (oftenCreatesFirst || blocks.some((b) => order.watchers.isWatched(b, 'creates-first'))) {
      const resource = this.ensure('end', rule, listing);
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

  /** Returns the anchor's address. One that the estate has keeps its address and its shape. */
  private ensure(role: AnchorRole, rule: string, listing: Listing): string {
    const { key, parent, isSensitive, module, blocks } = listing;
    const value = { members: blocks.map((block) => block.slice(module.length)).join(',') };
    const anchorOf = (shape: AnchorShape, label: string): Anchor => {
      const name = `safe_order_${role}_${label}_${digest(`${rule} ${readable(key)}`)}`;
      return { ...shape, address: `${module}${shape.type}.${name}`, module, name, value };
    };
    const labels = [labelOf(parent), 'sensitive'];
    const present = [REPLACED, UPDATED]
      .flatMap((shape) => labels.map((label) => anchorOf(shape, label)))
      .find(({ address }) => this.membersByAddress.has(address));
    if (present) return this.record(present);
    // Read without its neighbours, a stack can spell a parent differently than at synthesis.
    const equivalent = this.addressesByMembers.get(`${module}${role} ${value.members}`);
    if (equivalent !== undefined) return equivalent;

    const isGenerated = this.isGenerated(listing);
    const shape = isGenerated && role === 'anchor' ? REPLACED : UPDATED;
    const open = anchorOf(shape, labelOf(parent));
    if (!isSensitive) return this.record(open);
    // What is generated does not show which anchors its state holds.
    const movedFrom = isGenerated && labelOf(parent) !== 'sensitive' ? open.address : undefined;
    return this.record({ ...anchorOf(shape, 'sensitive'), movedFrom });
  }

  /** A program writes the root module anew each time, so its anchors must come out as they always have. */
  private isGenerated({ module, blocks: [first = ''] }: Listing): boolean {
    const file = this.inventory.estate.blocks.get(first)?.declaration?.file;
    return module === '' && file?.language !== 'hcl';
  }

  private record(anchor: Anchor): string {
    const { address, value } = anchor;
    if (this.membersByAddress.get(address) !== value.members) this.edits.push(anchor);
    this.membersByAddress.set(address, value.members);
    return address;
  }
}

function labelOf(parent: string): string {
  return parent
    .replace(/[^a-z0-9]+/g, ' ')
    .trim()
    .replaceAll(' ', '_')
    .slice(0, 40);
}

function sameBlocks(line: readonly string[], sorted: readonly string[]): boolean {
  return line.length === sorted.length && [...line].sort().join() === sorted.join();
}
