import { keyOf, parseTraversal, type Step } from '../../terraform/addresses';
import { isList, isObject, type Json, property } from '../../terraform/json';
import type { Key } from '../../terraform/values';

export function spell(steps: readonly Step[]): string {
  return steps
    .map((step) => (typeof step === 'string' ? `.${step}` : `[${JSON.stringify(step.index)}]`))
    .join('');
}

export function childOf(value: Json | undefined, key: Key): Json | undefined {
  if (isList(value)) return value[Number(key)];
  return isObject(value) ? property(value, String(key)) : undefined;
}

export function valueAt(value: Json | undefined, path: readonly Step[]): Json | undefined {
  return path.reduce((parent, step) => childOf(parent, keyOf(step)), value);
}

export function stringsIn(value: Json | undefined): string[] {
  return isList(value) ? value.filter((item) => typeof item === 'string') : [];
}

/** A plan reduces each expression to its value or to the references in it. */
export function isExpression(value: Json | undefined): boolean {
  if (!isObject(value)) return false;
  return 'constant_value' in value || stringsIn(value.references).length > 0;
}

/** The references of an expression, or of all the expressions in a block. */
export function referenceTextsIn(value: Json | undefined): string[] {
  if (typeof value !== 'object' || value === null) return [];
  if (!isExpression(value)) return Object.values(value).flatMap(referenceTextsIn);

  // Each reference is followed by its own beginnings: `a.b[0].id`, `a.b[0]`, `a.b`.
  const listed = stringsIn(childOf(value, 'references'));
  return listed.filter((reference, at) => {
    const before = listed[at - 1] ?? '';
    return !before.startsWith(`${reference}.`) && !before.startsWith(`${reference}[`);
  });
}

export function referencesIn(value: Json | undefined): Step[][] {
  return referenceTextsIn(value).map(parseTraversal);
}

export function entriesOf(value: Json | undefined): [string, Json | undefined][] {
  return isObject(value) ? Object.entries(value) : [];
}

/** Whether a part of `after_unknown` marks anything. */
export function holdsUnknown(marks: Json | undefined): boolean {
  return typeof marks === 'object' && marks !== null
    ? Object.values(marks).some(holdsUnknown)
    : marks === true;
}

/** Splits a reference to a resource or data source into its name within the module and the rest. */
export function splitResource(steps: readonly Step[]): { name: string; rest: Step[] } {
  const length = steps[0] === 'data' ? 3 : 2;
  return { name: steps.slice(0, length).map(keyOf).join('.'), rest: steps.slice(length) };
}
