import type { Action, Block, Instance } from '../../terraform/estate';
import { evaluateTemplate } from '../../terraform/evaluation/evaluate';
import { fromJson, type Key, type Value } from '../../terraform/values';
import { nodeOf } from './apply-order';
import type { PlannedResource } from './modules';
import type { PlannedValues } from './planned-values';
import { childOf, holdsUnknown } from './traversal';

/** What the plan knows comes from the plan, and the rest from the source if there is any. */
export class PlannedInstance implements Instance {
  readonly address: string;
  readonly type: string;
  readonly node: string;
  readonly provider: string;
  readonly action: Action;
  readonly deletesFirst: boolean;

  constructor(
    private readonly resource: PlannedResource,
    readonly block: Block,
    private readonly values: PlannedValues,
    private readonly written?: Instance,
  ) {
    this.address = resource.address;
    this.type = resource.type;
    this.node = nodeOf(resource);
    this.provider = `provider.${values.providers.keyOf(resource)}`;
    this.action = resource.action ?? 'none';
    this.deletesFirst = resource.deletesFirst;
  }

  names(): Iterable<string> {
    const { values, unknown } = this.resource;
    return Object.keys({ ...values, ...unknown });
  }

  argument(name: string): Value | undefined {
    const { resource, written } = this;
    if (!holdsUnknown(childOf(resource.unknown, name)))
      return fromJson(childOf(resource.values, name)) ?? undefined;
    return written ? written.argument(name) : this.values.argument(resource, name);
  }

  attribute(path: readonly Key[]): Value {
    const steps = path.map((key) => (typeof key === 'number' ? { index: key } : key));
    return this.written?.attribute(path) ?? this.values.attribute(this.resource, steps);
  }

  setting(name: string): Value | undefined {
    return this.written?.setting(name) ?? this.values.providers.settingOf(this.resource, name);
  }

  evaluate(template: string): Value | undefined {
    return (
      this.written?.evaluate(template) ?? evaluateTemplate(template, { resolve: () => undefined })
    );
  }
}
