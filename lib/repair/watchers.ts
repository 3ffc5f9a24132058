import { callAddressOf, callsLeadingTo } from '../terraform/addresses';
import type { DependencyGraph } from '../terraform/dependency-graph';
import type { Block } from '../terraform/estate';
import { isAnchor } from '../hazards/anchor-shapes';

/**
 * Something that is affected by all that it waits for, however indirectly. An edge from within that
 * set to anything outside it changes what Terraform does to the user's resources.
 *
 * - `observer`: a data source that is read late if any of the set has a pending change. Its values
 *   are then unknown, and whatever they force is replaced.
 * - `creates-first`: `create_before_destroy`, which spreads to the whole set.
 * - `unread`: a module that could hold the latter. It is a reason to warn, not to leave an edge out.
 */
export interface Watcher {
  readonly kind: 'observer' | 'creates-first' | 'unread';
  readonly address: string;
}

interface Watch extends Watcher {
  readonly roots: readonly string[];
}

/** Who watches each block. The sets are bit masks, since a large estate has thousands of watchers. */
export class Watchers {
  private readonly watches: Watch[];
  private noticed?: ReadonlySet<string>;
  private readonly masks = new Map<string, bigint>();
  private readonly kinds = { observer: 0n, 'creates-first': 0n, unread: 0n };

  constructor(
    private readonly blocks: ReadonlyMap<string, Block>,
    graph: DependencyGraph,
  ) {
    this.watches = watchesIn(blocks);
    for (const [index, { kind, roots }] of this.watches.entries()) {
      const bit = 1n << BigInt(index);
      this.kinds[kind] |= bit;
      for (const root of roots) this.mark(root, bit);
    }
    for (const node of graph.closure([...this.masks.keys()]).reverse()) {
      const mask = this.maskOf(node);
      for (const dependency of graph.dependenciesOf(node)) this.mark(dependency, mask);
    }
  }

  isWatched(block: string, kind: Watcher['kind']): boolean {
    return (this.maskOf(block) & this.kinds[kind]) !== 0n;
  }

  /** Whether an update in place would have a data source read late, or another resource replaced. */
  noticesUpdate(block: string): boolean {
    this.noticed ??= noticedAmong(this.blocks);
    return this.noticed.has(block) || this.isWatched(block, 'observer');
  }

  /** Equal for blocks between which an edge is harmless in both directions. */
  classOf(block: string): bigint {
    return this.maskOf(block) & ~this.kinds.unread;
  }

  /** A block that has all the watchers of another, and more, has the greater weight. */
  weightOf(block: string): number {
    return this.classOf(block).toString(2).replaceAll('0', '').length;
  }

  /** The watcher that an edge would do harm to. */
  harmedBy(from: string, to: string): Watcher | undefined {
    return this.firstOf(this.classOf(from) & ~this.maskOf(to));
  }

  /** The unread module that an edge would make wait for more. */
  riskedBy(from: string, to: string): Watcher | undefined {
    if (this.isWatched(to, 'creates-first')) return undefined;
    return this.firstOf(this.maskOf(from) & ~this.maskOf(to) & this.kinds.unread);
  }

  observerOf(block: string): Watcher | undefined {
    return this.firstOf(this.maskOf(block) & this.kinds.observer);
  }

  private firstOf(mask: bigint): Watcher | undefined {
    return mask === 0n ? undefined : this.watches[(mask & -mask).toString(2).length - 1];
  }

  private maskOf(block: string): bigint {
    return this.masks.get(block) ?? 0n;
  }

  private mark(block: string, mask: bigint): void {
    this.masks.set(block, this.maskOf(block) | mask);
  }
}

function watchesIn(blocks: ReadonlyMap<string, Block>): Watch[] {
  const all = [...blocks.values()];
  const readers = modulesThatRead(all);
  const observers = all
    .filter(({ kind, isUnread }) => kind === 'data' || kind === 'module-start' || isUnread)
    .map((block): Watch => ({
      kind: 'observer',
      address: callAddressOf(block.address),
      roots: observedBy(block, blocks, readers),
    }))
    .filter(({ roots }) => roots.length > 0);
  const createdFirst = all
    .filter((block) => block.createsBeforeDestroy && !isAnchor(block.address))
    .map(addressOf);
  return [
    ...observers,
    { kind: 'creates-first', address: '', roots: createdFirst },
    ...all
      .filter(({ isUnread }) => isUnread)
      .map(({ address }): Watch => ({ kind: 'unread', address, roots: [address] })),
  ];
}

/**
 * Where a data source's watch starts. One that only names resources watches nothing further: both
 * engines then look at those resources alone, and not at what they wait for.
 */
function observedBy(
  { kind, address, hasConditions, dependencies, dependsOn }: Block,
  blocks: ReadonlyMap<string, Block>,
  readers: ReadonlySet<string>,
): readonly string[] {
  if (kind === 'module-start') return readers.has(callAddressOf(address)) ? dependsOn : [];
  if (kind !== 'data') return dependsOn;
  if (hasConditions) return dependencies;
  return dependsOn.filter((other) => !blocks.get(other)?.type);
}

/** The blocks whose update is noticed: by a data source that reads them, or by `replace_triggered_by`. */
function noticedAmong(blocks: ReadonlyMap<string, Block>): Set<string> {
  const all = [...blocks.values()];
  const read = new Set(
    all.flatMap(({ kind, dependencies }) => (kind === 'data' ? dependencies : [])),
  );
  for (const address of read) {
    const block = blocks.get(address);
    if (block && block.kind !== 'resource') for (const next of block.dependencies) read.add(next);
  }
  return new Set([...read, ...all.flatMap(({ replacedWith = [] }) => replacedWith)]);
}

/** The modules that hold a data source at any depth, or may. */
function modulesThatRead(blocks: readonly Block[]): Set<string> {
  const readers = blocks.filter(({ kind, isUnread }) => kind === 'data' || isUnread);
  const oneOfEachModule = new Map(readers.map(({ module, address }) => [module, address]));
  return new Set([
    ...[...oneOfEachModule.values()].flatMap(callsLeadingTo),
    ...readers.filter(({ isUnread }) => isUnread).map(addressOf),
  ]);
}

const addressOf = ({ address }: Block) => address;
