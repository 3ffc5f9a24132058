// `variable.value`, `module.get()` and many `Fn` results are typed `any`, and are objects or strings
// whatever they stand for. These encode them as the type that a prop declares, and leave the rest.
import { Token, Tokenization } from 'cdktf';

export function asText<T extends string | undefined>(value: T): T {
  return Tokenization.isResolvable(value) ? (Token.asString(value) as T) : value;
}

export function asTexts<T extends readonly string[] | undefined>(list: T): T;
export function asTexts(list: readonly string[] | undefined): unknown {
  if (Array.isArray(list)) return list.map(asText<string>);
  return Token.isUnresolved(list) ? Token.asList(list) : list;
}
