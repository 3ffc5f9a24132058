import { append } from '../../terraform/collections';
import { oncePer } from '../../terraform/memoized';
import type { Inventory } from '../../hazards/inventory';
import type { Resource } from '../../hazards/resource';
import type { ParentSource, Selector, ParentSources } from '../../hazards/rule';
import { leadingSymbol } from '../../terraform/symbols';
import { selected, waitsFor } from './selectors';

/** Finds the resources under a key, in the stack of `from` and in the one that computes the key. */
export type Lookup = (from: Resource, key: string | undefined) => readonly Resource[];

/**
 * For selectors that must look beyond their own resource, such as from a subnet to its route table.
 * The index is built on first use, so that a search per resource stays linear.
 */
export function lookup(selectors: ParentSources): Lookup {
  const indexIn = oncePer((stack: Inventory) => indexOf(stack, selectors));
  return (from, key) => {
    if (key === undefined) return [];
    const comparable = from.inventory.keyOf(key, from);
    return stacksThatKnow(key, from.inventory).flatMap(
      (stack) => indexIn(stack).get(comparable) ?? [],
    );
  };
}

/** One selector for the resources and the data sources of these types. */
export function withDataSources(types: readonly string[], selector: ParentSource): ParentSources {
  return Object.fromEntries(
    types.flatMap((type) => [type, `data.${type}`]).map((type) => [type, selector]),
  );
}

/** A symbol begins with the name of the stack that computes it. */
function stacksThatKnow(key: string, own: Inventory): Inventory[] {
  const first = leadingSymbol(key);
  const name = first?.isDoubtful === false ? first.stack : undefined;
  const origin = !name || name === own.name ? undefined : own.stackNamed(name);
  return origin ? [own, origin] : [own];
}

function indexOf(stack: Inventory, selectors: ParentSources): Map<string, Resource[]> {
  const index = new Map<string, Resource[]>();
  for (const [type, selector] of Object.entries(selectors)) {
    for (const resource of stack.resources(type)) {
      const keys = new Set(selected(selector, resource).map((key) => stack.keyOf(key, resource)));
      for (const key of keys) append(index, key, resource);
    }
  }
  return index;
}

/** Where any one prerequisite is enough: selects the parents on which the resource waits for none. */
export function unlessAfterAny(prerequisites: ParentSources, selector: ParentSource): Selector {
  const prerequisitesOf = lookup(prerequisites);
  return (resource) =>
    selected(selector, resource).filter(
      (parent) => !prerequisitesOf(resource, parent).some((other) => waitsFor(resource, other)),
    );
}
