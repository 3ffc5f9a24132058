import type { Case } from '../terraform/cases';
import { DependencyGraph } from '../terraform/dependency-graph';
import type { Block, Configured, Estate, Instance } from '../terraform/estate';
import { isDoubtful, symbolsIn } from '../terraform/symbols';
import { type Choice, isMap, isTuple, spellingOf, Unknown, type Value } from '../terraform/values';
import { Inventory } from './inventory';
import type { Providers } from './provider';

const NO_ASSUMPTIONS: Case = new Map();
const ID = ['id'];
const MAX_ASSUMPTIONS = 3;

/**
 * A resource as a rule sees it. References are followed, so every spelling of a value reads the
 * same. What is unknown before the apply reads as a symbol that equals only itself.
 *
 * A path names an argument through nested blocks: `default_node_pool.vnet_subnet_id`.
 */
export class Resource {
  /** @internal A resource with no neighbours, as the gate sees it without the plan. */
  static alone(instance: Instance, providers: Providers): Resource {
    const inventory = new Inventory(NOTHING, providers);
    return new Resource(inventory, providers.equivalents?.[instance.type]?.(instance) ?? instance);
  }

  private openValues?: Set<Unknown>;
  private firstCondition?: string;
  private lastParent?: { type: string; nameArgument: string; id: string | undefined };

  /** @internal */
  constructor(
    /** The other resources of its stack. */
    readonly inventory: Inventory,
    /** @internal */
    readonly instance: Instance,
    /** How some conditions that are not known are taken to come out. */
    private readonly assumed: Case = NO_ASSUMPTIONS,
  ) {}

  /** @internal */
  get block(): Block {
    return this.instance.block;
  }

  /** Its address in Terraform, such as `azurerm_subnet.nodes`. */
  get address(): string {
    return this.block.address;
  }

  /** Its Terraform type. */
  get type(): string {
    return this.instance.type;
  }

  /** Its provider configuration, such as `provider.azurerm.hub`. */
  get provider(): string {
    return this.instance.provider;
  }

  /** What other resources read as its `id`. */
  get id(): string {
    return this.spell(this.instance.attribute(ID)) ?? '';
  }

  /** What other resources read at a path, computed attributes included: `identity.0.principal_id`. */
  attribute(path: string): string {
    const keys = path.split('.').map((key) => (/^\d+$/.test(key) ? Number(key) : key));
    return this.spell(this.instance.attribute(keys)) ?? '';
  }

  /** Every string, number or boolean at a path, as text. */
  texts(path: string): string[] {
    const texts: string[] = [];
    for (const value of this.values(path)) {
      const text = this.spell(value);
      if (text) texts.push(text);
    }
    return texts;
  }

  /** The first value at a path, as text. */
  text(path: string): string | undefined {
    if (path.includes('.')) return this.texts(path)[0];
    const value = this.instance.argument(path);
    if (typeof value === 'object') return this.texts(path)[0];
    return value === '' ? undefined : spellingOf(value);
  }

  /** A boolean argument; `undefined` when it is unset or unknown. */
  flag(path: string): boolean | undefined {
    const text = this.text(path);
    return text === 'true' || text === 'false' ? text === 'true' : undefined;
  }

  /** Whether an argument or a nested block is set. */
  has(path: string): boolean {
    return this.values(path).some((value) => value !== '');
  }

  /**
   * The ID of the `type` that this resource names by `nameArgument` and its own
   * `resource_group_name`: `idByName('azurerm_kusto_cluster', 'cluster_name')`.
   */
  idByName(type: string, nameArgument: string): string | undefined {
    // Several checks ask for the same parent.
    const { lastParent } = this;
    if (lastParent?.type === type && lastParent.nameArgument === nameArgument) return lastParent.id;
    const parent: Configured = {
      argument: (name) => this.text(name === 'name' ? nameArgument : name),
      setting: (name) => this.setting(name),
    };
    const id = this.inventory.providers.computed(type, 'id', parent);
    if (!isDoubtful(id ?? '')) this.lastParent = { type, nameArgument, id };
    return id;
  }

  /** Evaluates a Terraform string as if it were one of this resource's arguments. */
  evaluate(template: string): string | undefined {
    return this.spell(this.instance.evaluate(template));
  }

  /** @internal As a provider reads it to compute an attribute. */
  get configured(): Configured {
    return { argument: (name) => this.text(name), setting: (name) => this.setting(name) };
  }

  /** @internal An argument of its provider configuration. */
  setting(name: string): string | undefined {
    const text = this.spell(this.instance.setting(name));
    return text === '' ? undefined : text;
  }

  /** @internal What the user could supply to decide a text that was read from this resource. */
  inputsBehind(text: string): string[] {
    return [...(this.openValues ?? [])]
      .filter(({ spelling }) => symbolsIn(spelling).some((symbol) => text.includes(symbol)))
      .flatMap(({ inputs }) => inputs);
  }

  /** @internal Every value at a path, with lists spread out. */
  values(path: string): Value[] {
    const dot = path.lastIndexOf('.');
    if (dot < 0) return this.spread(this.instance.argument(path));
    const values: Value[] = [];
    for (const parent of this.values(path.slice(0, dot)))
      if (isMap(parent)) this.spread(parent.get(path.slice(dot + 1)), values);
    return values;
  }

  /** @internal Reads it as it is, and again for each outcome of the conditions that `read` meets. */
  outcomes<T>(read: (resource: Resource) => T): { assumed: Case; result: T }[] {
    const { inventory, instance, assumed } = this;
    this.firstCondition = undefined;
    const own = { assumed, result: read(this) };
    const condition = this.firstCondition as string | undefined;
    if (condition === undefined || assumed.size === MAX_ASSUMPTIONS) return [own];
    const narrowed = [true, false].map(
      (outcome) => new Resource(inventory, instance, new Map([...assumed, [condition, outcome]])),
    );
    return [own, ...narrowed.flatMap((each) => each.outcomes(read))];
  }

  /** Adds a value, or the items of a list, to those that were found. */
  private spread(value: Value | undefined, found: Value[] = []): Value[] {
    if (isTuple(value)) for (const item of value) this.spread(item, found);
    else if (value instanceof Unknown && value.choice) this.choose(value, value.choice, found);
    else if (value !== undefined && value !== null) found.push(value);
    return found;
  }

  private choose(value: Unknown, { condition, whenTrue, whenFalse }: Choice, found: Value[]): void {
    const outcome = this.assumed.get(condition);
    if (outcome !== undefined) {
      this.spread(outcome ? whenTrue : whenFalse, found);
      return;
    }
    const earlier = this.firstCondition;
    const set = [this.spread(whenTrue), this.spread(whenFalse)].filter(isSomething);
    // What is either unset or one thing is taken to be that thing.
    if (set.length !== 1) this.firstCondition = earlier ?? condition;
    for (const each of (set.length === 1 ? set[0] : undefined) ?? [value]) found.push(each);
  }

  private spell(value: Value | undefined): string | undefined {
    if (value instanceof Unknown && value.inputs.length > 0)
      (this.openValues ??= new Set()).add(value);
    return spellingOf(value);
  }
}

function isSomething(values: readonly Value[]): boolean {
  return values.some((value) => value !== '');
}

const NOTHING: Estate = {
  name: '',
  blocks: new Map(),
  order: new DependencyGraph(),
  providerVersions: {},
  instances: () => [],
  evaluate: () => undefined,
  output: () => undefined,
  conceal: (text) => text,
};
