// Compares an object, as its provider reads it, with what a change has written.
import { isMap, isTuple, spellingOf, type Value } from '../../terraform/values';
import { type Attributes, UNKNOWN } from '../plugin/messages';

type Part = Value | undefined;

/** One value before a write, as the write was planned, and as it is read now. */
export interface Versions {
  readonly before: Part;
  readonly wanted: Part;
  readonly found: Part;
}

/**
 * The attributes in which the object does not show the write. What others have added since, and what
 * the write has left alone, is no difference.
 * @param isIgnored takes a path without indexes, such as `default_node_pool.node_count`.
 */
export function undoneIn(object: Versions, isIgnored: (path: string) => boolean): string[] {
  function isUndone(path: string, versions: Versions): boolean {
    const { before, wanted, found } = versions;
    if (isSame(wanted, before) || isIgnored(path)) return false;
    if ([wanted, before].some(isMap)) return undoneKeys(`${path}.`, versions).length > 0;
    if (![wanted, before].some(isTuple))
      return isEmpty(wanted) ? isSame(before, found) : !isSame(wanted, found);

    const [old, planned, present] = [itemsOf(before), itemsOf(wanted), itemsOf(found)];
    if (isMap(planned[0]) && [old, planned, present].every(({ length }) => length <= 1))
      return isUndone(path, { before: old[0], wanted: planned[0], found: present[0] });
    const isNew = (item: Value) => !old.some((each) => isSame(item, each));
    const isUnwanted = (item: Value) => !planned.some((each) => isSame(each, item));
    const isThere = (item: Value) =>
      present.some((each) => !isUndone(path, { before: null, wanted: item, found: each }));
    // A block that is back may differ from the old one in what the service computes.
    const isBack = (item: Value) =>
      present.some((each) => (isMap(item) ? isUnwanted(each) : isSame(item, each)));
    return (
      isSame(before, found) ||
      !planned.filter(isNew).every(isThere) ||
      old.filter(isUnwanted).some(isBack)
    );
  }

  function undoneKeys(prefix: string, { before, wanted, found }: Versions): string[] {
    return keysOf(wanted, before).filter((key) =>
      isUndone(prefix + key, {
        before: entryOf(before, key),
        wanted: entryOf(wanted, key),
        found: entryOf(found, key),
      }),
    );
  }
  return undoneKeys('', object).filter((name) => name !== 'timeouts');
}

/** A planned value that is unknown is the same as any. */
function isSame(planned: Part, other: Part): boolean {
  if (planned === UNKNOWN) return true;
  if ([planned, other].some(isMap))
    return keysOf(planned, other).every((key) =>
      isSame(entryOf(planned, key), entryOf(other, key)),
    );
  if (![planned, other].some(isTuple)) return comparable(planned) === comparable(other);
  const [ours, theirs] = [itemsOf(planned), itemsOf(other)];
  return ours.length === theirs.length && ours.every((item, at) => isSame(item, theirs[at]));
}

const itemsOf = (part: Part) => (isTuple(part) ? part : []);
const entryOf = (part: Part, key: string) => (isMap(part) ? part.get(key) : undefined);
const keysOf = (...parts: Part[]) => [
  ...new Set(parts.flatMap((part) => (isMap(part) ? [...part.keys()] : []))),
];

/** Whether an object has exactly the values that are configured. */
export function hasAll(configuration: Attributes, object: Attributes | undefined): boolean {
  return (
    object !== undefined &&
    [...configuration].every(([name, value]) => comparable(value) === comparable(object.get(name)))
  );
}

export function isEmpty(value: Part): boolean {
  return comparable(value) === undefined;
}

/** Providers do not keep null apart from empty, and a set's items come in any order. */
function comparable(value: Part): string | undefined {
  const parts = isMap(value)
    ? [...value].flatMap(([key, item]) => comparable(item)?.replace(/^/, () => `${key}=`) ?? [])
    : isTuple(value)
      ? value.flatMap((item) => comparable(item) ?? [])
      : [spellingOf(value) ?? ''].filter(Boolean);
  return parts.length > 0 ? `[${parts.sort().join()}]` : undefined;
}
