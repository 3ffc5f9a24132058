import type { Key } from '../values';
import type { Body, Expression } from './tree';

/** The steps from a name that are known without evaluating: `a.b["x"].id` up to its first computed key. */
export type Reference = readonly Key[];

const NONE: ReadonlySet<string> = new Set();

/** What an expression or a body refers to, without the names that `for` and `dynamic` bind. */
export function referencesIn(node: Expression | Body): Reference[] {
  const found: Reference[] = [];
  if ('kind' in node) collect(node, NONE, found);
  else collectInBody(node, NONE, found);
  return found;
}

/** The steps of an expression that is nothing but a reference. */
export function asReference(expression: Expression | undefined): Reference | undefined {
  switch (expression?.kind) {
    case 'name':
      return [expression.name];
    case 'attribute':
      return asReference(expression.target)?.concat(expression.name);
    case 'index': {
      const key = expression.key.kind === 'literal' ? expression.key.value : undefined;
      const isKey = typeof key === 'string' || typeof key === 'number';
      return isKey ? asReference(expression.target)?.concat(key) : undefined;
    }
    default:
      return undefined;
  }
}

/** The name by which a dynamic block's content reads its item. */
export function iteratorOf(label: string, { attributes }: Body): string {
  return String(asReference(attributes.get('iterator')?.value)?.[0] ?? label);
}

function collectInBody(
  body: Body,
  bound: ReadonlySet<string>,
  found: Reference[],
  kind = '',
): void {
  // `ignore_changes` names arguments, in the form of references.
  for (const { name, value } of body.attributes.values())
    if (kind !== 'lifecycle' || name !== 'ignore_changes') collect(value, bound, found);
  for (const { type, labels, body: inner } of body.blocks) {
    if (type !== 'dynamic') {
      collectInBody(inner, bound, found, type);
      continue;
    }
    collect(inner.attributes.get('for_each')?.value, bound, found);
    const names = new Set([...bound, iteratorOf(labels[0] ?? '', inner)]);
    for (const content of inner.blocks) collectInBody(content.body, names, found);
  }
}

function collect(
  node: Expression | undefined,
  bound: ReadonlySet<string>,
  found: Reference[],
): void {
  if (!node || node.kind === 'literal') return;
  const reference = asReference(node);
  if (reference) {
    if (!bound.has(String(reference[0]))) found.push(reference);
  } else if (node.kind === 'for') {
    collect(node.collection, bound, found);
    const names = new Set([...bound, node.valueName, node.keyName ?? node.valueName]);
    for (const part of [node.key, node.value, node.condition]) collect(part, names, found);
  } else {
    for (const child of childrenOf(node)) collect(child, bound, found);
  }
}

function childrenOf(node: Expression): readonly Expression[] {
  switch (node.kind) {
    case 'template':
      return node.parts;
    case 'interpolation':
      return [node.inner];
    case 'join':
      return [node.items];
    case 'tuple':
      return node.items;
    case 'object':
      return node.items.flatMap(({ key, value }) => [key, value]);
    case 'attribute':
      return [node.target];
    case 'index':
      return [node.target, node.key];
    case 'splat':
      return [node.target, node.each];
    case 'call':
      return node.parameters;
    case 'unary':
      return [node.operand];
    case 'binary':
      return [node.left, node.right];
    case 'conditional':
      return [node.condition, node.whenTrue, node.whenFalse];
    default:
      return [];
  }
}
