// How Terragrunt lays a file's settings over those of a file that it includes.
import { opaque } from '../../terraform/evaluation/unknowns';
import { isMap, isTuple, OpenMap, Unknown, type Value } from '../../terraform/values';

/** The child's keys win. Where the parent is unknown, so is every key that the child leaves out. */
export function mergeShallow(parent: Value, child: Value): Value {
  return mergeWith(parent, child, (_, own) => own);
}

/** Maps are merged at every depth, and lists are joined. */
export function mergeDeep(parent: Value, child: Value): Value {
  if (isTuple(parent) && isTuple(child)) return [...parent, ...child];
  if (parent instanceof Unknown && isTuple(child)) return opaque('concat', [parent, child]);
  return mergeWith(parent, child, mergeDeep);
}

function mergeWith(
  parent: Value,
  child: Value,
  combine: (theirs: Value, own: Value) => Value,
): Value {
  const rest = child instanceof OpenMap ? child.rest : child;
  if (isMap(parent) && rest instanceof Unknown) {
    const own = isMap(child) ? child : new Map<string, Value>();
    return new OpenMap([...beneath(parent, rest), ...own], restOf(parent, rest));
  }
  if (!isMap(child)) return child ?? parent;
  if (parent instanceof Unknown) return new OpenMap(child, parent);
  if (!isMap(parent)) return child;
  const merged = new Map(parent);
  for (const [key, own] of child)
    merged.set(key, own === null ? own : combine(parent.get(key) ?? null, own));
  return parent instanceof OpenMap ? new OpenMap(merged, parent.rest) : merged;
}

/** An unknown map may or may not set a key, so two results are equal only if both layers are. */
function beneath(lower: ReadonlyMap<string, Value>, upper: Unknown): [string, Value][] {
  return Array.from(lower, ([key, value]) => [key, opaque('merge', [value, upper, key])]);
}

function restOf(lower: Value, upper: Unknown): Unknown {
  return lower instanceof OpenMap ? opaque('merge', [lower.rest, upper]) : upper;
}
