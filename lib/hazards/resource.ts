import type { Case } from '../terraform/cases';
import { DependencyGraph } from '../terraform/dependency-graph';
import type { Block, Configured, Estate, Instance } from '../terraform/estate';
import { isDoubtful, symbolsIn } from '../terraform/symbols';
import { isMap, isTuple, spellingOf, Unknown, type Value } from '../terraform/values';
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
    const plain = path.includes('.') ? undefined : this.instance.argument(path);
    return typeof plain === 'string' && plain !== '' ? spellingOf(plain) : this.texts(path)[0];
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
    if (!path.includes('.')) return this.spread(this.instance.argument(path));
    const [first = '', ...rest] = path.split('.');
    return rest.reduce(
      (values, key) => values.filter(isMap).flatMap((parent) => this.spread(parent.get(key))),
      this.spread(this.instance.argument(first)),
    );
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

  private spread(value: Value | undefined): Value[] {
    if (value === undefined || value === null) return [];
    if (isTuple(value)) return value.flatMap((item) => this.spread(item));
    if (!(value instanceof Unknown) || !value.choice) return [value];
    const { condition, whenTrue, whenFalse } = value.choice;
    const outcome = this.assumed.get(condition);
    if (outcome !== undefined) return this.spread(outcome ? whenTrue : whenFalse);

    const earlier = this.firstCondition;
    const set = [whenTrue, whenFalse].map((side) => this.spread(side)).filter(isSomething);
    // What is either unset or one thing is taken to be that thing.
    if (set.length === 1) return set.flat();
    this.firstCondition = earlier ?? condition;
    return [value];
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
