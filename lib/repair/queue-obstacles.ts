// Why edges cannot put a queue in order, and what cures it instead.
import { type Contention, membersOf, waitAt } from '../analysis/contention';
import { listed, type Observation } from '../analysis/findings';
import type { ReviewedQueue } from '../analysis/needs';
import { type Party, partyOf, worldsOf } from '../analysis/party';
import { isManyOnOneParent, type Trouble } from '../analysis/queue-review';
import type { Resource } from '../hazards/resource';
import { groupBy, sortedBy, sortedUnique } from '../terraform/collections';
import {
  applyApart,
  consequenceFor,
  cureByHand,
  cureForLoop,
  cureForModules,
  cureForRemovals,
  orApplyApart,
  stopObserving,
} from './cures';
import type { Order } from './order';

/** What a finding says in place of its usual words. */
type Obstacle = Pick<Observation, 'remedy'> & Partial<Pick<Observation, 'problem'>>;

interface Attempt {
  readonly order: Order;
  readonly concurrency: number;
  /** Whether the edges of a chain have been requested. If not, a chain is known to be enough. */
  readonly isChained: boolean;
}

/** Returns nothing if a chain repairs the queue. */
export function obstacleIn(
  queue: ReviewedQueue,
  { problem }: Trouble,
  { order, concurrency, isChained }: Attempt,
): Obstacle | undefined {
  const { gateHelps = false } = queue;
  const members = membersOf(queue);
  const staying = members.filter(({ instance }) => instance.action !== 'delete');
  if (spansModuleInstances(staying)) return { remedy: cureForModules(gateHelps) };

  const loop = collidingLoopIn(queue, staying, concurrency);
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
    const byHand = chainByHand(
      staying.filter(({ address }) => crowd.includes(address)),
      order,
    );
    return { remedy: byHand ? `${byHand} ${orApplyApart(gateHelps)}` : cureForModules(gateHelps) };
  }
  const earlier = observer === harms[0] ? other : one;
  return {
    problem: `${problem} No edge joins ${listed(crowd)}, since it would ${consequenceFor(observer, earlier)}`,
    remedy: `${applyApart(gateHelps)} Or let ${observer.address} ${stopObserving(observer)}.`,
  };
}

/** An edge within a module orders only the resources of one of its instances. */
export function spansModuleInstances(members: readonly Resource[]): boolean {
  const inModules = members.filter(({ block }) => block.module !== '');
  const homes = new Set(inModules.map((resource) => partyOf(resource).home));
  return homes.size > new Set(inModules.map(({ block }) => block.module)).size;
}

/** An instance of a block whose instances collide with each other, which no edge can prevent. */
function collidingLoopIn(
  { matches, lock }: Contention,
  members: readonly Resource[],
  concurrency: number,
): Resource | undefined {
  const collide = (instances: readonly Resource[]) => {
    if (instances.length <= concurrency) return false;
    if (!lock) return true;
    const { waitMinutes, timeoutMinutes } = waitAt(lock, instances);
    return waitMinutes > timeoutMinutes;
  };
  const ofUnknownSize = lock ? undefined : matches.find(isManyOnOneParent)?.resource;
  return (
    ofUnknownSize ?? [...groupBy(members, ({ address }) => address).values()].find(collide)?.[0]
  );
}

/** What to write so that the second of a crowd waits for the first, or else the reverse. */
function chainByHand(crowd: readonly Resource[], order: Order): string | undefined {
  const parties = sortedBy(
    new Map(crowd.map((each) => [each.address, partyOf(each)])).values(),
    ({ block }) => block,
  );
  const [one, other, third] = parties;
  // Calls of one module would each need a variable for the one before, which the gate spares them.
  const declarations = new Set(crowd.map(({ block }) => block.declaration ?? block));
  if (!one || !other || declarations.size < parties.length) return undefined;
  const cure = edgeByHand(other, one, order) ?? edgeByHand(one, other, order);
  return cure && third ? `${cure} Chain the others likewise.` : cure;
}

function edgeByHand(later: Party, earlier: Party, order: Order): string | undefined {
  if (order.harmOf(later.block, earlier.block)) return undefined;
  const isEditable = order.canEdit(later.block);
  const canBeWritten = later.home === earlier.home || (isEditable && order.canEdit(earlier.block));
  return canBeWritten ? cureByHand([later], [earlier], isEditable) : undefined;
}
