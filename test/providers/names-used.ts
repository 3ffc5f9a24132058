import { Inventory } from '../../lib/hazards/inventory';
import { Resource } from '../../lib/hazards/resource';
import { selectorOf } from '../../lib/hazards/selectors';
import { builtInRules } from '../../lib/providers';
import { PARENTS } from '../../lib/providers/general/name-links';
import { USERS } from '../../lib/providers/general/replacements';
import { providerNameOf } from '../../lib/terraform/addresses';
import { changed, documentOf } from './case';
import { cases } from './cases';
import { hasPath } from './provider-schema';
import type { Schema, SchemaBlock } from './provider-schema';
import { inventoryOf, only, review } from './review';

/** Every `[type, selector or condition]` of the checks. */
export const selectors = builtInRules
  .flatMap(({ checks }) => checks)
  .flatMap((check) =>
    ['members', 'dependents', 'prerequisites', 'later', 'earlier', 'resources', 'names'].flatMap(
      (key) => Object.entries(check[key] ?? {}),
    ),
  );

/** A body that sets everything, so that a selector takes the branches that an empty one skips. */
function everything(block: SchemaBlock | undefined) {
  return Object.fromEntries([
    ...Object.keys(block?.attributes ?? {})
      .filter((name) => name !== 'id')
      .map((name) => [name, 'x']),
    ...Object.entries(block?.block_types ?? {}).map(([name, nested]) => [
      name,
      everything(nested.block),
    ]),
  ]);
}

/** Selectors are functions, so the types and arguments that they name show only when they run. */
export function namesUsed(schema: Schema): { asked: string[]; read: Set<string> } {
  const isOwn = (type: string) =>
    schema.has(`provider.${providerNameOf(type.replace(/^data\./, ''))}`);
  const read = new Set<string>();
  const lookups = [
    jest.spyOn(Inventory.prototype, 'resources'),
    jest.spyOn(Resource.prototype, 'idByName'),
  ];
  const typesAsked = () =>
    [...new Set(lookups.flatMap(({ mock }) => mock.calls.map(([type]) => type)))].filter(isOwn);
  for (const method of ['text', 'texts', 'has', 'attribute'] as const) {
    const original = Resource.prototype[method];
    jest.spyOn(Resource.prototype, method).mockImplementation(function (this: Resource, path) {
      const type = `${this.block.kind === 'data' ? 'data.' : ''}${this.block.type}`;
      // An azapi resource holds its parent's ID under that parent's type.
      if (isOwn(type) && !/^(azurerm_|lifecycle\.)/.test(path)) read.add(`${type} ${path}`);
      return original.call(this, path) as never;
    });
  }
  for (const { rule, stack, nearMisses } of cases) {
    for (const change of [{}, ...Object.values(nearMisses)])
      review(documentOf(changed(stack, change)), only(rule));
  }
  // With every type in one stack, a selector that looks beyond its resource reads the others too.
  const types = typesAsked().filter((type) => schema.has(type));
  for (const bodyOf of [() => ({}), everything]) {
    const section = (prefix: string) =>
      Object.fromEntries(
        types
          .filter((type) => schema.has(prefix + type) && !type.startsWith('data.'))
          .map((type) => [type, { it: bodyOf(schema.get(prefix + type)) }]),
      );
    const inventory = inventoryOf({ resource: section(''), data: section('data.') });
    for (const [type, selector] of selectors.filter(([each]) => isOwn(each))) {
      if (selector !== true)
        inventory.resources(type).forEach((each) => selectorOf(selector)(each));
    }
  }
  const asked = typesAsked();
  jest.restoreAllMocks();
  return { asked, read };
}

/** The entries of the general rules' tables, for this schema's providers, that fit nothing in it. */
export function absentFromTables(schema: Schema): string[] {
  const types = [...schema.keys()];
  const entries = [
    ...PARENTS.flatMap(({ types: parents, name = 'name', namedBy }) => [
      ...parents.map((type) => [type, name]),
      ...Object.entries(namedBy).flatMap(([start, paths]) => paths.map((path) => [start, path])),
    ]),
    ...Object.values(USERS).flatMap(Object.entries),
  ];
  const fits = ([start, path]: string[]) =>
    types.some((type) => type.startsWith(start) && hasPath(schema.get(type), path));
  return entries
    .filter(([start]) => schema.has(`provider.${providerNameOf(start)}`))
    .filter((entry) => !fits(entry))
    .map((entry) => entry.join(' '));
}
