// Compares an object, as its provider reads it, with what a change has written.
import { isMap, isTuple, spellingOf, type Value } from '../../terraform/values';
import { stateIn } from '../plugin/change-messages';
import type { Attributes } from '../plugin/messages';
import type { Delivery } from './delivery';

/** The values of an object by path, such as `rule.port`. The items of a list share one path. */
class Leaves extends Map<string, Set<string>> {
  constructor(attributes: Attributes | undefined) {
    super();
    for (const [name, value] of attributes ?? []) if (name !== 'timeouts') this.add(name, value);
  }

  at(path: string): ReadonlySet<string> {
    return this.get(path) ?? new Set();
  }

  private add(path: string, value: Value): void {
    if (isTuple(value)) for (const item of value) this.add(path, item);
    else if (isMap(value)) for (const [name, item] of value) this.add(`${path}.${name}`, item);
    else if (!isEmpty(value))
      this.set(path, (this.get(path) ?? new Set<string>()).add(spellingOf(value) ?? ''));
  }
}

/**
 * Whether an object lacks a value that a create or an update has set, or has one that it has removed.
 * What others have added to it since is no loss.
 * @param isIgnored tells the paths that the user leaves to others, such as to an autoscaler.
 */
export function isUndoneIn(
  found: Attributes,
  write: Delivery,
  isIgnored: (path: string) => boolean,
): boolean {
  const prior = new Leaves(write.action === 'update' ? write.change.states[0] : undefined);
  const written = resultOf(write);
  const configured = new Leaves(write.configuration);
  const present = new Leaves(found);

  return [...prior.keys(), ...configured.keys()].some((path) => {
    if (isIgnored(path)) return false;
    const [before, after, now] = [prior.at(path), written.at(path), present.at(path)];
    if (!configured.has(path)) return after.size === 0 && [...before].some((old) => now.has(old));
    const isReverted = (text: string) =>
      after.has(text) !== before.has(text) && after.has(text) !== now.has(text);
    const wasLostAtOnce = () =>
      [written, present].every((leaves) => leaves.at(path).size < plannedAt(write, path)) &&
      hasWinner(write, path);
    return [...before, ...after].some(isReverted) || wasLostAtOnce();
  });
}

const resultOf = ({ lastTry }: Delivery) => new Leaves(lastTry?.reply && stateIn(lastTry.reply));

/** A provider may spell the planned values differently, so they are only counted. */
const plannedAt = ({ change }: Delivery, path: string) =>
  new Leaves(change.states.at(-1)).at(path).size;

/**
 * A provider reads the object before it answers, so a result can have the loss in it already. But
 * some always drop a value. A race has a winner: a sibling whose result is whole.
 */
function hasWinner({ type, lastTry }: Delivery, path: string): boolean {
  return [...(lastTry?.beside ?? [])].some(
    (other) =>
      other.type === type && resultOf(other).at(path).size >= Math.max(1, plannedAt(other, path)),
  );
}

/** Whether two readings of a change's object agree in all that the user has set. */
export function agree(
  { configuration }: Delivery,
  one: Attributes | undefined,
  other: Attributes | undefined,
): boolean {
  if (!one || !other) return one === other;
  return [...configuration.keys()].every(
    (name) => comparable(one.get(name)) === comparable(other.get(name)),
  );
}

export function isEmpty(value: Value | undefined): boolean {
  return comparable(value) === undefined;
}

/** Providers do not keep null apart from empty, and a set's items come in any order. */
function comparable(value: Value | undefined): string | undefined {
  const parts = isMap(value)
    ? [...value].flatMap(([key, item]) => comparable(item)?.replace(/^/, () => `${key}=`) ?? [])
    : isTuple(value)
      ? value.flatMap((item) => comparable(item) ?? [])
      : [spellingOf(value) ?? ''].filter(Boolean);
  return parts.length > 0 ? `[${parts.sort().join()}]` : undefined;
}
