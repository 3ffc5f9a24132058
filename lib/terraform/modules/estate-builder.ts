import { append } from '../collections';
import { type Estate, type Instance, isManaged, listedType } from '../estate';
import { evaluateTemplate } from '../evaluation/evaluate';
import { memoized } from '../memoized';
import type { ModuleCall } from './calls';
import type { Context } from './context';
import { presumeDefaults } from './defaults';
import { blocksOf } from './dependencies';
import { type Circumstances, within } from './expansion';
import { InstanceOrder } from './instance-order';
import type { Declared } from './module';
import { ModuleInstance } from './module-instance';
import { SourceInstance } from './source-instance';

export type Calls = readonly [ModuleCall, ...ModuleCall[]];

/** With more instances of one type, a large `count` is judged as a whole, as an unknown one is. */
const MAX_SPELLED_OUT = 20_000;

type Expanded = readonly [ModuleInstance, Circumstances];

/** The estate that a tree of modules declares. */
export function estateOf(calls: Calls, context: Context): Estate {
  const root = new ModuleInstance(calls[0], context);
  const modules = expand(calls, root);
  const modulesOf = (call: ModuleCall) => modules.get(call) ?? [];
  const blocks = blocksOf(calls);
  const order = new InstanceOrder(calls, blocks, (call) =>
    modulesOf(call).map(([{ prefix }]) => prefix),
  );
  const settle = presumeDefaults(root);

  const byType = new Map<string, { call: ModuleCall; declared: Declared }[]>();
  for (const call of calls)
    for (const declared of call.located.module.resources)
      append(byType, listedType(declared), { call, declared });

  const instancesOf = memoized((type: string): readonly Instance[] => {
    const sites = byType.get(type) ?? [];
    let size = 0;
    for (const { call, declared } of sites)
      for (const [module] of modulesOf(call)) size += module.sizeOf(declared);
    const asWholes = size > MAX_SPELLED_OUT;
    for (const { call, declared } of sites)
      for (const [module] of modulesOf(call)) module.enrol(declared, asWholes);
    if (asWholes)
      context.note?.(
        `${type} has more than ${MAX_SPELLED_OUT} instances, so each large count was judged as a whole.`,
      );

    const instances: Instance[] = [];
    for (const { call, declared } of sites) {
      const block = blocks.get(call.qualified(declared.address));
      for (const [module, outer] of modulesOf(call)) {
        for (const [values, own] of module.resourcesOf(declared, asWholes)) {
          const node = order.nodeOf(call, module.prefix, declared.address, values.repeat.key);
          const circumstances = within(outer, own);
          if (block && canExist(circumstances))
            instances.push(new SourceInstance(values, block, node, circumstances, settle));
        }
      }
    }
    return instances;
  });

  return {
    name: context.name,
    blocks,
    order: order.graph,
    providerVersions: versionsOf(calls, context.lockedVersions),
    instances: (type) =>
      type === '*' ? [...byType.keys()].filter(isManaged).flatMap(instancesOf) : instancesOf(type),
    evaluate: (template) => settle(evaluateTemplate(template, root)),
    output: (name) =>
      root.call.declarations.has(`output.${name}`)
        ? settle(root.read(`output.${name}`))
        : undefined,
    conceal: (text) => root.secrets.conceal(text),
  };
}

const canExist = ({ conditions }: Circumstances) => conditions?.length !== 0;

/** The instances of every module. */
function expand(calls: Calls, root: ModuleInstance): Map<ModuleCall | undefined, Expanded[]> {
  const modules = new Map<ModuleCall | undefined, Expanded[]>([[root.call, [[root, {}]]]]);
  for (const call of calls) {
    const callers = modules.get(call.parent);
    if (!callers || !call.call) continue;
    for (const [caller] of callers) caller.enrol(call.call);
    modules.set(
      call,
      callers
        .flatMap(([caller, outer]) =>
          caller.instancesOf(call).map(([module, own]): Expanded => [module, within(outer, own)]),
        )
        .filter(([, circumstances]) => canExist(circumstances)),
    );
  }
  return modules;
}

function versionsOf(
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
