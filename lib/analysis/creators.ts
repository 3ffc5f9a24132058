// Which declared resources are the parent that another names.
import type { Inventory } from '../hazards/inventory';
import type { Match } from '../hazards/parents';
import type { Providers } from '../hazards/provider';
import type { Resource } from '../hazards/resource';
import { append, unique } from '../terraform/collections';
import { type Configured, isManaged } from '../terraform/estate';
import { memoized, oncePer } from '../terraform/memoized';
import { isSymbolic, leadingSymbol, symbol } from '../terraform/symbols';

const ANYTHING = symbol('', '');

type Stacks = readonly Inventory[];

const alone = oncePer((stack: Inventory): Stacks => [stack]);

/** The managed resources of a stack that are the parent in a match, or else its nearest holder. */
export function creatorsOf(match: Match, stack: Inventory): readonly Resource[] {
  return creatorsAmong(match, alone(stack));
}

/** The same in several stacks, which are indexed once for each list. */
export function creatorsAmong({ resource, parent }: Match, stacks: Stacks): readonly Resource[] {
  // A selector may put a label before an ID, and further segments after it.
  const key = resource.inventory.keyOf(withoutLabel(parent), resource);
  const indexes = typesThatMayHave(key, stacks).map(declaredIn(stacks));
  const segments = key.split('/');
  for (let length = segments.length; length > 0 && indexes.length > 0; length--) {
    const id = segments.slice(0, length).join('/');
    const creators = indexes.flatMap((byId) => byId.get(id) ?? []);
    if (creators.length > 0) return creators;
  }
  return [];
}

function withoutLabel(parent: string): string {
  const rest = parent.replace(/^[\w -]+ of /, '');
  return rest.startsWith('/') || leadingSymbol(rest) ? rest : parent;
}

/** Spares a large repository from working out the ID of every resource in it. */
function typesThatMayHave(key: string, stacks: Stacks): string[] {
  const types = managedTypesIn(stacks);
  const [first] = stacks;
  if (!first || isSymbolic(key) || first.estate.isPlan) return types;
  const [text, collectionOf] = [key.toLowerCase(), collectionsOf(first.providers)];
  return types.filter((type) => collectionOf(type).some((word) => text.includes(word)));
}

const managedTypesIn = oncePer((stacks: Stacks) =>
  unique(stacks.flatMap(({ types }) => [...types])).filter(isManaged),
);

/**
 * By type, the word before the name in each of its IDs, such as `virtualnetworks`. It is empty where
 * there is no such word. A type whose IDs only the apply knows has no entry.
 */
const collectionsOf = oncePer((providers: Providers) =>
  memoized((type: string) => {
    // An argument that is named after the type stands for a whole ID, and no declared resource has it.
    const argument = (name: string) => (name === type ? undefined : ANYTHING);
    return idsOf(type, { argument, setting: argument }, providers).map(
      (id) => /(\w*)\W?$/.exec(id.split(ANYTHING).at(-2) ?? '')?.[1]?.toLowerCase() ?? '',
    );
  }),
);

/** On AWS, a parent is named by its ARN, which for many types is not the `id`. */
function idsOf(type: string, from: Configured, providers: Providers): string[] {
  return ['id', 'arn'].flatMap((attribute) => providers.computed(type, attribute, from) ?? []);
}

const declaredIn = oncePer((stacks: Stacks) =>
  memoized((type: string) => {
    const byId = new Map<string, Resource[]>();
    // A generic resource comes once, under its own type.
    const resources = stacks
      .flatMap((stack) => (stack.types.has(type) ? stack.resources(type) : []))
      .filter(({ block }) => block.type === type);
    for (const resource of resources) {
      const { inventory: stack } = resource;
      const arn = stack.providers.computed(type, 'arn', resource.configured);
      const key = stack.keyOf(resource.id, resource);
      const other = arn === undefined ? key : stack.keyOf(arn, resource);
      append(byId, key, resource);
      if (other !== key) append(byId, other, resource);
    }
    return byId;
  }),
);
