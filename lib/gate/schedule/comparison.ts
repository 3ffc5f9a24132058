// Compares an object, as its provider reads it, with what a change has written.
import { isMap, isTuple, spellingOf, type Value } from '../../terraform/values';
import type { Attributes } from '../plugin/messages';
import type { Delivery } from './delivery';
import { Leaves } from './leaves';

/** A value that a write has set and its object lacks, or one that it has removed and its object has. */
export interface Difference {
  readonly path: string;
  /** Absent where only the number of values shows it. */
  readonly value?: string;
  /** The object may be as it was before the write, as when another change writes back an old copy. */
  readonly mayBeOld: boolean;
  /** Nothing at all is at the path. */
  readonly isBlank: boolean;
}

/** What others have added to the object since is no difference. */
export function differencesIn(found: Attributes, write: Delivery): Difference[] {
  const { configured, result } = write;
  const [prior, planned, present] = [priorOf(write), plannedOf(write), new Leaves(found)];

  return [...new Set([...prior.keys(), ...configured.keys()])].flatMap((path): Difference[] => {
    const [before, after, now] = [prior.at(path), result.at(path), present.at(path)];
    const isUndone = (value: string) =>
      configured.has(path)
        ? after.has(value) !== before.has(value) && after.has(value) !== now.has(value)
        : after.size === 0 && now.has(value);
    const hasThirdValue =
      [before, after, now].every(({ size }) => size === 1) && !present.agreesWith(prior, path);
    const isBlank = now.size === 0;
    const undone = [...new Set([...before, ...after])].filter(isUndone);
    if (undone.length > 0 || !configured.has(path))
      return undone.map((value) => ({ path, value, isBlank, mayBeOld: !hasThirdValue }));

    // A provider reads the object before it answers, so its result can have the loss in it already.
    // It may also spell the planned values differently, so they are only counted.
    const isShort = [after, now].every(({ size }) => size < planned.at(path).size);
    const isUnchanged =
      !planned.agreesWith(prior, path) &&
      [result, present].every((each) => each.agreesWith(prior, path));
    return (isShort || isUnchanged) && hasWinner(write, path)
      ? [{ path, isBlank, mayBeOld: isShort }]
      : [];
  });
}

const priorOf = ({ action, change }: Delivery) =>
  new Leaves(action === 'update' ? change.states[0] : undefined);
const plannedOf = ({ change }: Delivery) => new Leaves(change.states.at(-1));

/** Some providers always drop a value. But a race has a winner: a sibling whose write has taken effect. */
function hasWinner({ type, lastTry }: Delivery, path: string): boolean {
  return [...(lastTry?.beside ?? [])].some((other) => {
    if (other.type !== type) return false;
    const { result } = other;
    const isWhole = result.at(path).size >= Math.max(1, plannedOf(other).at(path).size);
    return isWhole && !result.agreesWith(priorOf(other), path);
  });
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
