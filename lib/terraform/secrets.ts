import { escape } from 'node:querystring';
import { append } from './collections';
import { isMap, isTuple, Unknown, type Value } from './values';

/** A shorter secret would match by chance inside other words. */
const SEARCHABLE = 4;

/**
 * Sensitive values. Marks alone would not do: a resource's ID repeats its sensitive name unmarked,
 * and a rule may quote part of a value, in lower case.
 */
export class Secrets {
  private readonly values = new Set<string>();
  private readonly byPrefix = new Map<string, string[]>();
  private readonly publicNames = new Set<string>();
  private readonly hiddenKeys = new Map<string, string>();
  private joined?: string;

  add(value: Value): void {
    if (isMap(value) || isTuple(value)) for (const item of value.values()) this.add(item);
    const choice = value instanceof Unknown ? value.choice : undefined;
    if (choice) this.add([choice.whenTrue, choice.whenFalse]);
    if (typeof value !== 'string' && typeof value !== 'number') return;
    const secret = String(value).trim().toLowerCase();
    if (secret === '' || this.values.has(secret)) return;
    this.values.add(secret);
    this.joined = undefined;
    if (secret.length >= SEARCHABLE) append(this.byPrefix, secret.slice(0, SEARCHABLE), secret);
  }

  /** Takes the result of a function that was given a secret, unless the secret still shows in it. */
  addDerived(result: Value, operands: readonly Value[]): void {
    const showsOne = (value: Value) => typeof value === 'string' && this.occurIn(value);
    if (typeof result !== 'number' && operands.some(showsOne) && !showsOne(result))
      this.add(result);
  }

  /** What stands in addresses for a `for_each` key that holds a secret. */
  substituteFor(key: string): string | undefined {
    if (!this.hiddenKeys.has(key) && this.occurIn(key))
      this.hiddenKeys.set(key, `(sensitive ${this.hiddenKeys.size + 1})`);
    return this.hiddenKeys.get(key);
  }

  /** A cluster's credentials spell out its name, which does not make that name a secret. */
  addPublicName(name: string): void {
    this.publicNames.add(name.toLowerCase());
  }

  /** A value as a message may quote it. */
  conceal(text: string): string {
    const lower = text.toLowerCase();
    this.joined ??= [...this.values].join('\0');
    const isPartOfOne = lower !== '' && !this.publicNames.has(lower) && this.joined.includes(lower);
    return isPartOfOne || this.occurIn(lower) ? '(sensitive)' : text;
  }

  /** A longer text, such as a provider's error, with each secret in it replaced. */
  redact(text: string): string {
    const lower = text.toLowerCase();
    const patterns = [...this.values]
      .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), escape(secret)])
      .filter((spelling) => lower.includes(spelling.toLowerCase()))
      .sort((a, b) => b.length - a.length)
      .map((spelling) => {
        const pattern = spelling.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
        return spelling.length < SEARCHABLE ? `(?<![a-z\\d])${pattern}(?![a-z\\d])` : pattern;
      });
    return patterns.length > 0
      ? text.replace(new RegExp(patterns.join('|'), 'gi'), '(sensitive)')
      : text;
  }

  occurIn(given: string): boolean {
    if (this.values.size === 0) return false;
    const text = given.toLowerCase();
    if ([text, ...text.split(/[^\p{L}\p{N}]+/u)].some((word) => this.values.has(word))) return true;
    for (let at = 0; at + SEARCHABLE <= text.length; at++) {
      const candidates = this.byPrefix.get(text.slice(at, at + SEARCHABLE));
      if (candidates?.some((secret) => text.startsWith(secret, at))) return true;
    }
    return false;
  }
}
