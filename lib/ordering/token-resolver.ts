import { DefaultTokenResolver, StringConcat, TerraformStack, Token, Tokenization } from 'cdktf';
import type { IConstruct } from 'constructs';
import type { Json } from '../terraform/json';
import { holdsToken } from './token-markers';

const resolver = new DefaultTokenResolver(new StringConcat());

/**
 * Turns tokens into the Terraform expressions that they stand for. CDKTF's resolver builds a
 * context for every key and value, so it is handed only the tokens themselves.
 */
export class TokenResolver {
  private readonly strings = new Map<string, Json | undefined>();

  constructor(private readonly stack: TerraformStack) {}

  resolve(value: unknown): Json | undefined {
    if (typeof value === 'string') return this.text(value);
    if (value === undefined || value === null || typeof value === 'boolean') return value;
    if (Token.isUnresolved(value)) return this.token(value);
    if (typeof value !== 'object') return value as Json;
    if (Array.isArray(value)) return value.flatMap((item) => [this.resolve(item) ?? null]);

    const resolved: Record<string, Json> = {};
    for (const [key, item] of Object.entries(value)) {
      const [name, json] = [this.text(key), this.resolve(item)];
      if (json !== undefined && typeof name === 'string') resolved[name] = json;
    }
    return resolved;
  }

  private text(text: string): Json | undefined {
    if (!text.includes('{') && !holdsToken(text)) return text;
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
