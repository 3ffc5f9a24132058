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

  /** An object that holds no token is returned as it is, not as a copy. */
  resolve(value: unknown): Json | undefined {
    if (typeof value === 'string') return this.text(value);
    if (value === undefined || value === null || typeof value === 'boolean') return value;
    if (typeof value === 'object' && !Array.isArray(value)) return this.object(value as JsonObject);
    if (Token.isUnresolved(value)) return this.token(value);
    if (!Array.isArray(value)) return value as Json;
    return value.map((item) => this.resolve(item)).filter((item) => item !== undefined);
  }

  private object(object: JsonObject): Json | undefined {
    if (Tokenization.isResolvable(object)) return this.token(object);
    let copy: Record<string, Json | undefined> | undefined;
    for (const key of Object.keys(object)) {
      // CDKTF's comment is a third of a small resource, and is no expression.
      if (key === '//') continue;
      // A token for a map is an object with a marker for its key.
      if (MAY_HOLD_TOKEN.test(key)) return this.token(object);
      const item = this.resolve(object[key]);
      if (item !== object[key]) (copy ??= { ...object })[key] = item;
    }
    return copy ?? object;
  }

  private text(text: string): Json | undefined {
    if (!MAY_HOLD_TOKEN.test(text)) return text;
    if (!this.strings.has(text)) this.strings.set(text, this.token(text));
    return this.strings.get(text);
  }

  private token(token: unknown): Json | undefined {
    return Tokenization.resolve(token, { scope: this.stack, resolver }) as Json | undefined;
  }
}

/** Two reads of one attribute are different tokens, but have the same spelling. */
export function spellingOf(scope: IConstruct, id: string): string {
  return JSON.stringify(new TokenResolver(TerraformStack.of(scope)).resolve(id)).toLowerCase();
}
