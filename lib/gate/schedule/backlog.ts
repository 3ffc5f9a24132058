// How much of a plan is held up by each change, so that the scheduler can start the longest chain first.
import type { DependencyGraph } from '../../terraform/dependency-graph';
import type { Instance } from '../../terraform/estate';
import type { Prerequisites, Step } from './prerequisites';

export interface BacklogProps {
  /** The user's order. */
  readonly order: DependencyGraph;
  readonly pending: ReadonlyMap<Step, { readonly instance: Instance }>;
  readonly waits: ReadonlyMap<Step, readonly Prerequisites[]>;
  /** By address: how many rounds its longest queue takes. */
  readonly queueLengths: ReadonlyMap<string, number>;
}

/** By node: how many changes must run one after another once it has ended. No plan tells their times. */
export function backlogsIn(props: BacklogProps): Map<string, number> {
  const { pending, queueLengths } = props;
  const lengths = new Map(
    Array.from(pending.values(), ({ instance }) => [
      instance.node,
      queueLengths.get(instance.address) ?? 1,
    ]),
  );
  const graph = withHolds(props);
  const backlogs = new Map<string, number>();
  for (const node of graph.closure().reverse()) {
    const length = (backlogs.get(node) ?? 0) + (lengths.get(node) ?? 0);
    for (const earlier of graph.dependenciesOf(node))
      backlogs.set(earlier, Math.max(backlogs.get(earlier) ?? 0, length));
  }
  return backlogs;
}

function withHolds({ order, pending, waits }: BacklogProps): DependencyGraph {
  const graph = order.with([]);
  const nodeOf = (step: Step) => pending.get(step)?.instance.node ?? step;
  const lists = [...new Set([...waits.values()].flat())];
  const junctions = new Map(lists.map((list, at) => [list, `prerequisites ${at}`]));
  for (const [{ steps }, junction] of junctions)
    for (const step of steps) graph.add(junction, nodeOf(step));
  for (const [step, own] of waits)
    for (const list of own) graph.add(nodeOf(step), junctions.get(list) ?? '');
  return graph;
}
