import { providerNameOf } from '../../terraform/addresses';
import { append } from '../../terraform/collections';
import { type Json, type JsonObject, textOf } from '../../terraform/json';
import { fromJson, type Value } from '../../terraform/values';
import type { ModuleInstance, PlannedResource } from './modules';
import type { Origins } from './origins';
import { childOf, entriesOf, valueAt } from './traversal';

/** The provider configurations of a plan. */
export class ProviderConfigurations {
  private readonly configured: Json | undefined;

  constructor(
    plan: JsonObject,
    private readonly root: ModuleInstance,
    private readonly origins: Origins,
  ) {
    this.configured = valueAt(plan, ['configuration', 'provider_config']);
  }

  get constraints(): Record<string, string> {
    const constraints = new Map<string, string[]>();
    for (const [, provider] of entriesOf(this.configured)) {
      const name = textOf(childOf(provider, 'full_name') ?? childOf(provider, 'name'));
      const constraint = textOf(childOf(provider, 'version_constraint'));
      if (name && constraint)
        append(constraints, name.slice(name.lastIndexOf('/') + 1), constraint);
    }
    return Object.fromEntries(Array.from(constraints, ([name, all]) => [name, all.join(', ')]));
  }

  /** A module that has no provider block of its own inherits the root's. */
  keyOf({ block, type }: PlannedResource): string {
    const key = textOf(block?.provider_config_key) ?? providerNameOf(type);
    const isOwn = valueAt(this.configured, [key, 'expressions']) !== undefined;
    return isOwn ? key : key.slice(key.lastIndexOf(':') + 1);
  }

  /** Only what the root module sets to a constant or a variable is known. */
  settingOf(resource: PlannedResource, name: string): Value | undefined {
    const provider = childOf(this.configured, this.keyOf(resource));
    if (childOf(provider, 'module_address')) return undefined;
    const [only, other] = this.origins.of(valueAt(provider, ['expressions', name]), {
      module: this.root,
    });
    return only?.kind === 'constant' && !other ? (fromJson(only.value) ?? undefined) : undefined;
  }
}
