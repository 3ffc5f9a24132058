import { certainOrderOf, uncertainEdgesOf } from '../terraform/block-order';
import { append, groupBy, sortedBy } from '../terraform/collections';
import { DependencyGraph } from '../terraform/dependency-graph';
import type { Block, Estate } from '../terraform/estate';
import { oncePer } from '../terraform/memoized';
import type { Party } from '../analysis/party';
import type { Inventory } from '../hazards/inventory';
import type { Edge, Wait } from './edits';
import { isAnchor } from '../hazards/anchor-shapes';
import { listAddressOf } from './lists';
import { Routes } from './routes';
import { isTofuFile } from './tofu-files';
import { type Watcher, Watchers } from './watchers';

interface Request extends Omit<Wait, 'added'> {
  /** The blocks have a path between them, but it leaves out some of the instances. */
  readonly isPartial?: boolean;
}

/** Why one block cannot be made to wait for another. */
export type Harm = Watcher | { readonly kind: 'cycle'; readonly path: readonly string[] };

export interface OrderOptions {
  /** The edges that an earlier run has added. */
  readonly earlier?: readonly Wait[];
  /** @default every block that `init` does not download */
  readonly canEdit?: (block: Block) => boolean;
  /** Tells how long resources take, so that none is made to wait for a slow module. */
  readonly inventory?: Inventory;
}

/** The order that an estate has, and the edges that the repair adds to it. */
export class Order {
  private readonly repaired: DependencyGraph;
  private knownPossible?: DependencyGraph;
  private readonly requests = new Map<string, Request>();
  private knownWatchers?: Watchers;
  private readonly routes: Routes;

  static of(estate: Estate, options: OrderOptions = {}): Order {
    return Order.ofBlocks(estate.blocks, withEdges(estate, options.earlier ?? []), options);
  }

  /** Enough to test edges for harm, which needs no value and no instance. */
  static ofBlocks(
    blocks: ReadonlyMap<string, Block>,
    given = new DependencyGraph(),
    { earlier = [], ...options }: OrderOptions = {},
  ): Order {
    const written = certainOrderOf(blocks);
    const edges = earlier.map(({ resource, waitsFor }) => [resource, waitsFor] as const);
    return new Order(given, edges.length > 0 ? written.with(edges) : written, blocks, options);
  }

  static ofStacks(dependencies: ReadonlyMap<string, readonly string[]>): Order {
    const given = new DependencyGraph();
    for (const [stack, earlier] of dependencies)
      for (const other of earlier) given.add(stack, other);
    return new Order(given, given, new Map());
  }

  private constructor(
    /** Between instances: the edges that the estate is sure to have. Findings are judged on these. */
    readonly given: DependencyGraph,
    /** The same between blocks. */
    private readonly certain: DependencyGraph,
    private readonly blocks: ReadonlyMap<string, Block>,
    private readonly options: Omit<OrderOptions, 'earlier'> = {},
  ) {
    this.repaired = new DependencyGraph(certain);
    this.routes = new Routes(blocks, certain, options.inventory);
  }

  /** Between blocks: every edge that may exist once the edits are made. It gains no cycle. */
  get possible(): DependencyGraph {
    if (!this.knownPossible) {
      this.knownPossible = new DependencyGraph(this.certain);
      this.addUnlessCyclic(sortedBy(uncertainEdgesOf(this.blocks), String));
    }
    return this.knownPossible;
  }

  get watchers(): Watchers {
    return (this.knownWatchers ??= new Watchers(this.blocks, this.possible));
  }

  cycle(): string[] | undefined {
    return cycleIn(this.certain);
  }

  canEdit(address: string): boolean {
    const block = this.blocks.get(address);
    return !block || (!block.isDownloaded && (this.options.canEdit?.(block) ?? true));
  }

  /** What an edge between two blocks would break, if anything. */
  harmOf(from: string, to: string): Harm | undefined {
    const back = this.possible.path(to, from);
    return back ? { kind: 'cycle', path: [from, ...back] } : this.watchers.harmedBy(from, to);
  }

  /** The resources that would gain `create_before_destroy` from a block that has it. */
  spreadFrom(address: string): string[] {
    const gains = (other: string) =>
      this.blocks.get(other)?.kind === 'resource' &&
      !isAnchor(other) &&
      !this.watchers.isWatched(other, 'creates-first');
    return this.possible.closure([address]).filter(gains).sort();
  }

  /** The edge that makes one party wait for another with no harm, if there is one. */
  edgeFor(later: Party, earlier: Party): Edge | undefined {
    const direct = { resource: later.block, waitsFor: earlier.block };
    const candidates = later.home === earlier.home ? [direct] : this.routes.between(later, earlier);
    const harmless = candidates.filter(
      ({ resource, waitsFor }) => this.canEdit(resource) && !this.harmOf(resource, waitsFor),
    );
    return harmless.find((edge) => this.requests.has(keyOf(edge))) ?? harmless[0];
  }

  /** The same where it takes a new variable in the module of `later`. */
  edgeThroughVariable(later: Party, earlier: Party): Edge | undefined {
    const edge = this.routes.throughVariable(later, earlier);
    return edge && this.canEdit(edge.resource) && !this.harmOf(edge.resource, edge.waitsFor)
      ? edge
      : undefined;
  }

  /** What makes a wait for the whole module around `earlier` too costly, if anything. */
  slowBystander(later: Party, earlier: Party): string | undefined {
    return this.routes.slowBystander(later, earlier);
  }

  /** The address of a new local that lists these blocks, for many blocks of native syntax to wait for. */
  listFor(waiter: string, listed: readonly string[]): string | undefined {
    const { module = '', declaration } = this.blocks.get(waiter) ?? {};
    const address = listAddressOf(module, listed);
    const isLocal = listed.every(
      (each) => this.blocks.get(each)?.module === module && !this.isTofuOnly(each),
    );
    return isLocal && declaration?.file.language === 'hcl' && !this.blocks.has(address)
      ? address
      : undefined;
  }

  /** What a block's `depends_on` names that is not declared, such as a resource that was deleted. */
  undeclaredIn(address: string): string[] {
    return this.blocks.get(address)?.dependsOn.filter((other) => !this.blocks.has(other)) ?? [];
  }

  /** Only OpenTofu reads a `.tofu` file. */
  isTofuOnly(address: string): boolean {
    const file = this.blocks.get(address)?.declaration?.file;
    return file !== undefined && isTofuFile(file);
  }

  /** Whether the estate has a path between two blocks, if only for some of their instances. */
  hasPath(block: string, dependency: string): boolean {
    return this.certain.path(block, dependency) !== undefined;
  }

  /** Whether a block is sure to wait for another once the edits so far are made. */
  willWait(block: string, dependency: string): boolean {
    return this.repaired.path(block, dependency) !== undefined;
  }

  /** The most of these blocks that can start together once the edits so far are made. */
  crowdAmong(blocks: readonly string[]): string[] {
    return this.repaired.waves(blocks).reduce((a, b) => (b.length > a.length ? b : a), []);
  }

  /** Asks for an edge. The caller has made sure that it does no harm. */
  request(request: Request): void {
    const { resource, waitsFor } = request;
    const key = keyOf(request);
    if (!this.requests.has(key) || request.isPartial) this.requests.set(key, request);
    this.possible.add(resource, waitsFor);
    this.repaired.add(resource, waitsFor);
  }

  /** Keeps the way open for edges that a later run needs. */
  reserve(waits: readonly Edge[]): void {
    this.addUnlessCyclic(waits.map(({ resource, waitsFor }) => [resource, waitsFor]));
  }

  /** The requested edges, without those that a longer path implies. */
  waits(): Wait[] {
    if (this.requests.size === 0) return [];
    const graph = this.repaired;
    const rank = new Map(graph.closure().map((node, index) => [node, index]));
    const rankOf = (node: string) => rank.get(node) ?? 0;
    const requests = sortedBy(this.requests, ([key]) => key).map(([, request]) => request);

    return [...groupBy(requests, ({ resource }) => resource)].flatMap(([resource, wanted]) => {
      const targets = wanted.map(({ waitsFor }) => waitsFor);
      // Nothing that comes before the earliest target can lead to one.
      const earliest = targets.reduce((least, node) => Math.min(least, rankOf(node)), Infinity);
      const direct = graph.dependenciesOf(resource);
      const needed = graph.unreached(direct, targets, (node) => rankOf(node) > earliest);
      const present = new Set(this.certain.dependenciesOf(resource));
      return wanted.flatMap(({ isPartial = false, ...wait }) =>
        isPartial || needed.has(wait.waitsFor)
          ? [{ ...wait, added: isPartial || !present.has(wait.waitsFor) }]
          : [],
      );
    });
  }

  private addUnlessCyclic(edges: readonly (readonly [string, string])[]): void {
    // One search for a cycle is far cheaper than one for each edge, and there seldom is any.
    const isSafe =
      edges.length === 0 || !this.possible.with(edges).cycle(edges.map(([from]) => from));
    for (const [from, to] of edges)
      if (isSafe || !this.possible.path(to, from)) this.possible.add(from, to);
  }
}

/** A root module is reviewed several times over, and seldom with other edges. */
const cycleIn = oncePer((graph: DependencyGraph) => graph.cycle());

const keyOf = ({ resource, waitsFor }: Edge) => `${resource} ${waitsFor}`;

/** An edge on a block holds for each of its instances. */
function withEdges(estate: Estate, waits: readonly Wait[]): DependencyGraph {
  if (waits.length === 0) return estate.order;
  const nodes = new Map<string, string[]>();
  const types = new Set(waits.flatMap(({ resource }) => estate.blocks.get(resource)?.type ?? []));
  for (const type of types)
    for (const { block, node } of estate.instances(type)) append(nodes, block.address, node);
  return estate.order.with(
    waits.flatMap(({ resource, waitsFor }) =>
      [resource, ...(nodes.get(resource) ?? [])].map((node) => [node, waitsFor] as const),
    ),
  );
}
