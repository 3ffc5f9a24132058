// Operands as the type that an operation needs. Each throws `UNDECIDED` or `INVALID` otherwise.
import { sortedBy } from '../collections';
import { symbolsIn } from '../symbols';
import {
  fromSpelling,
  isMap,
  isTuple,
  normalized,
  spellingOf,
  Structure,
  textOf,
  Unknown,
  type Value,
  ValueSet,
} from '../values';
import { inputsAmong, INVALID, summaryOf, UNDECIDED } from './unknowns';

/** The most items in a collection, and characters in a string, that are worked out. */
export const MAX_SIZE = 1_000_000;

type Operand = Value | undefined;

const refusal = (value: Operand) => (value instanceof Unknown ? UNDECIDED : INVALID);

export function text(value: Operand): string {
  if (value === undefined || typeof value === 'object') throw refusal(value);
  return textOf(value);
}

/** As a reader counts them. A segmenter is slow to start, and printable ASCII needs none. */
export function characters(value: Operand): string[] {
  const whole = text(value);
  if (/^[ -~]*$/.test(whole)) return whole.split('');
  return Array.from(new Intl.Segmenter().segment(whole), ({ segment }) => segment);
}

/** Text in which symbols may stand. */
export function spelled(value: Operand): string {
  return value instanceof Unknown ? value.spelling : text(value);
}

/** Joins strings, keeping what is known around what is not. */
export function concatenated(parts: readonly Value[]): Value {
  const open = parts.filter((part) => part instanceof Unknown);
  const isKnown = open.length === 0;
  const joined = parts
    .map((part) => (isKnown ? text(part) : (spellingOf(part) ?? text(part))))
    .join('');
  if (joined.length > MAX_SIZE) throw UNDECIDED;
  return isKnown ? normalized(joined) : fromSpelling(joined, inputsAmong(open));
}

export function number(value: Operand): number {
  if (typeof value === 'number') return value;
  if (typeof value === 'string' && /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(value))
    return Number(value);
  throw refusal(value);
}

export function whole(value: Operand): number {
  const result = number(value);
  if (!Number.isInteger(result)) throw INVALID;
  return result;
}

export function flag(value: Operand): boolean {
  if (value === true || value === 'true' || value === '1') return true;
  if (value === false || value === 'false' || value === '0') return false;
  throw refusal(value);
}

export function list(value: Operand): readonly Value[] {
  if (!isTuple(value)) throw refusal(value);
  return value;
}

/** Sorted by key, as Terraform has them. */
export function entries(value: Operand): [string, Value][] {
  if (!isMap(value)) throw refusal(value);
  return sortedBy(value, ([key]) => key);
}

export function known(value: Operand): Value {
  if (value === undefined) throw INVALID;
  if (!summaryOf(value).isKnown) throw UNDECIDED;
  return value;
}

export function bounded<T extends { length: number }>(result: T): T {
  if (result.length > MAX_SIZE) throw UNDECIDED;
  return result;
}

/** Whether an unknown value is sure to be neither null nor empty. */
export function isSurelySet(value: Unknown): boolean {
  return value instanceof Structure || symbolsIn(value.spelling).join('') !== value.spelling;
}

/** As `for` and `for_each` go through a collection. */
export function elementsOf(collection: Operand): [key: Value, value: Value][] {
  if (!isTuple(collection))
    return entries(collection).map(([key, item]) => [fromSpelling(key), item]);
  return collection.map((item, index) => [collection instanceof ValueSet ? item : index, item]);
}
