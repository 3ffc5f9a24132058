import { groupBy } from '../terraform/collections';
import { type Estate, listedType } from '../terraform/estate';
import { oncePer } from '../terraform/memoized';
import { withoutDoubt } from '../terraform/symbols';
import type { Providers } from './provider';
import { Resource } from './resource';

/** How the data source through which one stack reads another spells that stack's path. */
export function remoteStateName(stackPath: string): string {
  return stackPath.replaceAll('/', '--').replace(/[^\w-]/g, '');
}

const typesIn = oncePer((blocks: Estate['blocks']) => {
  const types = new Set<string>();
  for (const block of blocks.values()) if (block.type !== '') types.add(listedType(block));
  return types;
});

/** The resources of one stack, for rules that must look beyond one resource. */
export class Inventory {
  private readonly resourcesByType = new Map<string, readonly Resource[]>();
  private readonly resourcesById = new Map<string, Map<string, Resource[]>>();
  private knownTypes?: ReadonlySet<string>;
  private presented?: Map<string, Resource[]>;

  /** @internal Reads stacks together, so that a rule can look from one into another. */
  static ofStacks(estates: readonly Estate[], providers: Providers): Inventory[] {
    const stacks = new Map<string, Inventory>();
    return estates.map((estate) => {
      const inventory = new Inventory(estate, providers, (name) => stacks.get(name));
      stacks.set(remoteStateName(estate.name), inventory);
      return inventory;
    });
  }

  /** @internal */
  constructor(
    /** @internal */
    readonly estate: Estate,
    /** @internal */
    readonly providers: Providers,
    /** @internal */
    readonly stackNamed: (name: string) => Inventory | undefined = () => undefined,
  ) {}

  /** The stack's name. */
  get name(): string {
    return this.estate.name;
  }

  /**
   * The managed resources of a type, or of every type for `*`; data sources for `data.TYPE`.
   * A block with a known `count` or `for_each` appears once for each instance.
   */
  resources(type: string): readonly Resource[] {
    let resources = this.resourcesByType.get(type);
    if (!resources) {
      const declared = this.estate.instances(type).map((instance) => new Resource(this, instance));
      resources = [...declared, ...(this.equivalents().get(type) ?? [])];
      this.resourcesByType.set(type, resources);
    }
    return resources;
  }

  /** @internal Every type for which `resources` can return something. It takes no evaluation to tell. */
  get types(): ReadonlySet<string> {
    return (this.knownTypes ??= new Set([
      ...typesIn(this.estate.blocks),
      ...this.equivalents().keys(),
    ]));
  }

  /** @internal Whether a generic resource stands for one of this type. */
  hasGeneric(type: string): boolean {
    return this.equivalents().has(type);
  }

  /** The resource, or else the data source, of a type that has this ID. */
  find(type: string, id: string | undefined): Resource | undefined {
    const candidates = [this.resources(type), this.resources(`data.${type}`)];
    const sample = candidates[0]?.[0] ?? candidates[1]?.[0];
    if (!sample || id === undefined) return undefined;
    let index = this.resourcesById.get(type);
    if (!index) {
      index = groupBy(candidates.flat(), (resource) => this.keyOf(resource.id, resource));
      this.resourcesById.set(type, index);
    }
    return index.get(this.keyOf(id, sample))?.[0];
  }

  /** @internal The form in which IDs are compared. */
  keyOf(id: string, resource: Resource): string {
    return this.providers.parentOf(withoutDoubt(id), resource).key;
  }

  /** Generic resources, by the particular type that each stands for. */
  private equivalents(): Map<string, Resource[]> {
    return (this.presented ??= groupBy(
      Object.entries(this.providers.equivalents ?? {})
        .flatMap(([type, present]) => this.estate.instances(type).flatMap((i) => present(i) ?? []))
        .map((instance) => new Resource(this, instance)),
      ({ block: { kind }, type }) => listedType({ kind, type }),
    ));
  }
}
