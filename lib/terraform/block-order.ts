// The order between blocks, whatever their instances.
import { DependencyGraph } from './dependency-graph';
import type { Block } from './estate';
import { memoized, oncePer } from './memoized';

type Blocks = ReadonlyMap<string, Block>;

/** What is sure to wait for what. All who ask share one graph, so none may add to it. */
export const certainOrderOf = oncePer(
  (blocks: Blocks) =>
    new DependencyGraph({
      nodes: () => blocks.keys(),
      dependenciesOf: memoized((address) => {
        const block = blocks.get(address);
        if (!block) return [];
        const { dependencies } = block;
        const isSure = (other: string) => isCertain(block, other, blocks);
        return dependencies.every(isSure) ? dependencies : dependencies.filter(isSure);
      }),
    }),
);

/** The further edges that may exist. */
export function uncertainEdgesOf(blocks: Blocks): [string, string][] {
  const edges: [string, string][] = [];
  for (const block of blocks.values()) {
    const { address, dependencies, isUnread, plannedAfter } = block;
    if (!isUnread && !plannedAfter) continue;
    const doubted = dependencies.filter(
      (other) => other !== address && !isCertain(block, other, blocks),
    );
    for (const other of [...(plannedAfter ?? []), ...doubted])
      if (blocks.has(other)) edges.push([address, other]);
  }
  return edges;
}

function isCertain({ address, isUnread }: Block, dependency: string, blocks: Blocks): boolean {
  const kind = blocks.get(dependency)?.kind;
  // One instance of a block may wait for another, and a provisioner may read its own resource.
  if (!kind || dependency === address) return false;
  // The outputs of a module that was not read need not wait for its inputs.
  return !isUnread || kind === 'module-start';
}
