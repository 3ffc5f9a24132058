import { formatId } from '../providers/azure/ids';
import type { Block } from '../terraform/configuration';
import type { Evaluator, Instance } from '../terraform/evaluator';
import type { Inventory } from './inventory';
import { isList, isObject, type Json, objectsIn, property, textOf } from '../terraform/json';

/**
 * A resource as a rule sees it. References are followed, so every spelling of a value reads the
 * same. What is unknown before the apply reads as a symbol that equals only itself.
 *
 * A path names an argument through nested blocks: `default_node_pool.vnet_subnet_id`.
 */
export class Resource {
  /** @internal */
  constructor(
    /** The other resources of its stack. */
    readonly inventory: Inventory,
    /** @internal */
    readonly block: Block,
    private readonly evaluator: Evaluator,
    /** @internal */
    readonly instance?: Instance,
  ) {}

  /** Its address in Terraform, such as `azurerm_subnet.nodes`. */
  get address(): string {
    return this.block.address;
  }

  /** Its Terraform type. */
  get type(): string {
    return this.block.type;
  }

  /** Its provider configuration, such as `provider.azurerm.hub`. */
  get provider(): string {
    return this.block.provider ?? '';
  }

  /** What other resources read as its `id`. */
  get id(): string {
    return this.attribute('id');
  }

  /** What other resources read at a path, computed attributes included: `identity.0.principal_id`. */
  attribute(path: string): string {
    const keys = path.split('.').map((key) => (/^\d+$/.test(key) ? { index: Number(key) } : key));
    return textOf(this.evaluator.attribute(this.block, keys, this.instance)) ?? '';
  }

  /** Every string, number or boolean at a path, as text. */
  texts(path: string): string[] {
    return this.values(path).flatMap((value) => {
      const text = textOf(value);
      return text ? [text] : [];
    });
  }

  /** The first value at a path, as text. */
  text(path: string): string | undefined {
    return this.texts(path)[0];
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
    return formatId(type, (argument) =>
      argument === 'subscription'
        ? this.evaluator.subscriptionOf(this.block)
        : this.text(argument === 'name' ? nameArgument : argument),
    );
  }

  /** Evaluates a Terraform string as if it were one of this resource's arguments. */
  evaluate(template: string): string | undefined {
    return this.evaluator.text(template, this.instance);
  }

  private values(path: string): Json[] {
    let values: Json[] = [this.block.body];
    for (const key of path.split('.')) {
      values = values.filter(isObject).flatMap((parent) => {
        const dynamic = objectsIn(parent.dynamic)
          .flatMap((blocks) => objectsIn(property(blocks, key)))
          .flatMap((block) => objectsIn(block.content));
        return [...this.flatten(property(parent, key), 0), ...dynamic];
      });
    }
    return values;
  }

  private flatten(raw: Json | undefined, depth: number): Json[] {
    const value = this.evaluator.evaluate(raw, this.instance);
    if (value === undefined || value === null) return [];
    if (!isList(value)) return [value];
    return depth < 3 ? value.flatMap((item) => this.flatten(item, depth + 1)) : [];
  }
}
