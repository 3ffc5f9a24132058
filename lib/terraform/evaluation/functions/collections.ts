import { append } from '../../collections';
import { isDoubtful } from '../../symbols';
import {
  fromSpelling,
  isMap,
  isTuple,
  Structure,
  Unknown,
  type Value,
  ValueSet,
} from '../../values';
import { convert, convertLike, distinct, listOf, mapOf, setOf } from '../convert';
import {
  bounded,
  characters,
  entries,
  flag,
  isSurelySet,
  known,
  list,
  MAX_SIZE,
  number,
  spelled,
  text,
  whole,
} from '../operands';
import { branch, elementAt, equals, not } from '../operators';
import type { Functions } from '../scope';
import { areSame, collectionTypeOf, commonTypeOf, type Type, typeOf, unify } from '../types';
import { attempt, INVALID, Length, summaryOf, UNDECIDED, unlessMissing } from '../unknowns';

const MAX_OPEN_TESTS = 12;

const identity = (value: Value) => summaryOf(value).fingerprint;
/** An unknown value keeps its symbol, since a change of type names the same thing. */
const cast =
  (change: (value: Value) => Value) =>
  ([value = null]: readonly Value[]) =>
    value === null || value instanceof Unknown ? value : change(value);

/** The one type of all elements of these collections. Terraform refuses elements that have none. */
function elementTypeOf(...collections: (Value | undefined)[]): Type {
  const types = collections.flatMap((collection) => {
    const items = isMap(collection) ? [...collection.values()] : list(collection);
    return collectionTypeOf(collection)?.element ?? items.map(typeOf);
  });
  const type = unify(types);
  if (type === undefined && !types.includes('unknown')) throw INVALID;
  return type ?? 'unknown';
}

const toList = (value: Value | undefined) => listOf(list(value), elementTypeOf(value));

/** Many functions return a list for a list, a set or a map, and otherwise a tuple. */
function like(source: Value | undefined, items: readonly Value[], element?: Type): Value {
  const type = collectionTypeOf(source);
  return type ? listOf(items, element ?? type.element) : items;
}

function concat(operands: readonly Value[]): Value {
  const items = bounded(operands.flatMap((operand) => list(operand)));
  const type = operands.every(collectionTypeOf) ? commonTypeOf(operands) : undefined;
  return type ? convert(items, type) : items;
}

/** Maps of one type give a map. Anything else gives an object. */
function merge(operands: readonly Value[]): Value {
  const merged = new Map(operands.filter((map) => map !== null).flatMap(entries));
  const type = collectionTypeOf(operands[0]);
  const isAlike = type && operands.every((map) => map !== null && areSame(typeOf(map), type));
  return isAlike ? mapOf(merged, type.element) : merged;
}

/** Providers name in the plural the attributes that hold lists. */
const PLURAL = /([^s]s|sses)»$/;

function mayBeList(item: Value): boolean {
  if (!(item instanceof Unknown) || item instanceof Structure || isSurelySet(item)) return false;
  return item.inputs.length > 0 || isDoubtful(item.spelling) || PLURAL.test(item.spelling);
}

function flatten(items: readonly Value[], into: Value[] = []): Value[] {
  for (const item of items) {
    if (mayBeList(item)) throw UNDECIDED;
    if (isTuple(item)) flatten(item, into);
    else bounded(into).push(item);
  }
  return into;
}

/** Whether any test comes out as `wanted`. */
function someIs(wanted: boolean, tests: readonly Value[]): Value {
  if (tests.some((test) => !(test instanceof Unknown) && (test !== null && flag(test)) === wanted))
    return true;
  const open = tests.filter((test) => test instanceof Unknown);
  if (open.length > MAX_OPEN_TESTS) throw UNDECIDED;
  return open.reduceRight<Value>(
    (rest, test) =>
      branch(
        test,
        () => wanted || rest,
        () => !wanted || rest,
      ),
    false,
  );
}

function element(items: readonly Value[], index: number): Value {
  if (items.length === 0) throw INVALID;
  return items.at(index % items.length) ?? null;
}

function range(operands: readonly number[]): number[] {
  const [start = 0, limit = 0, stated] = operands.length === 1 ? [0, ...operands] : operands;
  const step = stated ?? (limit < start ? -1 : 1);
  const length = Math.ceil((limit - start) / step);
  if (!(length >= 0 && length <= 1024)) throw INVALID;
  return Array.from({ length }, (_, index) => start + index * step);
}

function product(operands: readonly Value[]): readonly Value[] {
  const factors = operands.map(toList);
  if (factors.reduce((size, { length }) => size * length, 1) > MAX_SIZE / 10) throw UNDECIDED;
  const rows = factors.reduce<Value[][]>(
    (partial, items) => partial.flatMap((row) => items.map((item) => [...row, item])),
    [[]],
  );
  const row: Type = { kind: 'tuple', items: factors.map((factor) => elementTypeOf(factor)) };
  return (operands.some((operand) => operand instanceof ValueSet) ? setOf : listOf)(rows, row);
}

function keeping(isWanted: (isInOther: boolean) => boolean): Functions[string] {
  return (operands) => {
    const type = elementTypeOf(...operands);
    const [first = [], ...others] = operands.map((each) => listOf(list(known(each)), type));
    const sets = others.map((other) => new Set(other.map(identity)));
    const isKept = (item: Value) => sets.every((set) => isWanted(set.has(identity(item))));
    return setOf(first.filter(isKept), type);
  };
}

export const collectionFunctions: Functions = {
  tolist: cast(toList),
  toset: cast((value) => setOf(list(value), elementTypeOf(value))),
  tomap: cast((value) => mapOf(new Map(entries(value)), elementTypeOf(value))),
  tostring: cast(text),
  tonumber: cast(number),
  tobool: cast(flag),
  sensitive: cast((value) => value),
  ephemeralasnull: cast((value) => value),
  nonsensitive: cast((value) => value),

  alltrue: ([tests]) => not(someIs(false, list(tests))),
  anytrue: ([tests]) => someIs(true, list(tests)),
  contains: ([items, wanted = null]) =>
    someIs(
      true,
      list(items).map((item) => equals(item, wanted)),
    ),
  chunklist: ([given, width]) => {
    const [items, size] = [toList(given), whole(width)];
    if (size < 0) throw INVALID;
    const length = size === 0 ? Math.min(items.length, 1) : Math.ceil(items.length / size);
    const chunks = Array.from({ length }, (_, at) =>
      size === 0 ? items : items.slice(at * size, (at + 1) * size),
    );
    return listOf(chunks, typeOf(items));
  },
  coalesce: (operands) => {
    const first = operands.find((value) => value !== null && value !== '');
    if (first === undefined) throw INVALID;
    return unlessMissing(convertLike(first, operands), first !== operands.at(-1));
  },
  coalescelist: (operands) => {
    const first = operands.find((value) => value !== null && list(value).length > 0);
    if (first === undefined) throw INVALID;
    return first;
  },
  compact: ([items]) =>
    listOf(
      list(items).filter((item) => item !== null && item !== ''),
      'string',
    ),
  concat,
  distinct: ([items]) => listOf(distinct(toList(items)), elementTypeOf(items)),
  element: ([items = null, index = null]) =>
    isTuple(items) && !(index instanceof Unknown)
      ? element(items, whole(index))
      : elementAt(items, index),
  flatten: ([items]) => flatten(list(items)),
  index: ([items, wanted = null]) => {
    const at = list(items).findIndex((item) => flag(equals(item, wanted)));
    if (at < 0) throw INVALID;
    return at;
  },
  keys: ([map]) =>
    like(
      map,
      entries(map).map(([key]) => fromSpelling(key)),
      'string',
    ),
  values: ([map]) =>
    like(
      map,
      entries(map).map(([, item]) => item),
    ),
  length: ([value]) => {
    if (isMap(value)) return value.size;
    if (value instanceof Unknown) return new Length(value);
    return typeof value === 'string' ? characters(value).length : list(value).length;
  },
  lookup: ([map = null, key = null, ...fallback]) => {
    if (key === null || (!isMap(map) && !(map instanceof Unknown))) throw INVALID;
    const [other] = fallback.map((value) =>
      convert(value, collectionTypeOf(map)?.element ?? 'any'),
    );
    const [found = other] = [attempt(() => elementAt(map, key))];
    if (found === undefined) throw INVALID;
    return unlessMissing(found, map instanceof Unknown && Boolean(fallback[0]));
  },
  matchkeys: ([items, keys, wanted]) => {
    const type = elementTypeOf(known(keys), known(wanted));
    const [own = [], sought] = [keys, wanted].map((each) => listOf(list(each), type).map(identity));
    if (own.length !== list(items).length) throw INVALID;
    const search = new Set(sought);
    const found = toList(items).filter((_, at) => search.has(own[at] ?? ''));
    return listOf(found, elementTypeOf(items));
  },
  merge,
  one: ([given]) => {
    const items = list(given);
    if (items.length > 1) throw INVALID;
    return items[0] ?? null;
  },
  range: (operands) => listOf(range(operands.map(number)), 'number'),
  reverse: ([items]) => like(items, list(items).toReversed()),
  setintersection: keeping((isInOther) => isInOther),
  setsubtract: keeping((isInOther) => !isInOther),
  setproduct: product,
  setunion: (operands) =>
    setOf(
      operands.flatMap((operand) => list(operand)),
      elementTypeOf(...operands),
    ),
  slice: ([given, from, to]) => {
    const [items, start, end] = [list(given), whole(from), whole(to)];
    if (start < 0 || start > end || end > items.length) throw INVALID;
    return like(given, items.slice(start, end));
  },
  sort: ([items]) => listOf(list(items).map(text).sort(), 'string'),
  transpose: ([map]) => {
    const result = new Map<string, Value[]>();
    for (const [key, items] of entries(map))
      for (const item of list(items)) append(result, text(item), key);
    return mapOf(result, { kind: 'list', element: 'string' });
  },
  zipmap: ([keys, items]) => {
    if (list(keys).length !== list(items).length) throw INVALID;
    const zipped = new Map(list(keys).map((key, at) => [spelled(key), list(items)[at] ?? null]));
    const type = collectionTypeOf(items);
    return type ? mapOf(zipped, type.element) : zipped;
  },
};
