import { evaluate } from '../evaluation/evaluate';
import { replaceSymbols, withoutDoubt } from '../symbols';
import { fromSpelling, isMap, isTuple, Unknown, type Value } from '../values';
import { literalIn } from './module';
import type { ModuleInstance } from './module-instance';

export type Settle = <V extends Value | undefined>(value: V) => V | Value;

/** Where defaults may change, those that are text go into finished values only, and decide nothing. */
export function presumeDefaults(root: ModuleInstance): Settle {
  const texts = new Map<string, string>();
  const note = (open: Value, value: Value) => {
    if (!(open instanceof Unknown)) return;
    if (typeof value === 'string' && value !== '') texts.set(open.spelling, value);
    else if (isMap(value) || isTuple(value))
      for (const [key, item] of value.entries()) note(open.at(key), item);
  };
  for (const { kind, name, body, address } of root.call.declarations.values()) {
    const isOpen = kind === 'variable' && root.context.mayChange?.(name);
    const fallback = isOpen ? body.attributes.get('default') : undefined;
    if (fallback && literalIn(body, 'sensitive') !== 'true')
      note(root.read(address), evaluate(fallback.value, root));
  }

  const settle: Settle = (value) => {
    if (isTuple(value)) return value.map(settle);
    if (isMap(value))
      return new Map([...value.entries()].map(([key, item]) => [key, settle(item)]));
    if (!(value instanceof Unknown)) return value;
    const spelling = replaceSymbols(
      value.spelling,
      (symbol) => texts.get(withoutDoubt(symbol)) ?? symbol,
    );
    return spelling === value.spelling ? value : fromSpelling(spelling, value.inputs);
  };
  return texts.size > 0 ? settle : (value) => value;
}
