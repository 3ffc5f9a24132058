// The `type` of a variable.
import { oncePer } from '../memoized';
import { asReference } from '../syntax/references';
import type { Expression } from '../syntax/tree';
import { spellingOf, type Value } from '../values';
import { evaluate } from './evaluate';
import { NO_NAMES } from './scope';
import type { Type } from './types';

const PRIMITIVES = ['string', 'number', 'bool'] as const;
const COLLECTIONS = ['list', 'set', 'map'] as const;

export function typeIn(constraint: Expression | undefined): Type {
  return constraint ? readOnce(constraint) : 'any';
}

/** Whether text from the command line or the environment is the value itself, and not an expression. */
export function takesText(constraint: Expression | undefined): boolean {
  return !constraint || PRIMITIVES.some((type) => type === typeIn(constraint));
}

const readOnce = oncePer(read);

function read(constraint: Expression): Type {
  const isCall = constraint.kind === 'call';
  const name = isCall ? constraint.name : asReference(constraint)?.[0];
  const [inner] = isCall ? constraint.parameters : [];
  const kind = COLLECTIONS.find((each) => each === name);
  if (kind) return { kind, element: typeIn(inner) };
  if (name === 'optional') return typeIn(inner);
  if (inner?.kind === 'tuple') return { kind: 'tuple', items: inner.items.map(typeIn) };
  if (inner?.kind !== 'object') return PRIMITIVES.find((each) => each === name) ?? 'any';

  const attributes = new Map<string, Type>();
  const defaults = new Map<string, Value>();
  for (const { key, value } of inner.items) {
    const attribute = spellingOf(evaluate(key, NO_NAMES)) ?? '';
    attributes.set(attribute, typeIn(value));
    const fallback = value.kind === 'call' && value.name === 'optional' && value.parameters[1];
    if (fallback) defaults.set(attribute, evaluate(fallback, NO_NAMES));
  }
  return { kind: 'object', attributes, defaults };
}
