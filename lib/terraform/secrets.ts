import { escape } from 'node:querystring';
import { append } from './collections';
import { isSymbolic, readable, symbolsIn } from './symbols';
import { isMap, isTuple, textOf, Unknown, type Value } from './values';

/** A shorter secret would match by chance inside other words. */
const SEARCHABLE = 4;

/** Leaves out letter case, and the characters that symbols and addresses escape or replace. */
const comparable = (text: string) =>
  text
    .toLowerCase()
    .replaceAll('∕', '/')
    // Written out, that character would double the size of the bundle's text in memory.
    .replace(/[\\«»\u2039$%]/g, '');

/**
 * The sensitive values of an estate, kept as text to search for. Marks on values would not be enough:
 * a resource's ID repeats its sensitive name unmarked, and a rule may quote a part of a value.
 */
export class Secrets {
  /** In their `comparable` form. */
  private readonly values = new Set<string>();
  private readonly written = new Set<string>();
  private readonly byPrefix = new Map<string, string[]>();
  /**
   * The keys of sensitive maps. One is hidden once an expression has read it as a value. Until then
   * it is most likely an attribute such as `name`, and hiding that word everywhere would help nobody.
   */
  private readonly keys = new Map<string, 'unread' | 'hidden' | 'public'>();
  private readonly publicNames = new Set<string>();
  private readonly substitutes = new Map<string, string>();
  private joined?: string;
  private wasUsed = false;

  add(value: Value): void {
    if (isMap(value))
      for (const key of Array.from(value.keys(), comparable))
        if (!this.keys.has(key)) this.keys.set(key, 'unread');
    if (isMap(value) || isTuple(value)) for (const item of value.values()) this.add(item);
    else if (value instanceof Unknown) this.addKnownPartsOf(value);
    else if (typeof value === 'string' || typeof value === 'number') {
      const written = textOf(value).trim();
      if (this.keys.get(comparable(written)) === 'hidden') this.keys.delete(comparable(written));
      this.hide(written);
    }
  }

  /** Takes the result of an operation on a secret, unless the secret can still be found in it. */
  addDerived(result: Value, operands: readonly Value[]): void {
    if (this.values.size === 0) return;
    const showsOne = (value: Value) => typeof value === 'string' && this.occurIn(value);
    const isSecretNumber = (value: Value) =>
      typeof value === 'number' && this.values.has(textOf(value));
    const isSecret = (value: Value) => showsOne(value) || isSecretNumber(value);
    if (!operands.some(isSecret)) return;
    this.markUse();
    if (typeof result !== 'number' && !showsOne(result)) this.add(result);
  }

  /** A boolean has no text to search for, so this tells whether working it out used a secret. */
  watch(compute: () => Value): { value: Value; usesSecret: boolean } {
    const before = this.wasUsed;
    this.wasUsed = false;
    try {
      return { value: compute(), usesSecret: this.wasUsed };
    } finally {
      this.wasUsed = before;
    }
  }

  /** Tells the innermost `watch` that a secret was used. */
  markUse(): void {
    this.wasUsed = true;
  }

  /** Takes what a secret condition chose. Numbers stay: a hidden 1 would hide every name with a 1 in it. */
  addChosen(value: Value): void {
    this.markUse();
    if (isMap(value) || isTuple(value)) for (const item of value.values()) this.addChosen(item);
    else if (typeof value !== 'number') this.add(value);
  }

  /** Call it when an expression takes the keys of a collection as values. */
  addKeysOf(collection: Value | undefined): void {
    if (this.keys.size === 0 || !isMap(collection)) return;
    for (const written of collection.keys()) {
      const key = comparable(written);
      if (this.keys.get(key) !== 'unread' || this.values.has(key)) continue;
      this.keys.set(key, 'hidden');
      this.hide(written);
    }
  }

  /** `nonsensitive` makes keys public, so that addresses read as Terraform prints them. Values stay hidden. */
  releaseKeysIn(value: Value): void {
    const texts = isMap(value) ? [...value.keys()] : [value].flat();
    for (const key of texts.filter((text) => typeof text === 'string').map(comparable)) {
      if (this.keys.get(key) === 'hidden') this.values.delete(key);
      if (this.keys.has(key)) this.keys.set(key, 'public');
    }
    this.joined = undefined;
  }

  /** What stands in addresses for a `for_each` key that holds a secret. */
  substituteFor(key: string): string | undefined {
    if (!this.substitutes.has(key) && this.occurIn(key))
      this.substitutes.set(key, `(sensitive ${this.substitutes.size + 1})`);
    return this.substitutes.get(key);
  }

  /** A cluster's credentials spell out its name, which does not make that name a secret. */
  addPublicName(name: string): void {
    this.publicNames.add(comparable(name));
  }

  /** A value as a message may quote it. */
  conceal(given: string): string {
    const text = comparable(given);
    this.joined ??= [...this.values].join('\0');
    const isPartOfOne = text !== '' && !this.publicNames.has(text) && this.joined.includes(text);
    return isPartOfOne || this.occurIn(text) ? '(sensitive)' : given;
  }

  /** A longer text, such as a provider's error, with each secret in it replaced. */
  redact(text: string): string {
    const lower = text.toLowerCase();
    const patterns = [...this.written]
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
    const text = comparable(given);
    if ([text, ...text.split(/[^\p{L}\p{N}]+/u)].some((word) => this.values.has(word))) return true;
    const standsAt = (at: number) => (secret: string) =>
      text.startsWith(secret, at) && this.values.has(secret);
    for (let at = 0; at + SEARCHABLE <= text.length; at++)
      if (this.byPrefix.get(text.slice(at, at + SEARCHABLE))?.some(standsAt(at))) return true;
    return false;
  }

  private addKnownPartsOf({ choice, spelling }: Unknown): void {
    if (choice) this.add([choice.whenTrue, choice.whenFalse]);
    else if (isSymbolic(spelling) && symbolsIn(spelling).join('') !== spelling)
      this.add(readable(spelling));
  }

  private hide(written: string): void {
    const secret = comparable(written);
    if (written !== '') this.written.add(written);
    if (secret === '' || this.values.has(secret)) return;
    this.values.add(secret);
    this.joined = undefined;
    if (secret.length >= SEARCHABLE) append(this.byPrefix, secret.slice(0, SEARCHABLE), secret);
  }
}
