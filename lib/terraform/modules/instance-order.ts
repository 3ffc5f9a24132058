import { instanceSuffix } from '../addresses';
import { certainOrderOf } from '../block-order';
import { DependencyGraph } from '../dependency-graph';
import type { Block } from '../estate';
import type { Key } from '../values';
import type { ModuleCall } from './calls';
import { addressOf, isRepeated, targetsOf } from './dependencies';
import type { Declared } from './module';

/**
 * The order between instances. It is that of their blocks, with two exceptions: a reference from one
 * resource to another stays within one instance of their module, and one with a literal key waits for
 * that instance alone. Locals, variables and outputs belong to the `module` block and not to its instances.
 */
export class InstanceOrder {
  readonly graph: DependencyGraph;
  /** By block address, the keys that some reference singles out. */
  private readonly singledOut = new Map<string, Set<string>>();
  private readonly betweenBlocks: DependencyGraph;
  private knownEdges?: DependencyGraph;

  /** @param prefixesOf gives the instances of a module, such as `module.a["x"].` */
  constructor(
    private readonly calls: readonly ModuleCall[],
    blocks: ReadonlyMap<string, Block>,
    private readonly prefixesOf: (call: ModuleCall) => readonly string[],
  ) {
    this.betweenBlocks = certainOrderOf(blocks);
    this.graph = new DependencyGraph({
      nodes: () => [...blocks.keys(), ...this.resourceEdges.nodes()],
      dependenciesOf: (node) =>
        (blocks.get(node)?.type === '' ? this.betweenBlocks : this.resourceEdges).dependenciesOf(
          node,
        ),
    });
    for (const call of calls)
      for (const resource of call.located.module.resources) this.noteKeys(resource, call);
  }

  nodeOf(call: ModuleCall, prefix: string, address: string, key: Key | undefined): string {
    const block = call.qualified(address);
    const keys = this.singledOut.get(block);
    if (!keys) return prefix === call.prefix ? block : prefix + address;
    // One that stands for any number of instances is, among others, the one that is referred to.
    const suffix = key === undefined ? ([...keys][0] ?? '') : instanceSuffix(key);
    return keys.has(suffix) ? prefix + address + suffix : `others of ${prefix}${address}`;
  }

  /** No rule asks for the order of most root modules, so this waits until one does. */
  private get resourceEdges(): DependencyGraph {
    if (this.knownEdges) return this.knownEdges;
    const edges = new DependencyGraph();
    for (const call of this.calls) {
      const prefixes = this.prefixesOf(call);
      // A module with no instance still passes order on.
      for (const prefix of prefixes.length > 0 ? prefixes : [call.prefix])
        for (const resource of call.located.module.resources)
          this.link(edges, resource, call, prefix);
    }
    return (this.knownEdges = edges);
  }

  private noteKeys(resource: Declared, call: ModuleCall): void {
    for (const { address, key } of targetsOf(resource)) {
      const target = call.declarations.get(address);
      if (key === undefined || !target?.type || !isRepeated(target)) continue;
      const keys = this.singledOut.get(call.prefix + address) ?? new Set();
      this.singledOut.set(call.prefix + address, keys.add(instanceSuffix(key)));
    }
  }

  private link(edges: DependencyGraph, resource: Declared, call: ModuleCall, prefix: string): void {
    const block = call.qualified(resource.address);
    const group = prefix + resource.address;
    const direct = targetsOf(resource).filter(
      ({ address }) => call.declarations.get(address)?.type,
    );
    const narrowed = new Set(direct.map((target) => addressOf(target, call)));
    const wider = [...this.betweenBlocks.dependenciesOf(block)].filter(
      (other) => !narrowed.has(other),
    );
    const keys = this.singledOut.get(block);

    for (const node of keys
      ? [`others of ${group}`, ...Array.from(keys, (key) => group + key)]
      : [group]) {
      if (node !== group) edges.add(group, node);
      for (const other of wider) edges.add(node, other);
      for (const { address, key } of direct) {
        const isOne = key !== undefined && this.singledOut.has(call.prefix + address);
        const target = prefix + address + (isOne ? instanceSuffix(key) : '');
        if (target !== node && target !== group) edges.add(node, target);
      }
    }
    if (group !== block) edges.add(block, group);
  }
}
