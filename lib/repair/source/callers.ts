import { dirname } from 'node:path';
import { append } from '../../terraform/collections';
import type { Block, Estate } from '../../terraform/estate';
import type { FileSyntax } from '../../terraform/syntax/tree';
import { isAnchor } from '../../hazards/anchor-shapes';
import { callOf } from '../../terraform/addresses';
import { consequenceFor } from '../cures';
import type { Proposal } from '../edits';
import { Order } from '../order';
import { localAddressOf } from './sites';

/** A root module that is being repaired, and the edits that it needs. */
export interface Root {
  readonly estate: Estate;
  readonly proposal: Proposal;
}

/** A root module, as far as its order goes. That needs no values. */
export type Caller = Pick<Estate, 'name' | 'blocks'>;

/** One of the places at which a declaration takes effect. */
export interface Use {
  readonly caller: Caller;
  readonly block: Block;
}

/** An edge that one caller wants, by its addresses within the module. */
export interface LocalEdge {
  readonly from: string;
  readonly to: string;
  /** The block that waits or, where that is an anchor or a list yet to be written, the one waited for. */
  readonly use: Use;
  /** It is a side effect of a proposed edge, so not even its own root module has tested it. */
  readonly isIncidental?: boolean;
}

/** The edges that a proposal adds within a module, or from there to a call. */
export function edgesOf({ estate, proposal }: Root): LocalEdge[] {
  return proposal.waits.flatMap(({ resource, waitsFor, added }) => {
    const block = estate.blocks.get(resource) ?? estate.blocks.get(waitsFor);
    if (!added || !block || !waitsFor.startsWith(block.module)) return [];
    const { length } = block.module;
    return {
      from: resource.slice(length),
      to: waitsFor.slice(length),
      use: { caller: estate, block },
    };
  });
}

/** An edit to a module holds for all its callers, in this root module and in others. */
export class Callers {
  private readonly uses = new Map<string, Use[]>();
  private readonly orders = new Map<Caller, Order>();

  constructor(
    callers: readonly Caller[],
    readonly realPathOf: (file: FileSyntax) => string,
  ) {
    for (const caller of callers)
      for (const block of caller.blocks.values())
        if (block.declaration) append(this.uses, this.keyOf(block), { caller, block });
  }

  of(block: Block): readonly Use[] {
    return this.uses.get(this.keyOf(block)) ?? [];
  }

  /** Equal for all uses of one declaration. */
  keyOf(block: Block): string {
    const file = block.declaration?.file;
    return `${file ? this.realPathOf(file) : ''} ${localAddressOf(block)}`;
  }

  /** Equal for all blocks of one module's source. */
  folderOf({ declaration }: Block): string {
    return declaration ? dirname(this.realPathOf(declaration.file)) : '';
  }

  idOf({ from, to, use }: LocalEdge): string {
    return `${this.keyOf(use.block)} ${from} ${to}`;
  }

  /** Whether no caller declares an address that a block names. */
  lack(block: Block, address: string): boolean {
    return this.of(block).every((use) => !use.caller.blocks.has(use.block.module + address));
  }

  /** Why some of these edges must not be written, by their `idOf`. */
  objectionsTo(wanted: readonly LocalEdge[]): Map<string, string> {
    const objections = new Map<string, string>();
    const needsTest = ({ use, isIncidental = false }: LocalEdge) =>
      isIncidental || this.of(use.block).length > 1;
    if (!wanted.some(needsTest)) return objections;

    const edges = [...new Map(wanted.map((edge) => [this.idOf(edge), edge]))];
    const object = () => {
      for (const [id, edge] of edges) {
        const objection = needsTest(edge) && !objections.has(id) && this.objectionTo(edge);
        if (objection) objections.set(id, objection);
      }
    };
    object();
    // Edges that are harmless one by one can close a cycle together.
    for (const [id, { from, to, use }] of edges)
      for (const { caller, block } of objections.has(id) ? [] : this.of(use.block))
        this.orderOf(caller).possible.add(block.module + from, block.module + to);
    if ([...this.orders.values()].some(({ possible }) => possible.cycle())) object();
    return objections;
  }

  /** What an edge would do to one of the callers, if anything. */
  objectionTo(edge: LocalEdge): string | undefined {
    for (const use of this.of(edge.use.block)) {
      const harm = this.harmAt(use, edge);
      if (!harm) continue;
      const call = callOf(use.block.module) || 'the root module';
      return `for ${call} of ${use.caller.name}, which has the same source, it would ${harm}`;
    }
    return undefined;
  }

  /** Whether any caller would come to harm by an update of the block. */
  noticeUpdateOf(block: Block): boolean {
    return this.of(block).some((use) =>
      this.orderOf(use.caller).watchers.noticesUpdate(use.block.address),
    );
  }

  /** Whether any caller has the block in a module, and not in its root. */
  haveInModule(block: Block): boolean {
    return this.of(block).some((use) => use.block.module !== '');
  }

  private harmAt({ caller, block }: Use, edge: LocalEdge): string | undefined {
    const [from, to] = [block.module + edge.from, block.module + edge.to];
    const order = this.orderOf(caller);
    // A file can be linked into several modules, and Terraform reads no `.tofu` file.
    const isWritten = edge.use.caller.blocks.has(edge.use.block.module + edge.to);
    if (isWritten && !caller.blocks.has(to)) return `name ${to}, which is not declared there.`;
    const harm = order.harmOf(from, to);
    if (harm?.kind === 'cycle') return `close a cycle: ${harm.path.join(' -> ')}.`;
    if (!isAnchor(from) && !isAnchor(to)) return harm && consequenceFor(harm, to);
    const observer = order.watchers.observerOf(block.address);
    return observer && consequenceFor(observer, isAnchor(to) ? to : from);
  }

  private orderOf(caller: Caller): Order {
    const order = this.orders.get(caller) ?? Order.ofBlocks(caller.blocks);
    this.orders.set(caller, order);
    return order;
  }
}
