import { append } from '../../terraform/collections';
import type { Json } from '../../terraform/json';
import { ModuleCall, type ModuleInstance, type PlannedResource } from './modules';
import {
  childOf,
  keyOf,
  parseTraversal,
  referencesIn,
  splitResource,
  type Step,
  stringsIn,
  valueAt,
} from './traversal';

// Junctions stand for "all of these", so that n resources waiting for m others cost n + m edges.
const startOf = ({ prefix }: ModuleCall) => `start of ${prefix}`;
const endOf = ({ prefix }: ModuleCall) => `end of ${prefix}`;
const allOf = (blockAddress: string) => `all of ${blockAddress}`;
const allWithin = ({ prefix }: ModuleInstance, name: string) => `instances of ${prefix}${name}`;
const removalsOf = (blockAddress: string) => `removals of ${blockAddress}`;
const removalsBefore = (blockAddress: string) => `removals before ${blockAddress}`;

/**
 * What waits for what during an apply, by resource address or junction. As in Terraform, variables,
 * outputs and a module's `depends_on` belong to the `module` block and not to its instances.
 */
export function planGraph(
  root: ModuleCall,
  resources: readonly PlannedResource[],
): Map<string, string[]> {
  const edges = new Map<string, string[]>();
  const link = (node: string, dependencies: readonly string[]) => {
    for (const dependency of dependencies) append(edges, node, dependency);
  };
  linkModule(root, link);

  for (const { address, blockAddress, module, block, action, formerDependencies } of resources) {
    const others = formerDependencies.filter((other) => other !== blockAddress);
    if (action) link(address, [removalsBefore(blockAddress)]);
    if (action === 'delete') {
      // A removal has no configuration. It precedes every change to what it used to wait for.
      link(removalsOf(blockAddress), [address]);
      for (const other of others) link(removalsBefore(other), [address]);
      continue;
    }
    if (action) link(address, others.map(removalsOf));
    if (!module.call) continue;
    const references = [...referencesIn(block?.expressions), ...metaReferences(block)];
    link(address, [startOf(module.call), ...targets(module, references)]);
  }
  return edges;
}

function linkModule(call: ModuleCall, link: (node: string, to: readonly string[]) => void): void {
  const { prefix, parent, block } = call;
  const start = startOf(call);
  link(endOf(call), [start]);
  if (parent) {
    link(start, [startOf(parent), ...targets(parent, metaReferences(block))]);
    link(endOf(parent), [endOf(call)]);
    for (const [name] of call.declared('variables')) {
      const references = referencesIn(valueAt(block, ['expressions', name]));
      link(`${prefix}var.${name}`, [start, ...targets(parent, references)]);
    }
    for (const [name, output] of call.declared('outputs')) {
      const references = [
        ...referencesIn(childOf(output, 'expression')),
        ...metaReferences(output),
      ];
      link(`${prefix}output.${name}`, [start, ...targets(call, references)]);
      link(endOf(call), [`${prefix}output.${name}`]);
    }
  }

  for (const [name, resource] of call.resources) {
    link(endOf(call), [allOf(prefix + name)]);
    link(allOf(prefix + name), [start]);
    for (const module of call.instances) {
      const instances = [...(module.resources.get(name)?.values() ?? [])];
      // A block with no instances still passes order on.
      const members =
        instances.length > 0
          ? instances.map(({ address }) => address)
          : targets(module, [...referencesIn(resource.expressions), ...metaReferences(resource)]);
      link(allWithin(module, name), [removalsOf(prefix + name), ...members]);
      link(allOf(prefix + name), [allWithin(module, name)]);
    }
  }
  for (const child of call.children.values()) linkModule(child, link);
}

function metaReferences(block: Json | undefined): Step[][] {
  return [
    ...referencesIn(childOf(block, 'count_expression')),
    ...referencesIn(childOf(block, 'for_each_expression')),
    ...stringsIn(childOf(block, 'depends_on')).map(parseTraversal),
  ];
}

function targets(scope: ModuleCall | ModuleInstance, references: readonly Step[][]): string[] {
  const call = scope instanceof ModuleCall ? scope : scope.call;
  const candidates = scope instanceof ModuleCall ? scope.instances : [scope];
  const module = candidates.length === 1 ? candidates[0] : undefined;
  if (!call) return [];

  return references.flatMap((steps) => {
    const [root, name = '', ...after] = steps.filter((step) => typeof step === 'string');
    if (root === 'var') return [`${call.prefix}var.${name}`];
    if (root === 'module') {
      const child = call.children.get(name);
      if (!child) return [];
      return [after[0] === undefined ? endOf(child) : `${child.prefix}output.${after[0]}`];
    }
    const { name: resource, rest } = splitResource(steps);
    if (!call.resources.has(resource)) return [];
    if (!module) return [allOf(call.prefix + resource)];
    const key = typeof rest[0] === 'object' ? keyOf(rest[0]) : undefined;
    return [module.resources.get(resource)?.get(key)?.address ?? allWithin(module, resource)];
  });
}
