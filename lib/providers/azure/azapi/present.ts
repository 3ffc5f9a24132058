import type { Instance } from '../../../terraform/estate';
import {
  fromSpelling,
  isMap,
  isTuple,
  spellingOf,
  Unknown,
  type Value,
} from '../../../terraform/values';
import { CREATE, kindOf, parentIdOf, UPDATE } from './addressing';
import { type Equivalent, EQUIVALENTS } from './equivalents';

/** Arguments that mean the same in both providers, and those that only azapi has a use for. */
const KEPT = [
  'id',
  'identity',
  'lifecycle',
  'timeouts',
  'locks',
  'retry',
  'parent_id',
  'resource_id',
];

const byKind = new Map(
  Object.entries(EQUIVALENTS).map(([type, each]) => [`microsoft.${type.toLowerCase()}`, each]),
);

/** Presents an azapi resource as the azurerm resource that does the same, if the rules know one. */
export function asAzurerm(instance: Instance): Instance | undefined {
  const own = { argument: (name: string) => spellingOf(instance.argument(name)) };
  const equivalent = byKind.get(kindOf(own));
  // An update takes its turn on a parent, but creates nothing and takes no name.
  const isUpdate = instance.type === UPDATE;
  if (!equivalent || (isUpdate && equivalent.parent === undefined)) return undefined;

  const values = argumentsIn(instance.argument('body'), equivalent);
  if (equivalent.parent !== undefined) {
    const parent = parentIdOf(own);
    const whole = instance.argument('parent_id') ?? instance.argument('resource_id');
    const inputs = whole instanceof Unknown ? whole.inputs : [];
    if (parent !== undefined) values.set(equivalent.parent, fromSpelling(parent, inputs));
  }
  const kept = isUpdate ? KEPT : [...KEPT, 'name'];

  const { address, block, node, provider, action, repetition, conditions } = instance;
  return {
    ...{ address, block, node, provider, action, repetition, conditions },
    type: equivalent.type,
    names: () => [...values.keys(), ...[...instance.names()].filter((name) => kept.includes(name))],
    argument: (name) => (kept.includes(name) ? instance.argument(name) : values.get(name)),
    attribute(path) {
      const output = equivalent.outputs?.[String(path[0])];
      return instance.attribute(output === undefined ? path : ['output', 'properties', output]);
    },
    setting: (name) => instance.setting(name),
    evaluate: (template) => instance.evaluate(template),
  };
}

export const azapiEquivalents = { [CREATE]: asAzurerm, [UPDATE]: asAzurerm };

function argumentsIn(body: Value | undefined, { properties = {} }: Equivalent): Map<string, Value> {
  const content = decoded(body);
  const values = new Map<string, Value>();
  for (const [path, sources] of Object.entries(properties)) {
    const found = [sources].flat().flatMap((from) => at(content, `properties.${from}`.split('.')));
    const [name = '', ...within] = path.split('.');
    const value = within.reduceRight<Value>((inner, key) => new Map([[key, inner]]), found);
    if (found.length > 0) values.set(name, [values.get(name) ?? null, value]);
  }
  return values;
}

/** The values at a path, through any lists on the way. What is unknown as a whole has no parts. */
function at(value: Value | undefined, path: readonly string[]): Value[] {
  const [key, ...rest] = path;
  if (isTuple(value)) return value.flatMap((item) => at(item, path));
  if (key === undefined) return value === undefined || value === null ? [] : [value];
  if (!isMap(value)) return [];
  // Resource Manager takes a property's name in any letter case.
  const found = [...value].find(([name]) => name.toLowerCase() === key.toLowerCase());
  return at(found?.[1], rest);
}

/** Before azapi 2.0 a body is JSON text. */
function decoded(body: Value | undefined): Value | undefined {
  const text = spellingOf(body);
  if (text === undefined) return body;
  try {
    return JSON.parse(text, (_, value: Value) => {
      if (typeof value === 'string') return fromSpelling(value);
      const isObject = typeof value === 'object' && value !== null && !isTuple(value);
      return isObject ? new Map(Object.entries(value)) : value;
    }) as Value;
  } catch {
    return undefined;
  }
}
