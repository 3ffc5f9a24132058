import type { Block, Instance } from '../estate';
import { evaluateTemplate } from '../evaluation/evaluate';
import { elementAt } from '../evaluation/operators';
import { attempt } from '../evaluation/unknowns';
import type { Key, Value } from '../values';
import { namesIn } from './bodies';
import type { Settle } from './defaults';
import type { Circumstances } from './expansion';
import type { ResourceValues } from './resource-values';

export class SourceInstance implements Instance {
  readonly address: string;
  readonly type: string;
  readonly conditions: Instance['conditions'];
  readonly repetition: Instance['repetition'];

  constructor(
    private readonly values: ResourceValues,
    readonly block: Block,
    readonly node: string,
    circumstances: Circumstances,
    private readonly settle: Settle,
  ) {
    this.address = values.address;
    this.type = block.type;
    this.conditions = circumstances.conditions;
    this.repetition = circumstances.repetition;
  }

  get provider(): string {
    return this.values.provider.address;
  }

  names(): Iterable<string> {
    return namesIn(this.values.declared.body);
  }

  argument(name: string): Value | undefined {
    return this.settle(this.values.argument(name));
  }

  attribute(path: readonly Key[]): Value {
    return this.settle(attempt(() => path.reduce<Value>(elementAt, this.values.value)) ?? null);
  }

  setting(name: string): Value | undefined {
    return this.settle(this.values.setting(name));
  }

  evaluate(template: string): Value | undefined {
    return this.settle(evaluateTemplate(template, this.values.scope));
  }
}
