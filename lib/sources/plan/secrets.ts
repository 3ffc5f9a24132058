import { append } from '../../terraform/collections';
import { isObject, type Json, type JsonObject, objectsIn } from '../../terraform/json';
import { childOf, valueAt } from './traversal';

/** A shorter secret would match by chance inside other words. */
const SEARCHABLE = 4;

/**
 * The sensitive values of a plan. Marks alone would not do: a resource's ID repeats its sensitive
 * name unmarked, and a rule may quote part of a value, in lower case.
 */
export class Secrets {
  private readonly values = new Set<string>();
  private readonly byPrefix = new Map<string, string[]>();
  private readonly publicNames = new Set<string>();
  private readonly hiddenKeys = new Map<string, string>();
  private readonly joined: string;

  constructor(plan: JsonObject) {
    for (const list of [plan.resource_changes, plan.resource_drift]) {
      for (const { change } of objectsIn(list)) this.addChange(change);
    }
    for (const change of valuesOf(plan.output_changes)) this.addChange(change);
    this.addState(valueAt(plan, ['prior_state', 'values', 'root_module']));
    this.addVariables(valueAt(plan, ['configuration', 'root_module']), (name) =>
      valueAt(plan, ['variables', name, 'value']),
    );
    this.joined = [...this.values].join('\0');
  }

  /** A value as a finding may quote it. */
  readonly conceal = (text: string): string => {
    const lower = text.toLowerCase();
    // A cluster's credentials spell out its name, which does not make that name a secret.
    const isPartOfOne = !this.publicNames.has(lower) && this.joined.includes(lower);
    return isPartOfOne || this.occurIn(lower) ? '(sensitive)' : text;
  };

  /** What stands in addresses for a `for_each` key that holds a secret. */
  substituteFor(key: string): string | undefined {
    if (!this.hiddenKeys.has(key) && this.occurIn(key.toLowerCase())) {
      this.hiddenKeys.set(key, `(sensitive ${this.hiddenKeys.size + 1})`);
    }
    return this.hiddenKeys.get(key);
  }

  private occurIn(text: string): boolean {
    if (this.values.size === 0) return false;
    if ([text, ...text.split(/[^\p{L}\p{N}]+/u)].some((word) => this.values.has(word))) return true;
    for (let at = 0; at + SEARCHABLE <= text.length; at++) {
      const candidates = this.byPrefix.get(text.slice(at, at + SEARCHABLE));
      if (candidates?.some((secret) => text.startsWith(secret, at))) return true;
    }
    return false;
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
    const variables = childOf(module, 'variables');
    for (const [name, variable] of Object.entries(isObject(variables) ? variables : {})) {
      if (childOf(variable, 'sensitive') !== true) continue;
      this.addMarked(given(name) ?? childOf(variable, 'default'), true);
    }
    for (const call of valuesOf(childOf(module, 'module_calls'))) {
      this.addVariables(childOf(call, 'module'), (name) =>
        valueAt(call, ['expressions', name, 'constant_value']),
      );
    }
  }

  private addResource(values: Json | undefined, marks: Json | undefined): void {
    const name = childOf(values, 'name');
    if (typeof name === 'string') this.publicNames.add(name.toLowerCase());
    this.addMarked(values, marks);
  }

  private addMarked(value: Json | undefined, marks: Json | undefined): void {
    if (marks !== true) {
      if (typeof marks !== 'object' || marks === null) return;
      for (const [key, inner] of Object.entries<Json | undefined>(marks)) {
        this.addMarked(childOf(value, key), inner);
      }
    } else if (typeof value === 'string' || typeof value === 'number') {
      const secret = String(value).trim().toLowerCase();
      if (secret === '' || this.values.has(secret)) return;
      this.values.add(secret);
      if (secret.length >= SEARCHABLE) append(this.byPrefix, secret.slice(0, SEARCHABLE), secret);
    } else {
      for (const inner of valuesOf(value)) this.addMarked(inner, true);
    }
  }
}

function valuesOf(value: Json | undefined): (Json | undefined)[] {
  return typeof value === 'object' && value !== null ? Object.values<Json | undefined>(value) : [];
}
