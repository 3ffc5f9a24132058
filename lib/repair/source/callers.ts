import { isAnchor } from '../anchor-shapes';
import { consequenceFor } from '../cures';
import { Order } from '../order';
import type { Plan } from '../edits';
import { append } from '../../terraform/collections';
import type { Block, Estate } from '../../terraform/estate';
import { localAddressOf, realPathOf } from './sites';

/** A root module, and what the planner wants of it. */
export interface Root {
  readonly estate: Estate;
  readonly plan: Plan;
}

/** One of the places at which a declaration takes effect. */
export interface Use {
  readonly estate: Estate;
  readonly block: Block;
}

/** An edge that one caller wants, by its addresses within the module. */
export interface Edge {
  readonly from: string;
  readonly to: string;
  /** The block that waits or, where that is an anchor yet to be written, the one waited for. */
  readonly use: Use;
}

/** The edges that a plan adds. */
export function edgesOf({ estate, plan }: Root): Edge[] {
  return plan.waits.flatMap(({ resource, waitsFor, added }) => {
    const block = estate.blocks.get(resource) ?? estate.blocks.get(waitsFor);
    if (!added || !block) return [];
    const { length } = block.module;
    return { from: resource.slice(length), to: waitsFor.slice(length), use: { estate, block } };
  });
}

/** An edit to a module holds for all its callers, in this root module and in others. */
export class Callers {
  private readonly uses = new Map<string, Use[]>();
  private readonly orders = new Map<Estate, Order>();

  constructor(private readonly roots: readonly Root[]) {
    for (const { estate } of roots)
      for (const block of estate.blocks.values())
        if (block.declaration) append(this.uses, keyOf(block), { estate, block });
  }

  of(block: Block): readonly Use[] {
    return this.uses.get(keyOf(block)) ?? [];
  }

  /**
   * Says of an edge what it would do to another caller, if anything. That includes standing in the
   * way of an edge which that caller needs.
   */
  judge(): (edge: Edge) => string | undefined {
    const wanted = this.roots.flatMap(edgesOf);
    const alike = new Map(wanted.map((edge) => [idOf(edge), edge]));
    const shared = [...alike].filter(([, { use }]) => this.of(use.block).length > 1);
    const objections = new Map<string, string | undefined>();
    for (const [id, edge] of shared) objections.set(id, this.objectionTo(edge));

    for (const [id, { from, to, use }] of shared.length > 0 ? alike : [])
      for (const { estate, block } of objections.get(id) ? [] : this.of(use.block))
        this.orderOf(estate).possible.add(block.module + from, block.module + to);
    if ([...this.orders.values()].some(({ possible }) => possible.cycle()))
      for (const [id, edge] of shared)
        objections.set(id, objections.get(id) ?? this.objectionTo(edge));
    return (edge) => objections.get(idOf(edge));
  }

  /** Whether any caller would come to harm by an update of the block. */
  noticeUpdateOf(block: Block): boolean {
    return this.of(block).some((use) =>
      this.orderOf(use.estate).watchers.noticesUpdate(use.block.address),
    );
  }

  private objectionTo(edge: Edge): string | undefined {
    for (const use of this.of(edge.use.block)) {
      const harm = this.harmAt(use, edge);
      if (!harm) continue;
      const caller = use.block.module.slice(0, -1) || 'the root module';
      return `for ${caller} of ${use.estate.name}, which has the same source, it would ${harm}`;
    }
    return undefined;
  }

  private harmAt({ estate, block }: Use, edge: Edge): string | undefined {
    const [from, to] = [block.module + edge.from, block.module + edge.to];
    const order = this.orderOf(estate);
    if (isAnchor(from) || isAnchor(to)) {
      const observer = order.watchers.observerOf(block.address);
      return observer && consequenceFor(observer, isAnchor(to) ? to : from);
    }
    // A file can be linked into several modules.
    if (!estate.blocks.has(to)) return `name ${to}, which is not declared there.`;
    const harm = order.harmOf(from, to);
    if (harm?.kind === 'cycle') return `close a cycle: ${harm.path.join(' -> ')}.`;
    return harm && consequenceFor(harm, to);
  }

  private orderOf(estate: Estate): Order {
    const order = this.orders.get(estate) ?? Order.of(estate);
    this.orders.set(estate, order);
    return order;
  }
}

/** Equal for all uses of one declaration. */
export function keyOf(block: Block): string {
  const file = block.declaration?.file;
  return `${file ? realPathOf(file) : ''} ${localAddressOf(block)}`;
}

export function idOf({ from, to, use }: Edge): string {
  return `${keyOf(use.block)} ${from} ${to}`;
}
