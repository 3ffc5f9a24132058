import { comparableId } from '../providers/azure/ids';
import { groupBy } from '../terraform/collections';
import type { Block, Configuration } from '../terraform/configuration';
import { Evaluator } from '../terraform/evaluator';
import { isList, isObject, type Json } from '../terraform/json';
import { Resource } from './resource';
import { INSTANCE_KEY, isSymbolic } from '../terraform/symbols';

const AT_MOST_ONE = /\?\s*[01]\s*:\s*[01]\s*\)?\s*\}$/;
const MAX_INSTANCES = 10_000;

/** How the data source through which one stack reads another spells that stack's path. */
export function remoteStateName(stackPath: string): string {
  return stackPath.replaceAll('/', '--').replace(/[^\w-]/g, '');
}

/** The resources of one stack, for rules that must look beyond one resource. */
export class Inventory {
  private readonly evaluator: Evaluator;
  private readonly blocksByType: Map<string, Block[]>;
  private readonly resourcesByType = new Map<string, Resource[]>();
  private readonly resourcesById = new Map<string, Map<string, Resource[]>>();

  /** @internal Reads stacks together, so that references between them can be followed. */
  static ofStacks(configurations: readonly Configuration[]): Inventory[] {
    const stacks = new Map<string, Inventory>();
    return configurations.map((configuration) => {
      const inventory = new Inventory(configuration, (name) => stacks.get(name));
      stacks.set(remoteStateName(configuration.name), inventory);
      return inventory;
    });
  }

  /** @internal */
  constructor(
    /** @internal */
    readonly configuration: Configuration,
    /** @internal */
    readonly stackNamed: (name: string) => Inventory | undefined = () => undefined,
  ) {
    this.evaluator = new Evaluator(configuration, (name) => stackNamed(name)?.evaluator);
    this.blocksByType = groupBy(configuration.blocks.values(), (block) =>
      block.kind === 'data' ? `data.${block.type}` : block.type,
    );
  }

  /** The stack's name. */
  get name(): string {
    return this.configuration.name;
  }

  /**
   * The managed resources of a type, or of every type for `*`; data sources for `data.TYPE`.
   * A block with a literal `count` or `for_each` appears once for each instance.
   */
  resources(type: string): readonly Resource[] {
    let resources = this.resourcesByType.get(type);
    if (!resources) {
      const blocks =
        type === '*'
          ? [...this.configuration.blocks.values()].filter(({ kind }) => kind === 'resource')
          : (this.blocksByType.get(type) ?? []);
      resources = blocks.flatMap((block) => this.instancesOf(block));
      this.resourcesByType.set(type, resources);
    }
    return resources;
  }

  /** The resource, or else the data source, of a type that has this ID. */
  find(type: string, id: string | undefined): Resource | undefined {
    let index = this.resourcesById.get(type);
    if (!index) {
      const candidates = [...this.resources(type), ...this.resources(`data.${type}`)];
      index = groupBy(candidates, (resource) => comparableId(resource.id));
      this.resourcesById.set(type, index);
    }
    return id === undefined ? undefined : index.get(comparableId(id))?.[0];
  }

  /** @internal Evaluates an expression that belongs to no resource. */
  text(value: Json | undefined): string | undefined {
    return this.evaluator.text(value);
  }

  private instancesOf(block: Block): Resource[] {
    const keys = this.instanceKeys(block);
    if (!keys) return [new Resource(this, block, this.evaluator)];
    return keys.map(
      (key) => new Resource(this, block, this.evaluator, this.evaluator.instanceOf(block, key)),
    );
  }

  private instanceKeys({ body }: Block): (string | number)[] | undefined {
    if (body.count !== undefined) {
      if (typeof body.count === 'string' && AT_MOST_ONE.test(body.count)) return [0];
      const count = Number(this.evaluator.text(body.count));
      const isLiteral = count <= MAX_INSTANCES && !JSON.stringify(body.count).includes('var.');
      return isLiteral ? Array.from({ length: count }, (_, index) => index) : [INSTANCE_KEY];
    }
    if (body.for_each === undefined) return undefined;
    const collection = this.evaluator.evaluate(body.for_each);
    if (isObject(collection)) return Object.keys(collection);
    if (!isList(collection)) return [INSTANCE_KEY];
    const keys = collection.map((item) => this.evaluator.text(item) ?? INSTANCE_KEY);
    return keys.some(isSymbolic) ? [INSTANCE_KEY] : [...new Set(keys)];
  }
}
