import { nameOf, typeOf } from './ids';

export interface Resource {
  id: string;
  name: string;
  type: string;
  properties: Record<string, unknown>;
  [field: string]: unknown;
}

export type ResourceBody = Partial<Resource>;

export function toResource(id: string, body: ResourceBody): Resource {
  return { properties: {}, ...structuredClone(body), id, name: nameOf(id), type: typeOf(id) };
}

/** Resources by ID. Like Azure, it ignores letter case. */
export class Store {
  private readonly resources = new Map<string, Resource>();

  get(id: string): Resource | undefined {
    return this.resources.get(id.toLowerCase());
  }

  set(resource: Resource): void {
    this.resources.set(resource.id.toLowerCase(), resource);
  }

  /** Removes the resource and everything under it. */
  delete(id: string): void {
    for (const key of [...this.keysUnder(id), id.toLowerCase()]) this.resources.delete(key);
  }

  /** The direct members of a collection, such as `${clusterId}/agentPools`. */
  list(collection: string): Resource[] {
    return this.keysUnder(collection)
      .filter((key) => !key.includes('/', collection.length + 1))
      .flatMap((key) => this.resources.get(key) ?? []);
  }

  all(): Resource[] {
    return [...this.resources.values()];
  }

  private keysUnder(path: string): string[] {
    const prefix = `${path.toLowerCase()}/`;
    return [...this.resources.keys()].filter((key) => key.startsWith(prefix));
  }
}
