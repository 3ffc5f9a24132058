import { DefaultTokenResolver, StringConcat, TerraformStack, Token, Tokenization } from 'cdktf';
import type { IConstruct } from 'constructs';
import type { Json, JsonObject } from '../terraform/json';

/** Every token in text has a brace, but for a number, which has this exponent. */
const MAY_HOLD_TOKEN = /\{|e\+298/;

const resolver = new DefaultTokenResolver(new StringConcat());

/**
 * Turns tokens into the Terraform expressions that they stand for. CDKTF's resolver builds a
 * context for every key and value, so it is handed only the tokens themselves.
 */
export class TokenResolver {
  private readonly strings = new Map<string, Json | undefined>();

  constructor(private readonly stack: TerraformStack) {}

  /** What holds no token is returned as it is, not as a copy. */
  resolve(value: unknown): Json | undefined {
    if (typeof value === 'string') return this.text(value);
    if (value === undefined || value === null || typeof value === 'boolean') return value;
    if (typeof value === 'object' && !Array.isArray(value)) return this.object(value);
    if (Token.isUnresolved(value)) return this.token(value);
    if (!Array.isArray(value)) return value as Json;
    const items = Array.from(value, (item) => this.resolve(item) ?? null);
    return items.every((item, at) => item === value[at]) ? (value as Json) : items;
  }

  private object(object: object): Json | undefined {
    if (Tokenization.isResolvable(object)) return this.token(object);
    const given = object as JsonObject;
    const keys = Object.keys(given);
    // A token for a map is an object with a marker for its key.
    if (keys.some(mayHoldToken) && Token.isUnresolved(object)) return this.token(object);
    const items = keys.map((key) => this.resolve(given[key]));
    if (keys.every((key, at) => items[at] === given[key] && this.text(key) === key)) return given;

    const resolved: Record<string, Json | undefined> = {};
    for (const [at, key] of keys.entries()) {
      const name = this.text(key);
      if (typeof name === 'string') resolved[name] = items[at];
    }
    return resolved;
  }

  private text(text: string): Json | undefined {
    if (!mayHoldToken(text)) return text;
    if (!this.strings.has(text)) this.strings.set(text, this.token(text));
    return this.strings.get(text);
  }

  private token(token: unknown): Json | undefined {
    return Tokenization.resolve(token, { scope: this.stack, resolver }) as Json | undefined;
  }
}

const mayHoldToken = (text: string) => MAY_HOLD_TOKEN.test(text);

/** Two reads of one attribute are different tokens, but have the same spelling. */
export function spellingOf(scope: IConstruct, id: string): string {
  return JSON.stringify(new TokenResolver(TerraformStack.of(scope)).resolve(id)).toLowerCase();
}
