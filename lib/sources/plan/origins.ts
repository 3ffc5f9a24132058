import { keyOf, type Step } from '../../terraform/addresses';
import { isObject, type Json, textOf } from '../../terraform/json';
import type { Key } from '../../terraform/values';
import type { Instances, ModuleInstance, PlannedResource } from './modules';
import { childOf, entriesOf, referencesIn, spell, splitResource, valueAt } from './traversal';

/** Something that went into a value. A plan tells what an expression reads, never what it does. */
export type Origin =
  | { readonly kind: 'constant'; readonly value: Json | undefined; readonly perInstance?: boolean }
  | { readonly kind: 'resource'; readonly resource: PlannedResource; readonly path: Step[] }
  | { readonly kind: 'module'; readonly module: ModuleInstance }
  | { readonly kind: 'instances'; readonly name: string; readonly items: Instances<Origin> }
  /** A local, which a plan leaves out, or whatever else cannot be followed. */
  | { readonly kind: 'hidden'; readonly name: string; readonly local?: string };

/** Where an expression stands. */
export interface Scope {
  readonly module: ModuleInstance;
  /** The resource or module block, and the key of its instance. */
  readonly block?: Json;
  readonly key?: Key;
}

const MAX_DEPTH = 100;
const MAX_ORIGINS = 500;
const MAX_KEY_WORDS = 24;

/** Follows references through variables, outputs, `each` and `count` to where they start. */
export class Origins {
  private readonly known = new Map<string, Origin[]>();
  private depth = 0;

  constructor(private readonly rootVariables: Json | undefined) {}

  of(expression: Json | undefined, scope: Scope): Origin[] {
    if (isObject(expression) && 'constant_value' in expression) {
      return [{ kind: 'constant', value: expression.constant_value }];
    }
    return narrow(referencesIn(expression).flatMap((steps) => this.reference(steps, scope)));
  }

  /** What goes into any of a module's outputs, for a reference that does not say which. */
  ofOutputs(module: ModuleInstance): Origin[] {
    return entriesOf(valueAt(module.block, ['module', 'outputs'])).flatMap(([name]) =>
      this.output(module, name),
    );
  }

  private reference(steps: Step[], scope: Scope): Origin[] {
    const { module, key } = scope;
    const [root, second = '', ...rest] = steps;
    const name = String(keyOf(second));
    switch (root) {
      case 'each':
      case 'count':
        return name === 'value'
          ? this.eachValue(scope, rest)
          : [{ kind: 'constant', value: key, perInstance: true }];
      case 'var':
        return this.descend(this.variable(module, name), rest);
      case 'local':
        return [{ kind: 'hidden', name: module.prefix + spell(steps), local: `local.${name}` }];
      case 'module': {
        // A module without resources leaves no trace of its instances.
        if (!module.children.has(name)) module.child(name);
        const origins = this.block(
          `${module.prefix}module.${name}`,
          module.children.get(name),
          (child) => ({ kind: 'module', module: child }),
        );
        return this.descend(origins, rest);
      }
      default: {
        const { name: block, rest: path } = splitResource(steps);
        const origins = this.block(
          module.prefix + block,
          module.resources.get(block),
          (resource) => ({ kind: 'resource', resource, path: [] }),
        );
        return this.descend(origins, path);
      }
    }
  }

  private block<T>(name: string, instances: Instances<T> | undefined, wrap: (item: T) => Origin) {
    return this.once(name, (): Origin[] => {
      const items = new Map(Array.from(instances ?? [], ([key, item]) => [key, wrap(item)]));
      return items.size > 1 ? [{ kind: 'instances', name, items }] : [...items.values()];
    });
  }

  private eachValue({ module, block, key = '' }: Scope, path: Step[]): Origin[] {
    const collection = this.of(childOf(block, 'for_each_expression'), { module });
    const [only] = collection;
    const isIndexed =
      collection.length === 1 &&
      ((only?.kind === 'instances' && only.items.has(key)) ||
        (only?.kind === 'constant' && isObject(only.value) && Object.hasOwn(only.value, key)));
    if (isIndexed) {
      return this.descend(collection, [{ index: key }, ...path]).map((origin) =>
        origin.kind === 'constant' ? { ...origin, perInstance: true } : origin,
      );
    }
    // The collection is computed, so only the key tells this item from the others.
    return [...this.descend(collection, path), { kind: 'constant', value: key, perInstance: true }];
  }

  private variable(module: ModuleInstance, name: string): Origin[] {
    const { parent, block, key } = module;
    return this.once(`${module.prefix}var.${name}`, () => {
      const argument = valueAt(block, ['expressions', name]);
      if (parent && argument) return this.of(argument, { module: parent, block, key });
      const value = parent
        ? valueAt(block, ['module', 'variables', name, 'default'])
        : valueAt(this.rootVariables, [name, 'value']);
      return [{ kind: 'constant', value }];
    });
  }

  private output(module: ModuleInstance, name: string): Origin[] {
    return this.once(`${module.prefix}output.${name}`, () =>
      this.of(valueAt(module.block, ['module', 'outputs', name, 'expression']), { module }),
    );
  }

  private descend(origins: Origin[], path: readonly Step[]): Origin[] {
    return path.reduce((found, step) => found.flatMap((each) => this.step(each, step)), origins);
  }

  /** A step that an origin lacks picks from an object that was built around it, and is passed over. */
  private step(origin: Origin, step: Step): Origin[] {
    const key = keyOf(step);
    switch (origin.kind) {
      case 'constant': {
        const value = childOf(origin.value, key);
        return [value === undefined ? origin : { ...origin, value }];
      }
      case 'resource': {
        const path = [...origin.path, step];
        return [hasAttribute(origin.resource, path) ? { ...origin, path } : origin];
      }
      case 'module': {
        const output = valueAt(origin.module.block, ['module', 'outputs', step]);
        return output ? this.output(origin.module, String(key)) : [origin];
      }
      case 'instances':
        return [origin.items.get(key) ?? origin];
      case 'hidden':
        return [{ ...origin, name: origin.name + spell([step]) }];
    }
  }

  private once(name: string, find: () => Origin[]): Origin[] {
    const known = this.known.get(name);
    if (known) return known;
    const hidden: Origin[] = [{ kind: 'hidden', name }];
    if (this.depth > MAX_DEPTH) return hidden;

    this.known.set(name, hidden);
    this.depth++;
    const origins = [...new Set(find())];
    this.depth--;
    if (origins.length > MAX_ORIGINS) return hidden;
    this.known.set(name, origins);
    return origins;
  }
}

export function hasAttribute({ values, unknown }: PlannedResource, path: readonly Step[]): boolean {
  if ((valueAt(values, path) ?? valueAt(unknown, path)) !== undefined) return true;
  // Anything may lie inside an unknown value, unless that is an ID or a name.
  return path.some(
    (step, at) =>
      valueAt(unknown, path.slice(0, at + 1)) === true &&
      !/(^|_)(id|name)$/.test(String(keyOf(step))),
  );
}

/** `cluster[each.key].id` arrives as `cluster` and `each.key`. Puts the two back together. */
function narrow(origins: Origin[]): Origin[] {
  if (!origins.some(({ kind }) => kind === 'instances')) return origins;
  const constants = origins.filter((origin) => origin.kind === 'constant');
  const keys = constants.map(({ value }) => value);
  const compoundKeys = constants.flatMap(({ value, perInstance }) =>
    perInstance && typeof value === 'string' ? [value] : [],
  );

  const narrowed = origins.map((origin) => {
    if (origin.kind !== 'instances') return origin;
    const { items } = origin;
    const exact = keys.flatMap((key) =>
      typeof key === 'string' || typeof key === 'number'
        ? (items.get(key) ?? items.get(textOf(key)) ?? [])
        : [],
    );
    const found = new Set(
      exact.length > 0 ? exact : compoundKeys.flatMap((key) => within(key, items)),
    );
    return found.size === 1 ? ([...found][0] ?? origin) : origin;
  });
  const isSettled = !narrowed.some(({ kind }) => kind === 'instances');
  return isSettled
    ? narrowed.filter(({ kind }) => kind !== 'constant' && kind !== 'hidden')
    : narrowed;
}

/** The instances that a key such as `logs-raw` names by whole words. A longer name wins. */
function within(key: string, items: Instances<Origin>): Origin[] {
  const words = [...key.matchAll(/[\p{L}\p{N}]+/gu)].slice(0, MAX_KEY_WORDS);
  const names = words
    .flatMap((first, at) =>
      words.slice(at).map((last) => key.slice(first.index, last.index + last[0].length)),
    )
    .filter((name) => items.has(name));
  return names
    .filter((name) => !names.some((other) => other !== name && other.includes(name)))
    .flatMap((name) => items.get(name) ?? []);
}
