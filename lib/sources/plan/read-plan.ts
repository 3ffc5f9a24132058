import { ANY_SUBSCRIPTION } from '../../providers/azure/ids';
import { append, sortedUnique } from '../../terraform/collections';
import { type Block, providerNameOf } from '../../terraform/configuration';
import { isObject, type JsonObject, textOf } from '../../terraform/json';
import { listed } from '../../planner/findings';
import type { Stack } from '../input';
import { advise } from './advice';
import { type ModuleCall, type PlannedResource, readModules } from './modules';
import { Origins } from './origins';
import { planGraph } from './plan-graph';
import { PLAN, PlannedValues } from './planned-values';
import { Secrets } from './secrets';
import { childOf, valueAt } from './traversal';

/** Reads the output of `terraform show -json` or `tofu show -json`. Each instance is a block. */
export function readPlan(plan: JsonObject): Stack {
  const secrets = new Secrets(plan);
  const { root, resources } = readModules(plan, secrets);
  const origins = new Origins(plan.variables);
  const providers = readProviders(plan, root, origins);
  const values = new PlannedValues(
    origins,
    (resource) => providers.subscriptions.get(providers.keyOf(resource)) ?? ANY_SUBSCRIPTION,
  );
  const edges = planGraph(root, resources);

  const blocks = new Map<string, Block>();
  for (const [address, dependencies] of edges) {
    blocks.set(address, { address, kind: 'local', type: '', body: {}, dependencies });
  }
  for (const [key, subscription_id] of providers.subscriptions) {
    const address = `provider.${key}`;
    const body = { subscription_id };
    blocks.set(address, { address, kind: 'provider', type: '', body, dependencies: [] });
  }
  for (const resource of resources) {
    const { address, type, action, isData } = resource;
    const lifecycle = { create_before_destroy: resource.createsBeforeDestroy };
    blocks.set(address, {
      address,
      kind: isData ? 'data' : 'resource',
      type,
      body: { ...values.bodyOf(resource), lifecycle },
      dependencies: edges.get(address) ?? [],
      provider: `provider.${providers.keyOf(resource)}`,
      unchanged: action === undefined,
      action,
    });
  }

  return {
    configuration: {
      name: PLAN,
      blocks,
      providerVersions: providers.versions,
      conceal: secrets.conceal,
    },
    notes: noteOnLocals(sortedUnique(values.hiddenLocals)),
    dependencies: [],
    placeOf: () => undefined,
    advise: (result) => advise(result, resources),
  };
}

function readProviders(plan: JsonObject, root: ModuleCall, origins: Origins) {
  const configured = valueAt(plan, ['configuration', 'provider_config']);
  const constraints = new Map<string, string[]>();
  const subscriptions = new Map<string, string>();
  const [module] = root.instances;

  for (const [key, provider] of Object.entries(isObject(configured) ? configured : {})) {
    const name = textOf(childOf(provider, 'full_name') ?? childOf(provider, 'name'));
    const constraint = textOf(childOf(provider, 'version_constraint'));
    if (name && constraint) append(constraints, name.slice(name.lastIndexOf('/') + 1), constraint);
    if (!module || childOf(provider, 'module_address')) continue;
    const found = origins.of(valueAt(provider, ['expressions', 'subscription_id']), { module });
    const value = found.length === 1 && found[0]?.kind === 'constant' && textOf(found[0].value);
    if (value) subscriptions.set(key, value);
  }

  return {
    subscriptions,
    versions: Object.fromEntries(Array.from(constraints, ([name, all]) => [name, all.join(', ')])),
    /** A module that has no provider block of its own inherits the root's. */
    keyOf({ block, type }: PlannedResource): string {
      const key = textOf(block?.provider_config_key) ?? providerNameOf(type);
      const isOwn = valueAt(configured, [key, 'expressions']) !== undefined;
      return isOwn ? key : key.slice(key.lastIndexOf(':') + 1);
    },
  };
}

function noteOnLocals(locals: readonly string[]): string[] {
  if (locals.length === 0) return [];
  return [
    `A plan does not show what a local refers to, so values and order could not be followed through ${listed(locals)}.`,
  ];
}
