import { providers } from '../../providers/index';
import { keyOf, type Step } from '../../terraform/addresses';
import { isList, isObject, type Json, textOf } from '../../terraform/json';
import { doubtfulSymbol, isSymbolic, symbol, withoutDoubt } from '../../terraform/symbols';
import {
  fromJson,
  fromSpelling,
  partAt,
  spellingOf,
  Unknown,
  type Value,
} from '../../terraform/values';
import type { PlannedResource } from './modules';
import { hasAttribute, type Origin, type Origins } from './origins';
import type { ProviderConfigurations } from './provider-configurations';
import { childOf, isExpression, spell, valueAt } from './traversal';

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
 * The arguments of a plan's resources, as the analysis reads them. A value that is unknown before
 * the apply becomes the symbol of whatever it was copied from, so that equal parents stay equal.
 */
export class PlannedValues {
  /** The locals behind which an unknown value was lost from sight. */
  readonly hiddenLocals = new Set<string>();
  private readonly known = new Map<string, Value | undefined>();
  private readonly numbers = new Map<unknown, number>();
  private depth = 0;

  constructor(
    private readonly origins: Origins,
    readonly providers: ProviderConfigurations,
  ) {}

  argument(resource: PlannedResource, name: string): Value | undefined {
    const value = childOf(resource.values, name);
    const unknown = childOf(resource.unknown, name);
    if (!unknown) return fromJson(value);

    const key = `${resource.address}.${name}`;
    if (this.known.has(key) || this.depth > MAX_DEPTH) return this.known.get(key);
    this.known.set(key, undefined);
    this.depth++;
    const expression = valueAt(resource.block, ['expressions', name]);
    // A declared resource is one definite thing, however its name is computed.
    const isOwnName = name === 'name' && !resource.isData && expression !== undefined;
    const filled = isOwnName
      ? new Unknown(symbol(PLAN, key))
      : this.fill(resource, name, value, unknown, expression);
    this.depth--;
    this.known.set(key, filled);
    return filled;
  }

  /** What another resource reads at a path. */
  attribute(resource: PlannedResource, path: readonly Step[]): Value {
    const [first = '', ...rest] = path.map(keyOf);
    const value =
      partAt(this.argument(resource, String(first)), rest) ??
      (rest.length === 0 ? this.computed(resource, String(first)) : undefined);
    // A declared resource is one definite thing, however its name is computed.
    if (value instanceof Unknown) return new Unknown(withoutDoubt(value.spelling));
    return value ?? new Unknown(symbol(PLAN, resource.address + spell(path)));
  }

  private computed(resource: PlannedResource, attribute: string): Value | undefined {
    const text = providers.computed(resource.type, attribute, {
      argument: (name) => spellingOf(this.argument(resource, name)),
      setting: (name) => spellingOf(this.providers.settingOf(resource, name)),
    });
    return text === undefined ? undefined : fromSpelling(text);
  }

  /** Puts symbols in the place of unknown values. What only the provider computes stays unset. */
  private fill(
    resource: PlannedResource,
    name: string,
    value: Json | undefined,
    unknown: Json | undefined,
    expression: Json | undefined,
  ): Value | undefined {
    if (!unknown) return fromJson(value);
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
        const known = value.filter((item) => item !== null).map(fromJson);
        return [...known, traced].flat().map((item) => item ?? null);
      }
    }
    const shape = unknown === true ? expression : (value ?? unknown);
    if (isList(shape)) return shape.map((_, index) => inner(index) ?? null);
    if (!isObject(shape)) return fromJson(value);
    const keys = Object.keys({ ...shape, ...(isObject(unknown) ? unknown : {}) });
    return keys.length > 0
      ? new Map(keys.map((key) => [key, inner(key) ?? null]))
      : fromJson(value);
  }

  private trace(
    resource: PlannedResource,
    argument: string,
    expression: Json | undefined,
    isMany: boolean,
  ): Value | undefined {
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
      if (isMany && all.length > 0) return all.map((value) => fromSpelling(value));
      const [only, ...others] =
        all.length === 1 && hidden.length === 0 ? all : new Set(fitting.map(({ value }) => value));
      if (only !== undefined && others.length === 0) return fromSpelling(only);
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
    const value = spellingOf(this.attribute(resource, path));
    return { value: value ?? symbol(PLAN, resource.address + spell(path)), label };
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
  private doubt(identity: string): Unknown {
    return new Unknown(doubtfulSymbol(PLAN, String(this.numberOf(identity))));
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
