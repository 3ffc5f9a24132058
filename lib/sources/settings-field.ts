import type { Node } from 'jsonc-parser';
import { InputError } from '../terraform/input-error';
import type { SourceFile } from '../terraform/syntax/source-file';
import { didYouMean } from './suggestions';

/** As in Terraform's JSON. */
const COMMENT = '//';

/** One value of the settings file, which refuses a wrong type with its place and its path. */
export class Field {
  constructor(
    private readonly source: SourceFile,
    private readonly node: Node,
    private readonly path = '',
  ) {}

  get place(): string {
    return this.source.at(this.node.offset);
  }

  fail(problem: string): never {
    throw new InputError(`${this.place}: ${this.path || 'The file'} ${problem}`);
  }

  /** @param example ends the sentence "Use …" */
  refuse(example: string): never {
    const { type, offset, length } = this.node;
    const kinds: Partial<Record<string, string>> = { object: 'an object', array: 'a list' };
    return this.fail(
      `is ${kinds[type] ?? this.source.text.slice(offset, offset + length)}. Use ${example}.`,
    );
  }

  boolean(): boolean {
    return this.node.type === 'boolean' ? this.node.value === true : this.refuse('true or false');
  }

  count(): number {
    const value: unknown = this.node.value;
    const isCount = typeof value === 'number' && Number.isInteger(value) && value >= 1;
    return isCount ? value : this.refuse('a whole number from 1');
  }

  text(example: string, pattern = /\S/): string {
    const value: unknown = this.node.value;
    return typeof value === 'string' && pattern.test(value) ? value : this.refuse(example);
  }

  items(example = 'a list'): Field[] {
    if (this.node.type !== 'array') this.refuse(example);
    return (this.node.children ?? []).map(
      (item, index) => new Field(this.source, item, `${this.path}[${index}]`),
    );
  }

  /** @param refuseKey says what is wrong with a key, as the rest of a sentence about the object */
  entries(example: string, refuseKey: (key: string) => string | undefined): Map<string, Field> {
    if (this.node.type !== 'object') this.refuse(example);
    const entries = new Map<string, Field>();
    for (const { children: [name, value] = [] } of this.node.children ?? []) {
      const key = String(name?.value);
      if (!name || !value || key === COMMENT) continue;
      const problem = entries.has(key) ? `has "${key}" twice. Keep one.` : refuseKey(key);
      if (problem) new Field(this.source, name, this.path).fail(problem);
      entries.set(key, new Field(this.source, value, this.path ? `${this.path}.${key}` : key));
    }
    return entries;
  }

  object<Key extends string>(keys: readonly Key[]): Partial<Record<Key, Field>> {
    const known = keys.join(', ');
    const entries = this.entries(`an object with any of ${known}`, (key) =>
      keys.some((other) => other === key)
        ? undefined
        : `has the unknown key "${key}".${didYouMean(key, keys)} The keys are ${known}.`,
    );
    return Object.fromEntries(entries) as Partial<Record<Key, Field>>;
  }
}
