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
import {
  bounded,
  distinct,
  entries,
  flag,
  isSurelySet,
  known,
  list,
  MAX_SIZE,
  number,
  setOf,
  spelled,
  text,
  unified,
  whole,
} from '../conversions';
import { branch, elementAt, equals, not } from '../operators';
import { attempt, INVALID, Length, summaryOf, UNDECIDED, unlessMissing } from '../unknowns';
import type { Functions } from './function';

const MAX_OPEN_TESTS = 12;

const identity = (value: Value) => summaryOf(value).fingerprint;
/** An unknown value keeps its symbol, since a change of type names the same thing. */
const cast =
  (convert: (value: Value) => Value) =>
  ([value = null]: readonly Value[]) =>
    value === null || value instanceof Unknown ? value : convert(value);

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
  const factors = operands.map((operand) => unified(list(operand)));
  if (factors.reduce((size, { length }) => size * length, 1) > MAX_SIZE / 10) throw UNDECIDED;
  const rows = factors.reduce<Value[][]>(
    (partial, items) => partial.flatMap((row) => items.map((item) => [...row, item])),
    [[]],
  );
  return operands.some((operand) => operand instanceof ValueSet) ? setOf(rows) : rows;
}

function keeping(isWanted: (isInOther: boolean) => boolean): Functions[string] {
  return ([first, ...others]) => {
    const sets = others.map((other) => new Set(list(known(other)).map(identity)));
    return setOf(
      list(known(first)).filter((item) => sets.every((set) => isWanted(set.has(identity(item))))),
    );
  };
}

export const collectionFunctions: Functions = {
  tolist: cast((value) => [...unified(list(value))]),
  toset: cast((value) => setOf(list(value))),
  tomap: cast((value) => new Map(entries(value))),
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
    const [items, size] = [list(given), whole(width)];
    if (size < 0) throw INVALID;
    const length = size === 0 ? Math.min(items.length, 1) : Math.ceil(items.length / size);
    return Array.from({ length }, (_, at) =>
      size === 0 ? items : items.slice(at * size, (at + 1) * size),
    );
  },
  coalesce: (operands) => {
    const first = unified(operands).find((value) => value !== null && value !== '');
    if (first === undefined) throw INVALID;
    return unlessMissing(first, first !== operands.at(-1));
  },
  coalescelist: (operands) => {
    const first = operands.find((value) => value !== null && list(value).length > 0);
    if (first === undefined) throw INVALID;
    return first;
  },
  compact: ([items]) => unified(list(items)).filter((item) => item !== null && item !== ''),
  concat: (operands) => bounded(operands.flatMap((operand) => list(operand))),
  distinct: ([items]) => distinct(unified(list(items))),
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
  keys: ([map]) => entries(map).map(([key]) => fromSpelling(key)),
  values: ([map]) => entries(map).map(([, item]) => item),
  length: ([value]) => {
    if (isMap(value)) return value.size;
    if (value instanceof Unknown) return new Length(value);
    return typeof value === 'string'
      ? [...new Intl.Segmenter().segment(value)].length
      : list(value).length;
  },
  lookup: ([map = null, key = null, ...fallback]) => {
    if (key === null || (!isMap(map) && !(map instanceof Unknown))) throw INVALID;
    const [found = fallback[0]] = [attempt(() => elementAt(map, key))];
    if (found === undefined) throw INVALID;
    return unlessMissing(found, map instanceof Unknown && Boolean(fallback[0]));
  },
  matchkeys: ([items, keys, wanted]) => {
    const search = new Set(list(known(wanted)).map(identity));
    return list(items).filter((_, at) => search.has(identity(list(known(keys))[at] ?? null)));
  },
  merge: (operands) => new Map(operands.filter((map) => map !== null).flatMap(entries)),
  one: ([given]) => {
    const items = list(given);
    if (items.length > 1) throw INVALID;
    return items[0] ?? null;
  },
  range: (operands) => range(operands.map(number)),
  reverse: ([items]) => list(items).toReversed(),
  setintersection: keeping((isInOther) => isInOther),
  setsubtract: keeping((isInOther) => !isInOther),
  setproduct: product,
  setunion: (operands) => setOf(operands.flatMap((operand) => list(operand))),
  slice: ([given, from, to]) => {
    const [items, start, end] = [list(given), whole(from), whole(to)];
    if (start < 0 || start > end || end > items.length) throw INVALID;
    return items.slice(start, end);
  },
  sort: ([items]) => list(items).map(text).sort(),
  transpose: ([map]) => {
    const result = new Map<string, Value[]>();
    for (const [key, items] of entries(map))
      for (const item of list(items)) append(result, text(item), key);
    return result;
  },
  zipmap: ([keys, items]) => {
    if (list(keys).length !== list(items).length) throw INVALID;
    return new Map(list(keys).map((key, at) => [spelled(key), list(items)[at] ?? null]));
  },
};
