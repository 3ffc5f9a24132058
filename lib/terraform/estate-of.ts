import { groupBy } from './collections';
import type { Block as Declared, Configuration } from './configuration';
import { DependencyGraph } from './dependency-graph';
import type { Block, Estate, Instance } from './estate';
import { Evaluator, type Instance as Repeated } from './evaluator';
import { isList, isObject, type Json, objectsIn, textOf } from './json';
import { INSTANCE_KEY, isSymbolic } from './symbols';
import { referencesInCode } from './template';
import { fromSpelling, type Value } from './values';

const AT_MOST_ONE = /\?\s*[01]\s*:\s*[01]\s*\)?\s*\}$/;
const evaluators = new WeakMap<Estate, Evaluator>();

/** Presents a configuration as an estate. */
export function estateOf(
  configuration: Configuration,
  stackNamed: (name: string) => Estate | undefined = () => undefined,
): Estate {
  const evaluator = new Evaluator(configuration, (name) => {
    const other = stackNamed(name);
    return other && evaluators.get(other);
  });
  const blocks = new Map<string, Block>();
  const order = new DependencyGraph();
  for (const { address, kind, type, body, dependencies } of configuration.blocks.values()) {
    const lifecycle = objectsIn(body.lifecycle);
    const reasons = objectsIn(body['//']).flatMap((each) => objectsIn(each.safe_order_suppress));
    blocks.set(address, {
      address,
      module: '',
      kind,
      type,
      dependencies,
      dependsOn: isList(body.depends_on)
        ? body.depends_on.flatMap((entry) => referencesInCode(textOf(entry) ?? ''))
        : [],
      createsBeforeDestroy: lifecycle.some((each) => textOf(each.create_before_destroy) === 'true'),
      hasConditions: lifecycle.some((each) => each.precondition ?? each.postcondition),
      isUnread: kind === 'module',
      suppressions: new Map(
        reasons.flatMap((each) => Object.entries(each).map(([id, why]) => [id, textOf(why) ?? ''])),
      ),
    });
    for (const other of kind === 'module' ? [] : dependencies)
      if (other !== address && configuration.blocks.has(other)) order.add(address, other);
  }

  const valueOf = (raw: Json | undefined, repeated?: Repeated): Value | undefined => {
    const value = evaluator.evaluate(raw, repeated);
    if (typeof value === 'string') return fromSpelling(value);
    if (isList(value)) return value.map((item) => valueOf(item, repeated) ?? null);
    if (!isObject(value)) return value;
    const keys = new Set([...Object.keys(value), ...objectsIn(value.dynamic).flatMap(Object.keys)]);
    return new Map([...keys].map((key) => [key, valueOf(member(value, key), repeated) ?? null]));
  };
  const member = (body: Json, key: string): Json | undefined => {
    const own = isObject(body) && Object.hasOwn(body, key) ? body[key] : undefined;
    const dynamic = objectsIn(isObject(body) ? body.dynamic : undefined)
      .flatMap((each) => objectsIn(each[key]))
      .flatMap(({ content }) => objectsIn(content));
    return dynamic.length > 0 ? [...objectsIn(own), ...dynamic] : own;
  };
  const keysOf = ({ body }: Declared): (string | number | undefined)[] => {
    if (body.count !== undefined) {
      if (typeof body.count === 'string' && AT_MOST_ONE.test(body.count)) return [0];
      const count = Number(evaluator.text(body.count));
      const isLiteral = count <= 10_000 && !JSON.stringify(body.count).includes('var.');
      return isLiteral ? Array.from({ length: count }, (_, index) => index) : [INSTANCE_KEY];
    }
    if (body.for_each === undefined) return [undefined];
    const collection = evaluator.evaluate(body.for_each);
    if (isObject(collection)) return Object.keys(collection);
    if (!isList(collection)) return [INSTANCE_KEY];
    const keys = collection.map((item) => evaluator.text(item) ?? INSTANCE_KEY);
    return keys.some(isSymbolic) ? [INSTANCE_KEY] : [...new Set(keys)];
  };
  const instancesOf = (declared: Declared) =>
    keysOf(declared).map((key): Instance => {
      const { address, type, body, provider = '' } = declared;
      const repeated = key === undefined ? undefined : evaluator.instanceOf(declared, key);
      return {
        address,
        type,
        block: blocks.get(address) as Block,
        node: address,
        provider,
        action: declared.unchanged ? 'none' : declared.action,
        repetition: key === INSTANCE_KEY ? { inputs: [] } : undefined,
        conditions: key === undefined ? undefined : new Map(),
        names: () => Object.keys(body),
        argument: (name) => valueOf(member(body, name), repeated),
        attribute(path) {
          const keys = path.map((step) => (typeof step === 'number' ? { index: step } : step));
          const value = evaluator.attribute(declared, keys, repeated);
          return typeof value === 'string' ? fromSpelling(value) : (valueOf(value) ?? null);
        },
        setting: (name) => valueOf(configuration.blocks.get(provider)?.body[name]),
        evaluate: (template) => valueOf(template, repeated),
      };
    });

  const all = [...configuration.blocks.values()];
  const byType = groupBy(all, ({ kind, type }) => (kind === 'data' ? `data.${type}` : type));
  const estate: Estate = {
    name: configuration.name,
    blocks,
    order,
    providerVersions: configuration.providerVersions,
    instances: (type) =>
      (type === '*'
        ? all.filter(({ kind }) => kind === 'resource')
        : (byType.get(type) ?? [])
      ).flatMap(instancesOf),
    evaluate: (template) => valueOf(template),
    conceal: configuration.conceal ?? ((text) => text),
  };
  evaluators.set(estate, evaluator);
  return estate;
}

export function estatesOf(configurations: readonly Configuration[]): Estate[] {
  const estates = new Map<string, Estate>();
  return configurations.map((configuration) => {
    const estate = estateOf(configuration, (name) => estates.get(name));
    estates.set(configuration.name.replaceAll('/', '--').replace(/[^\w-]/g, ''), estate);
    return estate;
  });
}
