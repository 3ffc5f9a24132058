import { type Contention, waitAt } from '../analysis/contention';
import { listed, type Observation } from '../analysis/findings';
import type { QueueNeed } from '../analysis/needs';
import { type Party, partyOf, worldsOf } from '../analysis/party';
import { isManyOnOneParent, type Trouble } from '../analysis/queue-review';
import type { QueueCheck } from '../hazards/hazard';
import type { Resource } from '../hazards/resource';
import type { ProviderLock } from '../hazards/rule';
import { safeguardsOf } from '../hazards/safeguards';
import { groupBy, sortedBy, sortedUnique } from '../terraform/collections';
import type { Block } from '../terraform/estate';
import type { Anchors, Line } from './anchors';
import { chain } from './chains';
import {
  applyApart,
  consequenceFor,
  cureByHand,
  cureForLoop,
  cureForModules,
  cureForRemovals,
  orApplyApart,
  orByGate,
  stopObserving,
} from './cures';
import type { LockEdit, Queue } from './edits';
import { cureByLock } from './locks';
import type { Order } from './order';

export interface QueueOptions {
  /** Leaves queues unchained, for a caller that makes no edits. The findings are the same. */
  readonly findingsOnly?: boolean;
  /** Edits only for what fails a check: none for a queue that is in order, or that the gate covers. */
  readonly onlyReported?: boolean;
  /** @default anchors are added */
  readonly withoutAnchors?: boolean;
  readonly gate?: boolean;
}

/** Chains the queues of one root module, and says what cures those that it cannot chain. */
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
      const needsChain = options.findingsOnly ? isHazard && !this.isPlain(queue) : isWanted;
      const chained = needsChain ? this.chain(queue, check) : [];
      if (!queue.lock) lines.push(...chained);
      if (!trouble) return [];
      if (trouble.state === 'undecided' && gateHelps)
        return [{ ...trouble, remedy: orByGate(trouble.remedy), repairable: false, gateHelps }];
      const obstacle = isHazard ? this.obstacle(queue, check, trouble, needsChain, gateHelps) : {};
      return [{ ...trouble, repairable: isHazard && !obstacle, ...obstacle, gateHelps }];
    });

    const isAnchored = !options.findingsOnly && !options.withoutAnchors && !isPrecaution;
    const unanchored = isAnchored ? this.anchors.attach(lines, need, !options.onlyReported) : [];
    return [...observations, ...unanchored];
  }

  private chain(queue: Contention, { rule, concurrency, members: { types } }: QueueCheck): Line[] {
    const members = resourcesOf(queue).filter(({ instance }) => instance.action !== 'delete');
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
    const members = resourcesOf(queue);
    const blocks = new Set(members.map(({ address }) => address));
    const isLoop = blocks.size < members.length || queue.matches.some(isManyOnOneParent);
    const isRemoved = members.some(({ instance }) => instance.action === 'delete');
    // A new lock is an update of the resource.
    const canEdit = (at: string) =>
      this.order.canEdit(at) && !this.order.watchers.noticesUpdate(at);
    return isLoop && !isRemoved ? cureByLock(members, canEdit) : undefined;
  }

  /** One chain is sure to order its blocks. */
  private isPlain(queue: Contention): boolean {
    const { order } = this;
    const first = queue.matches[0]?.resource.block;
    const isAlike = ({ address, module }: Block) =>
      address === first?.address ||
      (module === first?.module &&
        !order.watchers.observerOf(address) &&
        !order.watchers.observerOf(first.address));
    return (
      queue.matches.every(({ resource }) => isAlike(resource.block)) &&
      order.canEdit(first?.address ?? '')
    );
  }

  /** What to write so that the second of a crowd waits for the first, or else the reverse. */
  private edgeByHand(crowd: readonly Resource[]): string | undefined {
    const { order } = this;
    const parties = sortedBy(
      new Map(crowd.map((each) => [each.address, partyOf(each)])).values(),
      ({ block }) => block,
    );
    const [one, other, third] = parties;
    // Calls of one module would each need a variable for the one before, which the gate spares them.
    const declarations = new Set(crowd.map(({ block }) => block.declaration ?? block));
    if (!one || !other || declarations.size < parties.length) return undefined;
    const cure = cureFor(other, one, order) ?? cureFor(one, other, order);
    return cure && third ? `${cure} Chain the others likewise.` : cure;
  }

  /** Why edges leave the hazard in place, and what cures it instead. */
  private obstacle(
    queue: Contention,
    { concurrency }: QueueCheck,
    { problem }: Trouble,
    isChained: boolean,
    gateHelps = false,
  ): (Pick<Observation, 'remedy'> & Partial<Trouble>) | undefined {
    const { order } = this;
    const members = resourcesOf(queue);
    const staying = members.filter(({ instance }) => instance.action !== 'delete');
    if (spansModuleInstances(staying)) return { remedy: cureForModules(gateHelps) };

    const loops = [...groupBy(staying, ({ address }) => address).values()];
    const isStarving = (instances: readonly Resource[], lock: ProviderLock) => {
      const { waitMinutes, timeoutMinutes } = waitAt(lock, instances);
      return waitMinutes > timeoutMinutes;
    };
    const loop =
      queue.matches.find((match) => !queue.lock && isManyOnOneParent(match))?.resource ??
      loops.find(
        (instances) =>
          instances.length > concurrency && (!queue.lock || isStarving(instances, queue.lock)),
      )?.[0];
    if (loop) {
      // An unknown repetition may be that of a module around it.
      const isOwn = loop.block.module === '' || !loop.instance.repetition;
      return { remedy: isOwn ? cureForLoop(gateHelps) : cureForModules(gateHelps) };
    }
    if (staying.length < members.length) return { remedy: cureForRemovals(gateHelps) };
    if (!isChained) return undefined;

    const crowd = worldsOf(staying)
      .map((world) => order.crowdAmong(sortedUnique(world.map(({ address }) => address))))
      .find((blocks) => blocks.length > concurrency)
      ?.sort();
    if (!crowd) return undefined;
    const [one = '', other = ''] = crowd;
    const harms = [order.watchers.harmedBy(one, other), order.watchers.harmedBy(other, one)];
    const observer = harms.find((harm) => harm?.kind === 'observer');
    if (!observer || harms.includes(undefined)) {
      const byHand = this.edgeByHand(staying.filter(({ address }) => crowd.includes(address)));
      return {
        remedy: byHand ? `${byHand} ${orApplyApart(gateHelps)}` : cureForModules(gateHelps),
      };
    }
    const earlier = observer === harms[0] ? other : one;
    return {
      problem: `${problem} No edge joins ${listed(crowd)}, since it would ${consequenceFor(observer, earlier)}`,
      remedy: `${applyApart(gateHelps)} Or let ${observer.address} ${stopObserving(observer)}.`,
    };
  }
}

function resourcesOf({ matches }: Contention): Resource[] {
  return [...new Set(matches.map(({ resource }) => resource))];
}

/** An edge within a module orders only the resources of one of its instances. */
function spansModuleInstances(members: readonly Resource[]): boolean {
  const inModules = members.filter(({ block }) => block.module !== '');
  const homes = new Set(inModules.map((resource) => partyOf(resource).home));
  return homes.size > new Set(inModules.map(({ block }) => block.module)).size;
}

function cureFor(later: Party, earlier: Party, order: Order): string | undefined {
  if (order.harmOf(later.block, earlier.block)) return undefined;
  const isEditable = order.canEdit(later.block);
  const canBeWritten = later.home === earlier.home || (isEditable && order.canEdit(earlier.block));
  return canBeWritten ? cureByHand([later], [earlier], isEditable) : undefined;
}
