// Converts values to a type, and makes lists, sets and maps.
import { sortedBy } from '../collections';
import { isMap, isTuple, OpenMap, spellingOf, Unknown, type Value, ValueSet } from '../values';
import { flag, number, text } from './operands';
import { areSame, commonTypeOf, isExact, type Type, typeOf, withType } from './types';
import { attempt, eachOutcome, summaryOf } from './unknowns';

const PRIMITIVES = { string: text, number, bool: flag };

/** What does not fit the type stays as it is: Terraform will report it, and the rest is still checked. */
export function convert(given: Value, type: Type): Value {
  if (type === 'any' || type === 'unknown') return given;
  return eachOutcome(given, (value) => {
    if (value === null || value instanceof Unknown) return value;
    if (typeof type === 'string') return attempt(() => PRIMITIVES[type](value)) ?? value;
    // A nested block has more attributes than it shows, and a copy would lose them.
    if (value instanceof OpenMap && !isExact(type)) return value;
    if (isTuple(value)) {
      if (type.kind === 'list') return listOf(value, type.element);
      if (type.kind === 'set') return setOf(value, type.element);
      if (type.kind === 'tuple')
        return value.map((item, at) => convert(item, type.items[at] ?? 'any'));
    } else if (isMap(value)) {
      if (type.kind === 'map') return mapOf(value, type.element);
      if (type.kind === 'object')
        return new Map(
          Array.from(type.attributes, ([name, own]) => [
            name,
            convert(value.get(name) ?? type.defaults?.get(name) ?? null, own),
          ]),
        );
    }
    return value;
  });
}

/** Converts a value to the type that it has in common with others, if there is one. */
export function convertLike(value: Value, all: readonly Value[]): Value {
  const type = commonTypeOf(all) ?? 'any';
  return type === typeOf(value) ? value : convert(value, type);
}

export function listOf(given: readonly Value[], wanted: Type = 'any'): readonly Value[] {
  const { items, element } = elementsAs(given, wanted);
  return withType(items, { kind: 'list', element });
}

export function setOf(given: readonly Value[], wanted: Type = 'any'): ValueSet {
  const { items, element } = elementsAs(given, wanted);
  const unique = distinct(items);
  const sorted = unique.every((item) => typeof item === 'number')
    ? unique.sort((a, b) => a - b)
    : sortedBy(unique, (item) => spellingOf(item) ?? '');
  const set = new ValueSet();
  for (const item of sorted) set.push(item);
  return withType(set, { kind: 'set', element });
}

export function mapOf(given: ReadonlyMap<string, Value>, wanted: Type = 'any'): Value {
  const { items, element } = elementsAs([...given.values()], wanted);
  const map = new Map(Array.from(given.keys(), (key, at) => [key, items[at] ?? null]));
  return withType(map, { kind: 'map', element });
}

export function distinct(items: readonly Value[]): Value[] {
  return [...new Map(items.map((item) => [summaryOf(item).fingerprint, item])).values()];
}

/** Where the wanted type leaves something open, the elements decide it between them. */
function elementsAs(given: readonly Value[], wanted: Type): { items: Value[]; element: Type } {
  const items = given.map((item) => convert(item, wanted));
  if (items.length === 0 || isExact(wanted)) return { items, element: wanted };
  const element = commonTypeOf(items) ?? 'unknown';
  const fits = (item: Value) => areSame(typeOf(item), element) !== false;
  return { items: items.map((item) => (fits(item) ? item : convert(item, element))), element };
}
