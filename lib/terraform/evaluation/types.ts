// Terraform's types. They matter because a list never equals a tuple, nor a map an object, and
// because all elements of a collection are converted to one type.
import { isMap, isTuple, OpenMap, Unknown, type Value, ValueSet } from '../values';

export type Type =
  | 'string'
  | 'number'
  | 'bool'
  /** Any type will do. It is also the element type of `tolist([])`. */
  | 'any'
  /** We cannot tell: the value is null or unknown, or a provider's schema decides. */
  | 'unknown'
  | CollectionType
  | { readonly kind: 'tuple'; readonly items: readonly Type[] }
  | {
      readonly kind: 'object';
      readonly attributes: ReadonlyMap<string, Type>;
      /** Those of `optional(TYPE, DEFAULT)`. */
      readonly defaults?: ReadonlyMap<string, Value>;
    };

export interface CollectionType {
  readonly kind: 'list' | 'set' | 'map';
  readonly element: Type;
}

type Collection = readonly Value[] | ReadonlyMap<string, Value>;
type Compound = Exclude<Type, string>;

/** An array with no entry here is a tuple, and a `Map` is an object. */
const types = new WeakMap<Collection, Type>();

/** Gives a type to a collection that was just made. */
export function withType<C extends Collection>(collection: C, type: Type): C {
  types.set(collection, type);
  return collection;
}

export function typeOf(value: Value): Type {
  if (typeof value === 'string') return 'string';
  if (typeof value === 'number') return 'number';
  if (typeof value === 'boolean') return 'bool';
  if (value === null) return 'unknown';
  if (value instanceof Unknown)
    return (
      (value.choice && commonTypeOf([value.choice.whenTrue, value.choice.whenFalse])) ?? 'unknown'
    );
  const type: Type =
    types.get(value) ??
    (isTuple(value)
      ? { kind: 'tuple', items: value.map(typeOf) }
      : {
          kind: 'object',
          attributes: new Map([...value].map(([key, item]) => [key, typeOf(item)])),
        });
  types.set(value, type);
  return type;
}

/** The type of a list, a set or a map; nothing for any other value. */
export function collectionTypeOf(value: Value | undefined): CollectionType | undefined {
  const type = isTuple(value) || isMap(value) ? types.get(value) : undefined;
  return typeof type === 'object' && 'element' in type ? type : undefined;
}

/** A copy of an argument, as other blocks read it: the provider's schema decides its type. */
export function typedByProvider(value: Value): Value {
  if (value instanceof ValueSet || value instanceof OpenMap) return value;
  if (isTuple(value)) return withType(value.map(typedByProvider), 'unknown');
  if (!isMap(value)) return value;
  return withType(
    new Map([...value].map(([key, item]) => [key, typedByProvider(item)])),
    'unknown',
  );
}

/** Returns nothing where a part of either type is unknown. */
export function areSame(one: Type, other: Type): boolean | undefined {
  if (one === 'unknown' || other === 'unknown') return undefined;
  if (typeof one === 'string' || typeof other === 'string') return one === other;
  if (one.kind !== other.kind || shapeOf(one) !== shapeOf(other)) return false;
  const theirs = partsOf(other);
  const results = partsOf(one).map((part, at) => areSame(part, theirs[at] ?? 'any'));
  return results.includes(false) ? false : results.includes(undefined) ? undefined : true;
}

/** Whether converting to it leaves no part of the type open. */
export function isExact(type: Type): boolean {
  return typeof type === 'string'
    ? type !== 'any' && type !== 'unknown'
    : partsOf(type).every(isExact);
}

/** The one type that all the values convert to. Returns nothing where Terraform finds none. */
export function commonTypeOf(values: readonly Value[]): Type | undefined {
  return unify(values.map(typeOf));
}

export function unify(given: readonly Type[]): Type | undefined {
  const all = [...new Set(given)].filter((type) => type !== 'any' && type !== 'unknown');
  const [first] = all;
  if (first === undefined) return given.includes('unknown') ? 'unknown' : 'any';
  if (all.length === 1) return first;
  const compounds = all.filter((type) => typeof type === 'object');
  if (compounds.length === 0) return all.includes('string') ? 'string' : undefined;
  if (typeof first === 'string' || compounds.length < all.length) return undefined;

  const kinds = new Set(compounds.map(({ kind }) => kind));
  const hasKeys = kinds.has('map') || kinds.has('object');
  if (hasKeys && (kinds.has('list') || kinds.has('set') || kinds.has('tuple'))) return undefined;
  const shape = shapeOf(first);
  if (
    kinds.size === 1 &&
    !('element' in first) &&
    compounds.every((type) => shapeOf(type) === shape)
  )
    return unifyPartByPart(first, compounds.map(partsOf));
  const element = unify(compounds.flatMap(partsOf));
  const kind = hasKeys ? 'map' : kinds.has('set') && !kinds.has('list') ? 'set' : 'list';
  return element && { kind, element };
}

function unifyPartByPart(model: Compound, rows: readonly (readonly Type[])[]): Type | undefined {
  const columns = partsOf(model).map((_, at) => unify(rows.map((row) => row[at] ?? 'any')));
  if (!columns.every((type) => type !== undefined)) return undefined;
  if (model.kind !== 'object') return { kind: 'tuple', items: columns };
  const attributes = new Map(namesOf(model).map((name, at) => [name, columns[at] ?? 'any']));
  return { kind: 'object', attributes };
}

function namesOf(type: Compound): string[] {
  return type.kind === 'object' ? [...type.attributes.keys()].sort() : [];
}

/** Equal for tuples of one length, and for objects with the same attributes. */
function shapeOf(type: Compound): string | number {
  return type.kind === 'tuple' ? type.items.length : namesOf(type).join('\0');
}

function partsOf(type: Compound): readonly Type[] {
  if (type.kind === 'tuple') return type.items;
  if (type.kind !== 'object') return [type.element];
  return namesOf(type).map((name) => type.attributes.get(name) ?? 'any');
}
