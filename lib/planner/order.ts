import { groupBy, sortedBy } from '../terraform/collections';
import type { Configuration } from '../terraform/configuration';
import { DependencyGraph } from '../terraform/dependency-graph';
import { objectsIn, textOf } from '../terraform/json';
import type { Wait } from './plan';

type Request = Omit<Wait, 'added'>;

/** The order that a configuration has, and the edges that the planner adds to it. */
export class Order {
  /** The edges that the configuration is sure to have. Findings are judged on these. */
  readonly given = new DependencyGraph();
  /** Every edge that may exist once the edits are made. It never has a cycle that `given` lacks. */
  readonly possible = new DependencyGraph();
  private readonly repaired = new DependencyGraph();
  private readonly requests = new Map<string, Request>();
  private createdFirst: ReadonlySet<string> = new Set();

  static of({ blocks }: Configuration): Order {
    const order = new Order();
    const uncertain: [string, string][] = [];
    for (const { address, kind, dependencies } of blocks.values()) {
      for (const dependency of dependencies) {
        // One instance of a block may wait for another, and a provisioner may read its own resource.
        if (!blocks.has(dependency) || dependency === address) continue;
        // A module's output need not wait for its inputs, so a path through one proves nothing.
        if (kind === 'module') uncertain.push([address, dependency]);
        else order.assume(address, dependency);
      }
    }
    for (const [module, input] of sortedBy(uncertain, String)) {
      if (!order.possible.path(input, module)) order.possible.add(module, input);
    }

    const declared = [...blocks.values()].filter(({ body }) =>
      objectsIn(body.lifecycle).some((block) => textOf(block.create_before_destroy) === 'true'),
    );
    order.createdFirst = new Set(order.possible.closure(declared.map(({ address }) => address)));
    return order;
  }

  /** Records an edge that already exists. */
  assume(node: string, dependency: string): void {
    for (const graph of [this.given, this.possible, this.repaired]) graph.add(node, dependency);
  }

  /** `create_before_destroy` applies where it is set, and to all that such a resource waits for. */
  createsBeforeDestroy(node: string): boolean {
    return this.createdFirst.has(node);
  }

  /** Whether a node is sure to wait for another once the edits so far are made. */
  willWait(node: string, dependency: string): boolean {
    return this.repaired.path(node, dependency) !== undefined;
  }

  /** Asks for an edge. The caller has made sure that it closes no cycle. */
  request(request: Request): void {
    const { resource, waitsFor } = request;
    const key = `${resource} ${waitsFor}`;
    if (!this.requests.has(key)) this.requests.set(key, request);
    this.possible.add(resource, waitsFor);
    this.repaired.add(resource, waitsFor);
  }

  /** The requested edges, without those that a longer path implies. */
  waits(): Wait[] {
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
      const given = this.given.dependenciesOf(resource);
      return wanted
        .filter(({ waitsFor }) => needed.has(waitsFor))
        .map((request) => ({ ...request, added: !given.has(request.waitsFor) }));
    });
  }
}
