import { instanceSuffix } from '../addresses';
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
  readonly graph = new DependencyGraph();
  /** By block address, the keys that some reference singles out. */
  private readonly singledOut = new Map<string, Set<string>>();

  /** @param prefixesOf gives the instances of a module, such as `module.a["x"].` */
  constructor(
    calls: readonly ModuleCall[],
    private readonly blocks: ReadonlyMap<string, Block>,
    prefixesOf: (call: ModuleCall) => readonly string[],
  ) {
    for (const block of blocks.values())
      if (!block.type) this.link(block.address, block.dependencies);
    for (const call of calls) {
      const resources = [...call.declarations.values()].filter(({ type }) => type);
      for (const resource of resources) this.noteKeys(resource, call);
      const prefixes = prefixesOf(call);
      // A module with no instance still passes order on.
      for (const prefix of prefixes.length > 0 ? prefixes : [call.prefix])
        for (const resource of resources) this.linkResource(resource, call, prefix);
    }
  }

  nodeOf(call: ModuleCall, prefix: string, address: string, key: Key | undefined): string {
    const keys = this.singledOut.get(call.prefix + address);
    if (!keys) return prefix + address;
    // One that stands for any number of instances is, among others, the one that is referred to.
    const suffix = key === undefined ? ([...keys][0] ?? '') : instanceSuffix(key);
    return keys.has(suffix) ? prefix + address + suffix : `others of ${prefix}${address}`;
  }

  private noteKeys(resource: Declared, call: ModuleCall): void {
    for (const { address, key } of targetsOf(resource)) {
      const target = call.declarations.get(address);
      if (key === undefined || !target?.type || !isRepeated(target)) continue;
      const keys = this.singledOut.get(call.prefix + address) ?? new Set();
      this.singledOut.set(call.prefix + address, keys.add(instanceSuffix(key)));
    }
  }

  private linkResource(resource: Declared, call: ModuleCall, prefix: string): void {
    const block = call.prefix + resource.address;
    const group = prefix + resource.address;
    const direct = targetsOf(resource).filter(
      ({ address }) => call.declarations.get(address)?.type,
    );
    const narrowed = new Set(direct.map((target) => addressOf(target, call)));
    const wider =
      this.blocks.get(block)?.dependencies.filter((other) => !narrowed.has(other)) ?? [];
    const keys = this.singledOut.get(block);

    for (const node of keys
      ? [`others of ${group}`, ...Array.from(keys, (key) => group + key)]
      : [group]) {
      if (node !== group) this.graph.add(group, node);
      this.link(node, wider);
      for (const { address, key } of direct) {
        const isOne = key !== undefined && this.singledOut.has(call.prefix + address);
        const target = prefix + address + (isOne ? instanceSuffix(key) : '');
        if (target !== node && target !== group) this.graph.add(node, target);
      }
    }
    if (group !== block) this.graph.add(block, group);
  }

  private link(node: string, dependencies: readonly string[]): void {
    const { isUnread } = this.blocks.get(node) ?? {};
    for (const dependency of dependencies) {
      const kind = this.blocks.get(dependency)?.kind;
      // The outputs of a module that was not read need not wait for its inputs.
      if (kind && dependency !== node && (!isUnread || kind === 'module-start'))
        this.graph.add(node, dependency);
    }
  }
}
