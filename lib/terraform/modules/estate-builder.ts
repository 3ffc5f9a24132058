import { append, groupBy } from '../collections';
import type { Block, Estate, Instance } from '../estate';
import { evaluate, evaluateTemplate } from '../evaluation/evaluate';
import { elementAt } from '../evaluation/operators';
import { attempt } from '../evaluation/unknowns';
import { Secrets } from '../secrets';
import { replaceSymbols } from '../symbols';
import { fromSpelling, isMap, isTuple, type Key, Unknown, type Value } from '../values';
import { namesIn } from './bodies';
import type { ModuleCall } from './calls';
import type { Context } from './context';
import { blocksOf } from './dependencies';
import { type Circumstances, within } from './expansion';
import { InstanceOrder } from './instance-order';
import { type Declared, literalIn } from './module';
import { ModuleInstance } from './module-instance';
import type { ResourceValues } from './resource-values';

export type Calls = readonly [ModuleCall, ...ModuleCall[]];

/** The estate that a tree of modules declares. */
export function estateOf(calls: Calls, context: Context): Estate {
  const root = new ModuleInstance(calls[0], context);
  const modules = new Map<ModuleCall | undefined, [ModuleInstance, Circumstances][]>();
  for (const call of calls) {
    const expanded = modules
      .get(call.parent)
      ?.flatMap(([caller, outer]) =>
        caller
          .instancesOf(call)
          .map(([module, own]): [ModuleInstance, Circumstances] => [module, within(outer, own)]),
      );
    modules.set(call, expanded ?? [[root, {}]]);
  }
  const blocks = blocksOf(calls);
  const order = new InstanceOrder(
    calls,
    blocks,
    (call) => modules.get(call)?.map(([{ prefix }]) => prefix) ?? [],
  );
  const settle = presumeDefaults(root);

  const resources = calls.flatMap((call) =>
    [...call.declarations.values()]
      .filter(({ type }) => type)
      .map((declared) => ({ call, declared })),
  );
  const byType = groupBy(resources, ({ declared: { kind, type } }) =>
    kind === 'resource' ? type : `${kind}.${type}`,
  );
  const instancesOf = ({
    call,
    declared,
  }: {
    call: ModuleCall;
    declared: Declared;
  }): Instance[] => {
    const block = blocks.get(call.prefix + declared.address);
    const { home, address } = call.providerOf(declared);
    return (modules.get(call) ?? []).flatMap(([module, outer]) =>
      module.resourcesOf(declared).flatMap(([values, own]) => {
        const node = order.nodeOf(call, module.prefix, declared.address, values.repeat.key);
        return block
          ? new SourceInstance(
              values,
              block,
              node,
              home.prefix + address,
              within(outer, own),
              settle,
            )
          : [];
      }),
    );
  };

  let secrets: Secrets | undefined;
  return {
    name: context.name,
    blocks,
    order: order.graph,
    providerVersions: versionsOf(calls, context.lockedVersions),
    instances: (type) =>
      (type === '*'
        ? resources.filter(({ declared }) => declared.kind === 'resource')
        : (byType.get(type) ?? [])
      ).flatMap(instancesOf),
    evaluate: (template) => settle(evaluateTemplate(template, root)),
    output: (name) =>
      root.call.declarations.has(`output.${name}`)
        ? settle(root.read(`output.${name}`))
        : undefined,
    conceal: (text) =>
      (secrets ??= secretsIn([...modules.values()].flat().map(([module]) => module))).conceal(text),
  };
}

export function versionsOf(
  calls: Calls,
  locked: ReadonlyMap<string, string> = new Map(),
): Record<string, string> {
  const constraints = new Map<string, string[]>();
  for (const module of new Set(calls.map(({ located }) => located.module)))
    for (const [name, own] of module.constraints) append(constraints, name, own.join(', '));
  return Object.fromEntries([
    ...Array.from(constraints, ([name, all]) => [name, all.join(', ')] as const),
    ...locked,
  ]);
}

type Settle = <V extends Value | undefined>(value: V) => V | Value;

class SourceInstance implements Instance {
  readonly address: string;
  readonly type: string;
  readonly conditions: Instance['conditions'];
  readonly repetition: Instance['repetition'];

  constructor(
    private readonly values: ResourceValues,
    readonly block: Block,
    readonly node: string,
    readonly provider: string,
    circumstances: Circumstances,
    private readonly settle: Settle,
  ) {
    this.address = values.address;
    this.type = block.type;
    this.conditions = circumstances.conditions;
    this.repetition = circumstances.repetition;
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

/** Where defaults may change, those that are text go into finished values only, and decide nothing. */
function presumeDefaults(root: ModuleInstance): Settle {
  const texts = new Map<string, string>();
  const note = (open: Value, value: Value) => {
    if (!(open instanceof Unknown)) return;
    if (typeof value === 'string' && value !== '') texts.set(open.spelling, value);
    else if (isMap(value) || isTuple(value))
      for (const [key, item] of value.entries()) note(open.at(key), item);
  };
  for (const { kind, body, address } of root.context.defaultsMayChange
    ? root.call.declarations.values()
    : []) {
    const fallback = kind === 'variable' ? body.attributes.get('default') : undefined;
    if (fallback && literalIn(body, 'sensitive') !== 'true')
      note(root.read(address), evaluate(fallback.value, root));
  }

  const settle: Settle = (value) => {
    if (isTuple(value)) return value.map(settle);
    if (isMap(value))
      return new Map([...value.entries()].map(([key, item]) => [key, settle(item)]));
    if (!(value instanceof Unknown)) return value;
    const spelling = replaceSymbols(value.spelling, (symbol) => texts.get(symbol) ?? symbol);
    return spelling === value.spelling ? value : fromSpelling(spelling, value.inputs);
  };
  return texts.size > 0 ? settle : (value) => value;
}

function secretsIn(modules: readonly ModuleInstance[]): Secrets {
  const secrets = new Secrets();
  for (const module of modules) {
    for (const { body, address } of module.call.declarations.values()) {
      const value = body.attributes.get('value')?.value;
      const isMarked =
        address.startsWith('local.') && value?.kind === 'call' && value.name === 'sensitive';
      const isSecret =
        address.startsWith('var.') &&
        ['sensitive', 'ephemeral'].some((key) => literalIn(body, key) === 'true');
      if (isMarked || isSecret) secrets.add(module.read(address));
    }
  }
  return secrets;
}
