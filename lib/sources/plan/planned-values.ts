import { formatId } from '../../providers/azure/ids';
import { isList, isObject, type Json, type JsonObject, textOf } from '../../terraform/json';
import { doubtfulSymbol, isSymbolic, symbol } from '../../terraform/symbols';
import { isTemplate } from '../../terraform/template';
import type { PlannedResource } from './modules';
import { hasAttribute, type Origin, type Origins } from './origins';
import { childOf, isExpression, keyOf, spell, type Step, valueAt } from './traversal';

/** The name of the one stack that a plan holds. */
export const PLAN = 'plan';

const MAX_DEPTH = 100;
/** These make part of a name, so two values that read the same one may still differ. */
const MAKES_FRAGMENTS = /^(random|time)_/;
const NAMES_A_WHOLE = /[._](id|name)s?(\[[^\]]*\])?$/;

/** An unknown value that an expression reads. */
interface Candidate {
  readonly value: string;
  /** The type and the attribute, as in `azurerm_kusto_cluster_name`. */
  readonly label: string;
}

/**
 * The arguments of a plan's resources, as the planner reads them. A value that is unknown before
 * the apply becomes the symbol of whatever it was copied from, so that equal parents stay equal.
 */
export class PlannedValues {
  /** The locals behind which an unknown value was lost from sight. */
  readonly hiddenLocals = new Set<string>();
  private readonly known = new Map<string, Json | undefined>();
  private readonly numbers = new Map<unknown, number>();
  private depth = 0;

  constructor(
    private readonly origins: Origins,
    private readonly subscriptionOf: (resource: PlannedResource) => string,
  ) {}

  bodyOf(resource: PlannedResource): JsonObject {
    const names = Object.keys({ ...resource.values, ...resource.unknown });
    return Object.fromEntries(names.map((name) => [name, this.argument(resource, name)]));
  }

  private argument(resource: PlannedResource, name: string): Json | undefined {
    const value = childOf(resource.values, name);
    const unknown = childOf(resource.unknown, name);
    if (!unknown) return escaped(value);

    const key = `${resource.address}.${name}`;
    if (this.known.has(key) || this.depth > MAX_DEPTH) return this.known.get(key);
    this.known.set(key, undefined);
    this.depth++;
    const expression = valueAt(resource.block, ['expressions', name]);
    // A declared resource is one definite thing, however its name is computed.
    const isOwnName = name === 'name' && !resource.isData && expression !== undefined;
    const filled = isOwnName
      ? symbol(PLAN, key)
      : this.fill(resource, name, value, unknown, expression);
    this.depth--;
    this.known.set(key, filled);
    return filled;
  }

  /** Puts symbols in the place of unknown values. What only the provider computes stays unset. */
  private fill(
    resource: PlannedResource,
    name: string,
    value: Json | undefined,
    unknown: Json | undefined,
    expression: Json | undefined,
  ): Json | undefined {
    if (!unknown) return escaped(value);
    const inner = (key: string | number) =>
      this.fill(
        resource,
        typeof key === 'string' ? key : name,
        childOf(value, key),
        unknown === true || childOf(unknown, key),
        isExpression(expression) ? expression : childOf(expression, key),
      );

    if (isExpression(expression)) {
      if (unknown === true) return this.trace(resource, name, expression, name.endsWith('_ids'));
      if (isList(value) && isList(unknown) && unknown.includes(true)) {
        const traced = this.trace(resource, name, expression, true);
        return [...value.filter((item) => item !== null).map(escaped), traced].flat().map(orNull);
      }
    }
    const shape = unknown === true ? expression : (value ?? unknown);
    if (isList(shape)) return shape.map((_, index) => orNull(inner(index)));
    if (!isObject(shape)) return escaped(value);
    const keys = Object.keys({ ...shape, ...(isObject(unknown) ? unknown : {}) });
    return keys.length > 0 ? Object.fromEntries(keys.map((key) => [key, inner(key)])) : value;
  }

  private trace(
    resource: PlannedResource,
    argument: string,
    expression: Json | undefined,
    isMany: boolean,
  ): Json | undefined {
    const origins = this.origins
      .of(expression, resource)
      .flatMap((each) => (each.kind === 'instances' && isMany ? [...each.items.values()] : [each]))
      .flatMap((each) => (each.kind === 'module' ? this.origins.ofOutputs(each.module) : [each]));
    // The argument is null, and the provider will choose.
    if (origins.every(({ kind }) => kind === 'constant')) return undefined;

    const hidden = origins.filter((origin) => origin.kind === 'hidden');
    for (const { local } of hidden) if (local) this.hiddenLocals.add(local);
    if (origins.length === 1 && hidden[0] && NAMES_A_WHOLE.test(hidden[0].name)) {
      return this.doubt(hidden[0].name);
    }

    const candidates = origins.flatMap((origin) => this.candidate(origin, argument) ?? []);
    const varies = origins.some(
      (origin) => origin.kind === 'instances' || (origin.kind === 'constant' && origin.perInstance),
    );
    if (!varies) {
      const all = [...new Set(candidates.map(({ value }) => value))];
      const fitting = candidates.filter(({ label }) => label.endsWith(argument));
      if (isMany && all.length > 0) return all;
      if (all.length === 1 && hidden.length === 0) return all[0];
      if (new Set(fitting.map(({ value }) => value)).size === 1) return fitting[0]?.value;
    }
    // All that is certain: one expression makes the same value from the same inputs.
    const inputs = origins.map((origin) => this.identify(origin, argument));
    return this.doubt(JSON.stringify([this.numberOf(expression), inputs]));
  }

  private candidate(origin: Origin, argument: string): Candidate | undefined {
    if (origin.kind !== 'resource' || MAKES_FRAGMENTS.test(origin.resource.type)) return undefined;
    const { resource } = origin;
    const path = origin.path.length > 0 ? origin.path : likelyAttribute(resource, argument);
    if (textOf(valueAt(resource.values, path)) !== undefined) return undefined;
    const label = [resource.type, ...path.map(keyOf)].join('_');
    return { value: this.attribute(resource, path), label };
  }

  /** What another resource reads at a path. It matches what the planner makes of this resource. */
  private attribute(resource: PlannedResource, path: readonly Step[]): string {
    const [first = '', ...rest] = path;
    const text = (name: string) => textOf(valueAt(this.argument(resource, name), rest));
    const value =
      first === 'id'
        ? formatId(resource.type, (name) =>
            name === 'subscription' ? this.subscriptionOf(resource) : text(name),
          )
        : text(String(keyOf(first)));
    return value ?? symbol(PLAN, resource.address + spell(path));
  }

  private identify(origin: Origin, argument: string): Json | undefined {
    switch (origin.kind) {
      case 'constant':
        return typeof origin.value === 'object' ? [this.numberOf(origin.value)] : origin.value;
      case 'resource': {
        const value = this.candidate(origin, argument)?.value;
        return value && isSymbolic(value) ? value : origin.resource.address + spell(origin.path);
      }
      case 'module':
        return origin.module.prefix;
      default:
        return origin.name;
    }
  }

  /** A number stands for the inputs, since even a digest of them could give a secret away. */
  private doubt(identity: string): string {
    return doubtfulSymbol(PLAN, String(this.numberOf(identity)));
  }

  private numberOf(thing: unknown): number {
    const number = this.numbers.get(thing) ?? this.numbers.size;
    this.numbers.set(thing, number);
    return number;
  }
}

/** A plan drops the attribute from `cluster[each.key].name`. The argument that takes it is the clue. */
function likelyAttribute(resource: PlannedResource, argument: string): Step[] {
  const options: Step[][] = /(principal|object)_ids?$/.test(argument)
    ? [['principal_id'], ['identity', { index: 0 }, 'principal_id'], ['object_id']]
    : [[argument]];
  const fallback = argument.endsWith('name') ? 'name' : 'id';
  return options.find((path) => hasAttribute(resource, path)) ?? [fallback];
}

/** A plan holds finished values, in which the planner must not look for expressions. */
function escaped(value: Json | undefined): Json | undefined {
  if (typeof value === 'string') {
    return isTemplate(value) ? value.replace(/([$%])\{/g, '$1$1{') : value;
  }
  if (isList(value)) return value.map((item) => orNull(escaped(item)));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, escaped(item)]));
}

function orNull(value: Json | undefined): Json {
  return value ?? null;
}
