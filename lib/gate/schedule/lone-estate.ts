// A request, in the form in which rules see a resource.
import { Inventory } from '../../hazards/inventory';
import { providers } from '../../providers';
import { DependencyGraph } from '../../terraform/dependency-graph';
import type { Instance } from '../../terraform/estate';
import { symbol } from '../../terraform/symbols';
import { partAt, spellingOf, Unknown, type Value } from '../../terraform/values';
import type { Attributes } from '../plugin/messages';

export interface LoneResource {
  readonly type: string;
  /** Unique among all applies. A request does not tell its address. */
  readonly id: string;
  readonly provider: string;
  readonly state: Attributes;
  readonly settings: Attributes;
}

/** @param typesSought collects the types in which rules have looked for a neighbour. */
export function inventoryOf(
  resource: LoneResource,
  providerVersions: Readonly<Record<string, string>>,
  typesSought: Set<string>,
): Inventory {
  const instance = instanceOf(resource);
  return new Inventory(
    {
      name: '',
      blocks: new Map([[instance.address, instance.block]]),
      order: new DependencyGraph(),
      providerVersions,
      instances: (type) => {
        typesSought.add(type);
        return type === instance.type || type === '*' ? [instance] : [];
      },
      evaluate: () => undefined,
      output: () => undefined,
      conceal: (text) => text,
    },
    providers,
  );
}

/** It has no `action`, because a removal too must be kept apart from whatever a rule names. */
function instanceOf({ type, id, provider, state, settings }: LoneResource): Instance {
  const address = `${type}.${id}`;
  // A state holds empty text where a configuration holds nothing.
  const given = (value: Value | undefined) => (value === null || value === '' ? undefined : value);
  const configured = {
    argument: (name: string) => spellingOf(given(state.get(name))),
    setting: (name: string) => spellingOf(given(settings.get(name))),
  };
  return {
    address,
    type,
    block: { address, module: '', kind: 'resource', type, dependencies: [], dependsOn: [] },
    node: address,
    provider,
    names: () => [...state.keys()].filter((name) => given(state.get(name)) !== undefined),
    argument: (name) => given(state.get(name)),
    attribute(path) {
      const name = path.join('.');
      return (
        given(partAt(state, path)) ??
        providers.computed(type, name, configured) ??
        new Unknown(symbol('', `${address}.${name}`))
      );
    },
    setting: (name) => given(settings.get(name)),
    evaluate: () => undefined,
  };
}
