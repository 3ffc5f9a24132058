import type { Json } from './json';

/** The part of Terraform's expression language that can name a parent. */
export type Expression =
  | { readonly kind: 'constant'; readonly value: Json }
  | { readonly kind: 'template'; readonly text: string }
  | { readonly kind: 'list'; readonly items: readonly Expression[] }
  | { readonly kind: 'call'; readonly name: string; readonly parameters: readonly Expression[] }
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'access'; readonly target: Expression; readonly steps: readonly Step[] };

/** An attribute name, or an index. */
export type Step = string | Expression;

const TOKEN = /\s*("(?:[^"\\]|\\.)*"|\d+|[\p{L}_][\p{L}\p{N}_-]*|\S)/gu;
const NAME = /^[\p{L}_]/u;
const MAX_NESTING = 32;
const MAX_LENGTH = 1_000_000;
const KEYWORDS = new Map<string, Json>([
  ['true', true],
  ['false', false],
  ['null', null],
]);

/** Returns nothing for operators, conditionals, `for`, splats and object literals. */
export function parseExpression(source: string): Expression | undefined {
  if (source.length > MAX_LENGTH) return undefined;
  const tokens = Array.from(source.matchAll(TOKEN), (match) => match[1] ?? '').reverse();
  const expression = parse(tokens, 0);
  return tokens.length === 0 ? expression : undefined;
}

function take(tokens: string[], expected: string): boolean {
  return tokens.at(-1) === expected && tokens.pop() !== undefined;
}

function parse(tokens: string[], depth: number): Expression | undefined {
  const target = depth < MAX_NESTING ? parseTerm(tokens, depth + 1) : undefined;
  if (!target) return undefined;
  const steps: Step[] = [];
  for (;;) {
    if (take(tokens, '.')) {
      const name = tokens.pop() ?? '';
      if (NAME.test(name)) steps.push(name);
      else if (/^\d/.test(name)) steps.push({ kind: 'constant', value: Number(name) });
      else return undefined;
    } else if (take(tokens, '[')) {
      const index = parse(tokens, depth + 1);
      if (!index || !take(tokens, ']')) return undefined;
      steps.push(index);
    } else return steps.length > 0 ? { kind: 'access', target, steps } : target;
  }
}

function parseTerm(tokens: string[], depth: number): Expression | undefined {
  const token = tokens.pop() ?? '';
  if (token === '(') {
    const inner = parse(tokens, depth);
    return take(tokens, ')') ? inner : undefined;
  }
  if (token === '[') {
    const items = parseList(tokens, ']', depth);
    return items && { kind: 'list', items };
  }
  if (token.length > 1 && token.startsWith('"')) {
    return { kind: 'template', text: token.slice(1, -1).replace(/\\(["\\])/g, '$1') };
  }
  if (/^\d/.test(token)) return { kind: 'constant', value: Number(token) };
  const keyword = KEYWORDS.get(token);
  if (keyword !== undefined) return { kind: 'constant', value: keyword };
  if (!NAME.test(token)) return undefined;
  if (!take(tokens, '(')) return { kind: 'name', name: token };
  const parameters = parseList(tokens, ')', depth);
  return parameters && { kind: 'call', name: token, parameters };
}

function parseList(tokens: string[], closer: string, depth: number): Expression[] | undefined {
  const items: Expression[] = [];
  while (!take(tokens, closer)) {
    const item = parse(tokens, depth);
    if (!item || !(take(tokens, ',') || tokens.at(-1) === closer)) return undefined;
    items.push(item);
  }
  return items;
}
