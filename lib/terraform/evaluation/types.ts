import { asReference } from '../syntax/references';
import type { Expression } from '../syntax/tree';
import { isMap, isTuple, Unknown, type Value } from '../values';
import { flag, number, setOf, spelled, text } from './conversions';
import { evaluate } from './evaluate';
import { attempt, eachOutcome } from './unknowns';

const PRIMITIVES = new Map<unknown, (value: Value) => Value>([
  ['string', text],
  ['number', number],
  ['bool', flag],
]);
const NO_NAMES = { resolve: () => undefined };

/** Converts to a type constraint, with the defaults of `optional()`. What does not fit stays as it is. */
export function convert(given: Value, type: Expression | undefined): Value {
  return eachOutcome(given, (value) => {
    if (value === null || value instanceof Unknown || !type) return value;
    if (type.kind !== 'call') {
      const primitive = PRIMITIVES.get(asReference(type)?.[0]);
      return (primitive && attempt(() => primitive(value))) ?? value;
    }
    const [inner] = type.parameters;
    if (isTuple(value)) {
      const typeAt = (index: number) => (inner?.kind === 'tuple' ? inner.items[index] : inner);
      const items = value.map((item, index) => convert(item, typeAt(index)));
      return type.name === 'set' ? setOf(items) : items;
    }
    if (!isMap(value)) return value;
    if (inner?.kind !== 'object')
      return new Map(Array.from(value, ([key, item]) => [key, convert(item, inner)]));
    return new Map(
      inner.items.map(({ key, value: member }) => {
        const name = spelled(evaluate(key, NO_NAMES));
        const isOptional = member.kind === 'call' && member.name === 'optional';
        const [memberType, fallback] = isOptional ? member.parameters : [member];
        const item = value.get(name) ?? (fallback ? evaluate(fallback, NO_NAMES) : null);
        return [name, convert(item, memberType)];
      }),
    );
  });
}

/** Whether text from the command line or the environment is the value itself, and not an expression. */
export function takesText(type: Expression | undefined): boolean {
  return !type || PRIMITIVES.has(asReference(type)?.[0]);
}
