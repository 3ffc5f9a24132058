import { comparableId } from '../../graph/azure-ids';
import { append } from '../../graph/collections';
import type { Inventory } from '../../graph/inventory';
import type { Resource } from '../../graph/resource';
import type { Selector, Selectors } from '../../graph/rule';
import { withoutDoubt } from '../../graph/symbols';
import { selected } from './selectors';

/** Finds the resources under a key, in all the stacks that were read together with `from`. */
export type Lookup = (from: Resource, key: string | undefined) => readonly Resource[];

const comparable = (key: string) => comparableId(withoutDoubt(key));

/**
 * For selectors that must look beyond their own resource, such as from a subnet to its route table.
 * The index is built on first use, so that a search per resource stays linear.
 */
export function lookup(selectors: Selectors): Lookup {
  const indexes = new WeakMap<Inventory, Map<string, Resource[]>>();
  return ({ inventory }, key) => {
    if (key === undefined) return [];
    let index = indexes.get(inventory);
    if (!index) {
      const stacks = [inventory];
      index = indexOf(stacks, selectors);
      for (const stack of stacks) indexes.set(stack, index);
    }
    return index.get(comparable(key)) ?? [];
  };
}

/** One selector for the resources and the data sources of these types. */
export function withDataSources(types: readonly string[], selector: Selector): Selectors {
  return Object.fromEntries(
    types.flatMap((type) => [type, `data.${type}`]).map((type) => [type, selector]),
  );
}

function indexOf(stacks: readonly Inventory[], selectors: Selectors): Map<string, Resource[]> {
  const index = new Map<string, Resource[]>();
  for (const [type, selector] of Object.entries(selectors)) {
    for (const resource of stacks.flatMap((stack) => stack.resources(type))) {
      const keys = new Set(selected(selector, resource).map(comparable));
      for (const key of keys) append(index, key, resource);
    }
  }
  return index;
}
