import {
  isList,
  isObject,
  type Json,
  type JsonObject,
  objectsIn,
  textOf,
} from '../../terraform/json';
import { blockAddressOf, instanceSuffix, parseAddress } from '../../terraform/addresses';
import type { ModuleCall } from '../../terraform/modules/calls';
import type { Key } from '../../terraform/values';
import type { PlanSecrets } from './secrets';
import { childOf, stringsIn, valueAt } from './traversal';

/** The instances of one block. One without `count` or `for_each` has the key `undefined`. */
export type Instances<T> = Map<Key | undefined, T>;

/** One instance of a module, as the plan's addresses show it. */
export class ModuleInstance {
  /** What a reference can name: no resource that is about to be removed. */
  readonly resources = new Map<string, Instances<PlannedResource>>();
  readonly children = new Map<string, Instances<ModuleInstance>>();

  constructor(
    /** `module.a["x"].`, or empty for the root. */
    readonly prefix: string,
    /** Absent once the module is gone from the configuration. */
    readonly call: ModuleCall | undefined,
    /** What the plan says of its `module` block. The module's own content is under `module`. */
    readonly block: Json | undefined,
    readonly parent?: ModuleInstance,
    readonly key?: Key,
  ) {}

  child(name: string, key?: Key, spelledKey = ''): ModuleInstance {
    const instances = instancesNamed(this.children, name);
    const prefix = `${this.prefix}module.${name}${spelledKey}.`;
    const block = valueAt(this.block, ['module', 'module_calls', name]);
    const child =
      instances.get(key) ??
      new ModuleInstance(prefix, this.call?.children.get(`module.${name}`), block, this, key);
    instances.set(key, child);
    return child;
  }
}

/** One instance of a resource or data source, with what the plan knows of it. */
export interface PlannedResource {
  /** As Terraform prints it, but for keys that hold a secret. */
  readonly address: string;
  readonly realAddress: string;
  /** The address of its block within its module. */
  readonly name: string;
  /** The address of its block: no keys. */
  readonly blockAddress: string;
  readonly module: ModuleInstance;
  readonly key: Key | undefined;
  readonly type: string;
  readonly isData: boolean;
  /** Absent once the block is gone from the configuration. */
  readonly block: JsonObject | undefined;
  /** Absent when the apply leaves it alone. A replacement is a `create`. */
  readonly action: 'create' | 'update' | 'delete' | undefined;
  readonly createsBeforeDestroy: boolean;
  readonly deletesFirst: boolean;
  /** The plan's `action_reason`. */
  readonly reason: string | undefined;
  /** The arguments whose change makes it a replacement. */
  readonly forcedBy: readonly string[];
  readonly values: JsonObject;
  /** Has `true` wherever a value is unknown before the apply. */
  readonly unknown: JsonObject;
  /** The blocks that it waited for when it was last applied. */
  readonly formerDependencies: readonly string[];
}

/** Joins a plan's three parts: the configuration, the state before and the changes. */
export function readModules(
  plan: JsonObject,
  rootCall: ModuleCall,
  secrets: PlanSecrets,
): { root: ModuleInstance; resources: PlannedResource[] } {
  const root = new ModuleInstance('', rootCall, {
    module: valueAt(plan, ['configuration', 'root_module']),
  });
  const blocks = new Map<ModuleCall | undefined, Map<string, JsonObject>>();
  const blocksIn = ({ call, block }: ModuleInstance) => {
    const own =
      blocks.get(call) ??
      new Map(
        objectsIn(valueAt(block, ['module', 'resources'])).map((each) => [
          textOf(each.address) ?? '',
          each,
        ]),
      );
    blocks.set(call, own);
    return own;
  };
  const states = byAddress(stateResources(valueAt(plan, ['prior_state', 'values', 'root_module'])));
  const changes = byAddress(objectsIn(plan.resource_changes));

  const resources = Array.from(new Set([...changes.keys(), ...states.keys()]), (id) => {
    const state = states.get(id);
    const entry = changes.get(id) ?? state ?? {};
    const realAddress = textOf(entry.address) ?? '';
    const place = locate(root, realAddress, secrets);
    const { name } = place;
    const deposed = textOf(entry.deposed ?? entry.deposed_key);
    const resource: PlannedResource = {
      ...place,
      ...readChange(entry.change, state),
      address: deposed ? `${place.address} (deposed object ${deposed})` : place.address,
      realAddress,
      reason: textOf(entry.action_reason),
      type: textOf(entry.type) ?? '',
      isData: entry.mode === 'data',
      block: blocksIn(place.module).get(name),
      formerDependencies: stringsIn(state?.depends_on),
    };
    if (resource.action !== 'delete' && !deposed) {
      instancesNamed(place.module.resources, name).set(place.key, resource);
    }
    return resource;
  });
  return { root, resources };
}

function readChange(change: Json | undefined, state: JsonObject | undefined) {
  const actions = stringsIn(childOf(change, 'actions'));
  const action = (['create', 'update', 'delete'] as const).find((each) => actions.includes(each));
  const values = childOf(change, 'after') ?? childOf(change, 'before') ?? state?.values;
  const unknown = childOf(change, 'after_unknown');
  const paths = childOf(change, 'replace_paths');
  return {
    action,
    forcedBy: [
      ...new Set((isList(paths) ? paths : []).flatMap((path) => textOf(childOf(path, 0)) ?? [])),
    ],
    createsBeforeDestroy: actions[0] === 'create' && actions[1] === 'delete',
    deletesFirst: actions[0] === 'delete' && actions[1] === 'create',
    values: isObject(values) ? values : {},
    unknown: isObject(unknown) ? unknown : {},
  };
}

function locate(root: ModuleInstance, address: string, secrets: PlanSecrets) {
  const suffixOf = (key: Key | undefined) =>
    instanceSuffix(typeof key === 'string' ? (secrets.substituteFor(key) ?? key) : key);
  const { modules, local: name, key } = parseAddress(address);
  const module = modules.reduce(
    (outer, step) => outer.child(step.name, step.key, suffixOf(step.key)),
    root,
  );
  return {
    module,
    name,
    key,
    address: module.prefix + name + suffixOf(key),
    blockAddress: blockAddressOf(address),
  };
}

function stateResources(module: Json | undefined): JsonObject[] {
  return objectsIn(childOf(module, 'resources')).concat(
    objectsIn(childOf(module, 'child_modules')).flatMap(stateResources),
  );
}

function byAddress(entries: readonly JsonObject[]): Map<string, JsonObject> {
  const idOf = ({ address, deposed, deposed_key }: JsonObject) =>
    `${textOf(address) ?? ''} ${textOf(deposed ?? deposed_key) ?? ''}`;
  return new Map(entries.map((entry) => [idOf(entry), entry]));
}

function instancesNamed<T>(blocks: Map<string, Instances<T>>, name: string): Instances<T> {
  const instances = blocks.get(name) ?? new Map<Key | undefined, T>();
  blocks.set(name, instances);
  return instances;
}
