import { isMap, isTuple, spellingOf, type Value } from '../../terraform/values';
import type { Attributes } from '../plugin/messages';

/** The values of an object by path, such as `rule.port`. The items of a list share one path. */
export class Leaves extends Map<string, Set<string>> {
  /** Those that are text, and so may name another resource. */
  readonly texts: (readonly [path: string, text: string])[] = [];

  constructor(attributes: Attributes | undefined) {
    super();
    for (const [name, value] of attributes ?? []) if (name !== 'timeouts') this.add(name, value);
  }

  at(path: string): ReadonlySet<string> {
    return this.get(path) ?? new Set();
  }

  agreesWith(other: Leaves, path: string): boolean {
    const [ours, theirs] = [this.at(path), other.at(path)];
    return ours.size === theirs.size && [...ours].every((value) => theirs.has(value));
  }

  private add(path: string, value: Value): void {
    if (isTuple(value)) for (const item of value) this.add(path, item);
    else if (isMap(value)) for (const [name, item] of value) this.add(`${path}.${name}`, item);
    else {
      const spelling = spellingOf(value);
      if (!spelling) return;
      this.set(path, (this.get(path) ?? new Set<string>()).add(spelling));
      if (typeof value === 'string') this.texts.push([path, value]);
    }
  }
}
