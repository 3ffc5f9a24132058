import { type Contention, membersOf } from '../analysis/contention';
import type { Observation } from '../analysis/findings';
import type { QueueNeed } from '../analysis/needs';
import { partyOf } from '../analysis/party';
import { isManyOnOneParent } from '../analysis/queue-review';
import type { QueueCheck } from '../hazards/hazard';
import { safeguardsOf } from '../hazards/safeguards';
import { groupBy, unique } from '../terraform/collections';
import type { Block } from '../terraform/estate';
import type { Anchors, Line } from './anchors';
import { chain } from './chains';
import { applyApart, orByGate } from './cures';
import type { LockEdit, Queue } from './edits';
import { cureByLock } from './locks';
import type { Order } from './order';
import { obstacleIn, spansModuleInstances } from './queue-obstacles';

export interface QueueOptions {
  /** Leaves queues unchained, for a caller that makes no edits. The findings are the same. */
  readonly findingsOnly?: boolean;
  /** Edits only for what fails a check: none for a queue that is in order, or that the gate covers. */
  readonly onlyReported?: boolean;
  /** @default anchors are added */
  readonly withoutAnchors?: boolean;
  readonly gate?: boolean;
}

/** Chains the queues of one root module, and reports each that had no order. */
export class Queues {
  readonly all: Queue[] = [];
  readonly locks = new Map<string, LockEdit>();

  constructor(
    private readonly order: Order,
    private readonly anchors: Anchors,
    private readonly options: QueueOptions,
  ) {}

  repair(need: QueueNeed): Observation[] {
    const { options } = this;
    const { check, isEnforced } = need;
    // A chain costs time, which a mere precaution is not worth.
    const isPrecaution = need.isAdvice && check.note === undefined;
    const lines: Line[] = [];
    const observations = need.queues.flatMap((queue): Observation[] => {
      const { trouble, gateHelps } = queue;
      const isHazard = trouble !== undefined && trouble.state === undefined;
      if (isPrecaution) {
        const remedy = applyApart(gateHelps === true);
        return isHazard
          ? [{ ...trouble, remedy, state: 'advice', repairable: false, gateHelps }]
          : [];
      }

      const isWanted = options.onlyReported
        ? isHazard && !(options.gate && gateHelps)
        : isHazard || !queue.lock || isEnforced;
      const byLock = isHazard && !queue.lock ? this.cureByLock(queue) : undefined;
      if (trouble && byLock) {
        const { remedy, edits } = byLock;
        for (const edit of isWanted ? edits : []) this.locks.set(edit.resource, edit);
        return [{ ...trouble, remedy, repairable: edits.length > 0, gateHelps }];
      }
      const needsChain = options.findingsOnly ? isHazard && !this.canChainAll(queue) : isWanted;
      const chained = needsChain ? this.chain(queue, check) : [];
      if (!queue.lock) lines.push(...chained);
      if (!trouble) return [];
      if (trouble.state === 'undecided' && gateHelps)
        return [{ ...trouble, remedy: orByGate(trouble.remedy), repairable: false, gateHelps }];
      const obstacle = isHazard
        ? obstacleIn(queue, trouble, {
            order: this.order,
            concurrency: check.concurrency,
            isChained: needsChain,
          })
        : {};
      return [{ ...trouble, repairable: isHazard && !obstacle, ...obstacle, gateHelps }];
    });

    const isAnchored = !options.findingsOnly && !options.withoutAnchors && !isPrecaution;
    const unanchored = isAnchored ? this.anchors.attach(lines, need, !options.onlyReported) : [];
    return [...observations, ...unanchored];
  }

  private chain(queue: Contention, { rule, concurrency, members: { types } }: QueueCheck): Line[] {
    const members = membersOf(queue).filter(({ instance }) => instance.action !== 'delete');
    if (spansModuleInstances(members)) return [];
    const turns = {
      rule: rule.id,
      reason: `They take turns on ${queue.name}.`,
      concurrency,
      types,
    };
    return chain(members.map(partyOf), turns, this.order).map((blocks) => {
      const byChain = groupBy(blocks.entries(), ([index]) => index % concurrency);
      const chains = [...byChain.values()].map((entries) => entries.map(([, block]) => block));
      this.all.push({ rule: rule.id, parent: queue.name, chains });
      return { parent: queue.name, blocks };
    });
  }

  /** A lock serves where no edge can: between the instances of one block. */
  private cureByLock(queue: Contention): ReturnType<typeof cureByLock> {
    if (!queue.matches.every(({ resource }) => safeguardsOf(resource))) return undefined;
    const members = membersOf(queue);
    const blocks = new Set(members.map(({ address }) => address));
    const isLoop = blocks.size < members.length || queue.matches.some(isManyOnOneParent);
    const isRemoved = members.some(({ instance }) => instance.action === 'delete');
    // A new lock is an update of the resource.
    const canEdit = (at: string) =>
      this.order.canEdit(at) && !this.order.watchers.noticesUpdate(at);
    return isLoop && !isRemoved ? cureByLock(members, canEdit) : undefined;
  }

  /** Whether a chain is sure to order the blocks: all lie in one module, and no data source waits for any. */
  private canChainAll({ matches }: Contention): boolean {
    const { order } = this;
    const blocks = unique(matches.map(({ resource }) => resource.block));
    const [first] = blocks;
    const isFree = ({ address, module }: Block) =>
      module === first?.module && !order.watchers.isWatched(address, 'observer');
    return order.canEdit(first?.address ?? '') && (blocks.length === 1 || blocks.every(isFree));
  }
}
