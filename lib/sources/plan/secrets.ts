import { type Json, type JsonObject, objectsIn } from '../../terraform/json';
import { Secrets } from '../../terraform/secrets';
import { fromJson } from '../../terraform/values';
import { childOf, entriesOf, valueAt } from './traversal';

/** The sensitive values of a plan, wherever it marks them. */
export class PlanSecrets extends Secrets {
  constructor(plan: JsonObject) {
    super();
    for (const list of [plan.resource_changes, plan.resource_drift]) {
      for (const { change } of objectsIn(list)) this.addChange(change);
    }
    for (const [, change] of entriesOf(plan.output_changes)) this.addChange(change);
    this.addState(valueAt(plan, ['prior_state', 'values', 'root_module']));
    this.addVariables(valueAt(plan, ['configuration', 'root_module']), (name) =>
      valueAt(plan, ['variables', name, 'value']),
    );
  }

  private addChange(change: Json | undefined): void {
    this.addResource(childOf(change, 'before'), childOf(change, 'before_sensitive'));
    this.addResource(childOf(change, 'after'), childOf(change, 'after_sensitive'));
  }

  private addState(module: Json | undefined): void {
    for (const { values, sensitive_values } of objectsIn(childOf(module, 'resources'))) {
      this.addResource(values, sensitive_values);
    }
    for (const child of objectsIn(childOf(module, 'child_modules'))) this.addState(child);
  }

  private addVariables(module: Json | undefined, given: (name: string) => Json | undefined): void {
    for (const [name, variable] of entriesOf(childOf(module, 'variables'))) {
      if (childOf(variable, 'sensitive') !== true) continue;
      this.addMarked(given(name) ?? childOf(variable, 'default'), true);
    }
    for (const [, call] of entriesOf(childOf(module, 'module_calls'))) {
      this.addVariables(childOf(call, 'module'), (name) =>
        valueAt(call, ['expressions', name, 'constant_value']),
      );
    }
  }

  private addResource(values: Json | undefined, marks: Json | undefined): void {
    const name = childOf(values, 'name');
    if (typeof name === 'string') this.addPublicName(name);
    this.addMarked(values, marks);
  }

  private addMarked(value: Json | undefined, marks: Json | undefined): void {
    if (marks === true) this.add(fromJson(value));
    else if (typeof marks === 'object' && marks !== null) {
      for (const [key, inner] of Object.entries<Json | undefined>(marks))
        this.addMarked(childOf(value, key), inner);
    }
  }
}
