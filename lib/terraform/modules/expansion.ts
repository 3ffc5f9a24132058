// `count` and `for_each`: which instances a block has, and what others see of it.
import { instanceSuffix } from '../addresses';
import type { Instance } from '../estate';
import { elementsOf, setOf } from '../evaluation/conversions';
import { choiceOf, eachOutcome, summaryOf } from '../evaluation/unknowns';
import { isSymbolic, loopOver, loopsIn, readable, symbol } from '../symbols';
import { isMap, isTuple, type Key, spellingOf, Unknown, type Value } from '../values';

export type Circumstances = Pick<Instance, 'conditions' | 'repetition'>;

/** One instance of a block or, with a `repetition`, any number of them. */
export interface Repeat extends Circumstances {
  readonly key?: Key;
  /** What its address ends in, and what the symbols of its attributes are named after. */
  readonly suffix: string;
  readonly symbolSuffix: string;
  /** `each` or `count`. */
  readonly names?: ReadonlyMap<string, Value>;
}

export const ONCE: Repeat = { suffix: '', symbolSuffix: '' };

/** The value of a block's `count` or `for_each`. */
export interface Loop {
  readonly argument: 'count' | 'for_each';
  readonly value: Value;
}

/** The circumstances of an instance within those of its module. */
export function within(outer: Circumstances, own: Circumstances): Circumstances {
  const both = [outer, own];
  const repetitions = both.flatMap(({ repetition }) => repetition ?? []);
  const loops = repetitions.flatMap((each) => each.loops);
  return {
    conditions:
      (outer.conditions ?? own.conditions) &&
      new Map(both.flatMap(({ conditions }) => [...(conditions ?? [])])),
    repetition:
      loops.length > 0 ? { loops, inputs: repetitions.flatMap(({ inputs }) => inputs) } : undefined,
  };
}

/** The most instances that any outcome has, known before any is made. */
export function sizeOf({ argument, value }: Loop): number {
  const choice = choiceOf(value);
  if (choice)
    return Math.max(
      ...[choice.whenTrue, choice.whenFalse].map((each) => sizeOf({ argument, value: each })),
    );
  if (argument === 'count') return countIn(value) ?? 1;
  return isMap(value) ? value.size : isTuple(value) ? value.length : 1;
}

/** An instance that only some outcomes have is conditional. */
export function repeatsOf(loop: Loop): Repeat[] {
  const choice = choiceOf(loop.value);
  if (!choice) return repeatsWhen(loop) ?? [anyRepeat(loop)];
  const sides = [choice.whenTrue, choice.whenFalse].map(
    (value) =>
      new Map(repeatsOf({ ...loop, value }).map((repeat) => [repeat.symbolSuffix, repeat])),
  );
  return sides.flatMap((side, at) =>
    [...side].flatMap(([suffix, repeat]): Repeat[] => {
      if (sides[1 - at]?.has(suffix)) return at === 0 ? [{ ...repeat, conditions: new Map() }] : [];
      return [
        {
          ...repeat,
          conditions: new Map([...(repeat.conditions ?? []), [choice.condition, at === 0]]),
        },
      ];
    }),
  );
}

/** A repeated block as an expression reads it: a tuple or a map of its instances. */
export function repeatedValue(loop: Loop, name: string, valueOf: (repeat: Repeat) => Value): Value {
  return eachOutcome(loop.value, (value) => {
    const repeats = repeatsWhen({ ...loop, value });
    if (!repeats) return new Instances(name, { ...loop, value }, valueOf);
    if (loop.argument === 'count') return repeats.map(valueOf);
    return new Map(repeats.map((repeat) => [String(repeat.key), valueOf(repeat)]));
  });
}

/** The instances of a block whose keys are not known. Any key names one of them. */
export class Instances extends Unknown {
  override readonly takesAnyKey = true;

  constructor(
    spelling: string,
    readonly loop: Loop,
    private readonly instanceFor: (repeat: Repeat) => Value,
  ) {
    super(spelling, summaryOf(loop.value).inputs);
  }

  override at(key: Key): Value {
    const { loop } = this;
    const open =
      typeof key === 'string' && isSymbolic(key) ? new Unknown(key, this.inputs) : undefined;
    const any = anyRepeat(loop);
    if (open?.spelling === `«${any.repetition?.loops[0] ?? ''}»`) return this.instanceFor(any);
    const item = loop.value instanceof Unknown ? loop.value.at(key) : null;
    return this.instanceFor(repeatAt(loop, open ?? key, item));
  }
}

function countIn(value: Value): number | undefined {
  const count = typeof value === 'number' || typeof value === 'string' ? Number(value) : NaN;
  return Number.isInteger(count) && count >= 0 ? count : undefined;
}

function repeatsWhen(loop: Loop): Repeat[] | undefined {
  const { argument, value } = loop;
  if (argument === 'count') {
    const length = countIn(value);
    return length === undefined
      ? undefined
      : Array.from({ length }, (_, at) => repeatAt(loop, at, null));
  }
  if (value === null) return [];
  if (!isMap(value) && !isTuple(value)) return undefined;
  return elementsOf(isTuple(value) ? setOf(value) : value).map(([key, item]) =>
    repeatAt(loop, key, item),
  );
}

function repeatAt({ argument }: Loop, given: Value, item: Value): Repeat {
  const isCount = argument === 'count';
  const key =
    isCount && typeof given === 'number'
      ? given
      : (spellingOf(given) ?? summaryOf(given).fingerprint);
  const names = isCount
    ? new Map([['count', new Map([['index', given]])]])
    : new Map([
        [
          'each',
          new Map([
            ['key', given],
            ['value', item],
          ]),
        ],
      ]);
  const suffix = instanceSuffix(typeof key === 'string' ? readable(key) : key);
  return { key, suffix, symbolSuffix: instanceSuffix(key), names };
}

/** Two blocks that go over the same collection have the same keys. */
export function anyRepeat(loop: Loop): Repeat {
  const { value } = loop;
  const source = value instanceof Instances ? value.loop.value : value;
  const { fingerprint, inputs } = summaryOf(source);
  const name = loopOver(fingerprint);
  const key = new Unknown(`«${name}»`);
  const repetition = { loops: [name], inputs };
  const own = { ...repeatAt(loop, key, null), key: undefined, suffix: '', repetition };
  const label = [`each.value of ${name}`, ...loopsIn(fingerprint)].join(' ');
  const item =
    value instanceof Instances ? value.at(key.spelling) : new Unknown(symbol('', label), inputs);
  return { ...own, names: repeatAt(loop, key, item).names };
}
