import type { DependencyGraph } from '../../terraform/dependency-graph';
import type { Block } from '../../terraform/estate';
import type { Calls } from '../../terraform/modules/estate-builder';
import { InstanceOrder } from '../../terraform/modules/instance-order';
import { groupBy } from '../../terraform/collections';
import type { PlannedResource } from './modules';

// Junctions stand for "all of these", so that n resources waiting for m others cost n + m edges.
const inputsOf = (node: string) => `inputs of ${node}`;
const removalsOf = (block: string) => `removals of ${block}`;
const removalsBefore = (block: string) => `removals before ${block}`;

export const nodeOf = ({ address }: PlannedResource) => `change to ${address}`;

/** The order of the configuration, and that which the state gives to removals. */
export function applyOrder(
  calls: Calls,
  blocks: ReadonlyMap<string, Block>,
  resources: readonly PlannedResource[],
): DependencyGraph {
  const callsByPrefix = new Map(calls.map((call) => [call.prefix, call]));
  const staying = resources.filter(
    ({ action, blockAddress }) => action !== 'delete' && blocks.has(blockAddress),
  );
  const callOf = ({ module }: PlannedResource) =>
    callsByPrefix.get(module.call?.prefix ?? '') ?? calls[0];
  const byCall = groupBy(staying, callOf);
  const order = new InstanceOrder(calls, blocks, (call) => [
    ...new Set(byCall.get(call)?.map(({ module }) => module.prefix)),
  ]);
  const { graph } = order;

  const byNode = groupBy(staying, (resource) =>
    order.nodeOf(callOf(resource), resource.module.prefix, resource.name, resource.key),
  );
  for (const [node, instances] of byNode) {
    for (const input of graph.dependenciesOf(node)) graph.add(inputsOf(node), input);
    for (const instance of instances) {
      graph.add(nodeOf(instance), inputsOf(node));
      graph.add(node, nodeOf(instance));
      graph.add(node, removalsOf(instance.blockAddress));
    }
  }

  for (const resource of resources) {
    const { action, blockAddress, formerDependencies } = resource;
    if (!action) continue;
    const node = nodeOf(resource);
    graph.add(node, removalsBefore(blockAddress));
    if (action === 'delete') graph.add(removalsOf(blockAddress), node);
    for (const other of formerDependencies.filter((former) => former !== blockAddress)) {
      // A removal has no configuration. It precedes every change to what it used to wait for.
      if (action === 'delete') graph.add(removalsBefore(other), node);
      else graph.add(node, removalsOf(other));
    }
  }
  return graph;
}
