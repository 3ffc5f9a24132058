import { parseAddress } from '../terraform/addresses';
import { groupBy, sortedBy, sortedUnique } from '../terraform/collections';
import type { Order } from './order';
import type { Party } from '../analysis/party';

export interface Turns {
  readonly rule: string;
  readonly reason: string;
  readonly concurrency: number;
  /** The types that a member can have. */
  readonly types: readonly string[];
}

/**
 * Chains the blocks of a queue within each module, and joins the modules where an edge can.
 * Returns the blocks of each module that can be edited, in the order in which they run.
 */
export function chain(members: readonly Party[], turns: Turns, order: Order): string[][] {
  const lines = [...groupBy(members, ({ home }) => home).values()].map((parties) =>
    lineUp(parties, turns, order),
  );
  const editable = lines.filter(([first]) => first && order.canEdit(first.block));
  for (const line of editable) chainLine(line, turns, order);
  if (turns.concurrency === 1) joinLines(lines, turns, order);
  return editable.map((line) => line.map(({ block }) => block));
}

/**
 * Terraform keeps old edges in state, and fails with `Cycle` once a chain is reordered. So members
 * run in the order of their addresses, but for three kinds:
 *
 * - A watched member comes first, where no edge adds to what it waits for.
 * - One that waited for a member which is now gone stays behind those that did not.
 * - One in a `.tofu` file comes last, since a `.tf` file cannot name it.
 *
 * Returns nothing if members are gone and the order that the rest had cannot be told.
 */
function lineUp(parties: readonly Party[], { types }: Turns, order: Order): Party[] {
  const byBlock = new Map(sortedBy(parties, ({ block }) => block).map((p) => [p.block, p]));
  const blocks = [...byBlock.keys()];
  const goneBefore = new Map(
    blocks.flatMap((block) =>
      order
        .undeclaredIn(block)
        .filter((gone) => types.includes(parseAddress(gone).type))
        .map((gone) => [block, gone] as const),
    ),
  );
  if (!isOrderKnown(blocks, goneBefore)) return [];

  const weights = new Map(blocks.map((block) => [block, order.watchers.weightOf(block)]));
  const lateness = (block: string) =>
    2 * Number(goneBefore.has(block)) + Number(order.isTofuOnly(block));
  const preferred = blocks.sort(
    (a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0) || lateness(a) - lateness(b),
  );
  return order.possible.arrange(preferred).flatMap((block) => byBlock.get(block) ?? []);
}

/** A chain with several gaps falls into pieces, whose order is known only if it was that of the addresses. */
function isOrderKnown(blocks: readonly string[], goneBefore: ReadonlyMap<string, string>): boolean {
  if (new Set(goneBefore.values()).size < 2) return true;
  const all = sortedUnique([...blocks, ...goneBefore.values()]);
  return [...goneBefore].every(([block, gone]) => all[all.indexOf(block) - 1] === gone);
}

/** Each member waits for the one before it. Where members have different watchers, it waits for the latest of each class that it may. */
function chainLine(
  line: readonly Party[],
  { concurrency, rule, reason }: Turns,
  order: Order,
): void {
  const { watchers } = order;
  const chains = Array.from(line.slice(0, concurrency), () => new Map<bigint, Party>());
  for (const [index, member] of line.entries()) {
    const tails = chains[index % concurrency];
    const resource = member.block;
    for (const { block, node } of tails?.values() ?? []) {
      if (watchers.harmedBy(resource, block)) continue;
      const isPartial =
        node !== block && order.hasPath(resource, block) && !order.given.path(member.node, node);
      order.request({ resource, waitsFor: block, isPartial, rule, reason });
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
      const edge = order.edgeFor(first, last);
      if (edge) order.request({ ...edge, rule, reason });
    }
  }
}
