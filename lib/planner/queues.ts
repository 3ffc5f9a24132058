import type { AnchorRole, Anchors } from './anchors';
import { sortedUnique } from '../terraform/collections';
import type { Contention } from './contention';
import type { Order } from './order';
import type { Queue } from './plan';
import type { Rule, TakesTurnsProps } from './rule';

/**
 * Chains the members of a queue. The order is the sorted one, because Terraform keeps old edges in
 * state and fails with `Cycle` once a chain is reordered.
 */
export function chainQueue(
  rule: Rule,
  queue: Contention,
  { concurrency = 1, oftenCreatesFirst }: TakesTurnsProps,
  order: Order,
  anchors: Anchors,
): Queue {
  const sorted = sortedUnique(queue.matches.map(({ resource }) => resource.address));
  const isOrdinary = (member: string) => !order.createsBeforeDestroy(member);
  // An edge from a create_before_destroy member would spread that setting to an ordinary one.
  const members = order.possible.arrange([
    ...sorted.filter((member) => !isOrdinary(member)),
    ...sorted.filter(isOrdinary),
  ]);

  const chains: string[][] = [];
  const turns = `They take turns on ${queue.name}.`;
  for (const [index, resource] of members.entries()) {
    const chain = (chains[index % concurrency] ??= []);
    const waitsFor = chain.at(-1);
    if (waitsFor !== undefined) order.request({ resource, waitsFor, rule: rule.id, reason: turns });
    chain.push(resource);
  }

  const attach = (role: AnchorRole, neighbours: string[]) => {
    const anchor = anchors.ensure(role, { ...queue, rule: rule.id }, sorted);
    const reason = `An anchor keeps removals apart from additions on ${queue.name}.`;
    for (const member of neighbours) {
      const [resource, waitsFor] = role === 'end' ? [anchor, member] : [member, anchor];
      order.request({ resource, waitsFor, rule: rule.id, reason });
    }
  };
  if (!queue.lock) {
    attach('anchor', members.slice(0, concurrency));
    if (oftenCreatesFirst || !members.every(isOrdinary)) attach('end', members.slice(-concurrency));
  }
  return { rule: rule.id, parent: queue.name, chains };
}
