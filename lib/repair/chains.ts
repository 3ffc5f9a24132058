import { groupBy, sortedBy } from '../terraform/collections';
import type { Order } from '../analysis/order';
import type { Party } from '../analysis/party';

export interface Turns {
  readonly rule: string;
  readonly reason: string;
  readonly concurrency: number;
}

/**
 * Chains the blocks of a queue within each module, and joins the modules where one reads an output
 * of another. Returns the blocks of each module that can be edited, in the order in which they run.
 */
export function chain(members: readonly Party[], turns: Turns, order: Order): string[][] {
  const lines = [...groupBy(members, ({ home }) => home).values()].map((parties) =>
    lineUp(parties, order),
  );
  const editable = lines.filter(([first]) => first && order.canEdit(first.block));
  for (const line of editable) chainLine(line, turns, order);
  if (turns.concurrency === 1) joinLines(lines, turns, order);
  return editable.map((line) => line.map(({ block }) => block));
}

/**
 * The order is the sorted one, because Terraform keeps old edges in state and fails with `Cycle`
 * once a chain is reordered. Watched members come first, where no edge adds to what they wait for.
 */
function lineUp(parties: readonly Party[], order: Order): Party[] {
  const byBlock = new Map(sortedBy(parties, ({ block }) => block).map((p) => [p.block, p]));
  const weights = new Map([...byBlock.keys()].map((b) => [b, order.watchers.weightOf(b)]));
  const preferred = [...byBlock.keys()].sort(
    (a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0),
  );
  return order.possible.arrange(preferred).flatMap((block) => byBlock.get(block) ?? []);
}

/** Each waits for the latest before it of every class that it may wait for. Mostly there is one. */
function chainLine(line: readonly Party[], { concurrency, ...why }: Turns, order: Order): void {
  const { watchers } = order;
  const chains = Array.from(line.slice(0, concurrency), () => new Map<bigint, Party>());
  for (const [index, member] of line.entries()) {
    const tails = chains[index % concurrency];
    const resource = member.block;
    for (const { block, node } of tails?.values() ?? []) {
      if (watchers.harmedBy(resource, block)) continue;
      const isPartial =
        node !== block && order.hasPath(resource, block) && !order.given.path(member.node, node);
      order.request({ resource, waitsFor: block, isPartial, ...why });
    }
    tails?.set(watchers.classOf(resource), member);
  }
}

/** More modules than this on one parent are a case for the gate. */
const MAX_JOINED = 20;

function joinLines(lines: readonly Party[][], { rule, reason }: Turns, order: Order): void {
  if (lines.length > MAX_JOINED) return;
  for (const line of lines) {
    for (const other of lines) {
      const [first, last] = [line[0], other.at(-1)];
      if (line === other || !first || !last || order.willWait(first.block, last.block)) continue;
      const site = order.siteOf(first, last);
      if (site !== undefined) order.request({ resource: site, waitsFor: last.block, rule, reason });
    }
  }
}
