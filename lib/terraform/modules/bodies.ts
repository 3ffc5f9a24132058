import { unique } from '../collections';
import { elementsOf } from '../evaluation/operands';
import { evaluate } from '../evaluation/evaluate';
import { NO_NAMES, type Scope, withNames } from '../evaluation/scope';
import { eachOutcome, opaque } from '../evaluation/unknowns';
import { iteratorOf } from '../syntax/references';
import type { BlockSyntax, Body } from '../syntax/tree';
import { isMap, isTuple, Unknown, type Value } from '../values';
import { blocksIn, nameOf } from './module';

export function namesIn({ attributes, blocks }: Body): string[] {
  const names = [...attributes.keys()];
  return blocks.length > 0 ? unique([...names, ...blocks.map(nameOf)]) : names;
}

export function hasMember({ attributes, blocks }: Body, name: string): boolean {
  return attributes.has(name) || blocks.some((block) => nameOf(block) === name);
}

/** A switch such as `sensitive`, which may be any expression that refers to nothing. */
export function isOn(body: Body, name: string): boolean {
  const value = memberOf(body, name, NO_NAMES);
  return value === true || value === 'true';
}

export function argumentOf(body: Body, name: string, scope: Scope): Value | undefined {
  const attribute = body.attributes.get(name);
  return attribute && evaluate(attribute.value, scope);
}

/** An argument, or the nested blocks of a type as a tuple of maps. */
export function memberOf(body: Body, name: string, scope: Scope): Value | undefined {
  const value = argumentOf(body, name, scope);
  const blocks = body.blocks.filter((block) => nameOf(block) === name);
  if (blocks.length === 0) return value;
  const groups = blocks.map((block) => instancesOf(block, scope));
  const [only] = groups;
  if (only instanceof Unknown && groups.length === 1 && value === undefined) return only;
  return [value ?? [], ...groups].flat();
}

function mapOf(body: Body, scope: Scope): Value {
  const map = new Map<string, Value>();
  for (const name of namesIn(body)) map.set(name, memberOf(body, name, scope) ?? null);
  return map;
}

function instancesOf({ type, labels, body }: BlockSyntax, scope: Scope): Value {
  if (type !== 'dynamic') return [mapOf(body, scope)];
  const [content] = blocksIn(body, 'content');
  const collection = body.attributes.get('for_each');
  if (!content || !collection) return [];
  const iterator = iteratorOf(labels[0] ?? '', body);

  return eachOutcome(evaluate(collection.value, scope), (items) => {
    scope.secrets?.addKeysOf(items);
    // One block stands for all those of a collection that is not known.
    const some = items instanceof Unknown ? [[opaque('key', [items]), items.at('*')] as const] : [];
    return (isMap(items) || isTuple(items) ? elementsOf(items) : some).map(([key, value]) => {
      const item = new Map([
        ['key', key],
        ['value', value],
      ]);
      return mapOf(content.body, withNames(scope, new Map([[iterator, item]])));
    });
  });
}
