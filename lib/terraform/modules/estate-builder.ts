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

/** One instance of a module, and what must hold for it to exist. */
interface Expanded {
  readonly module: ModuleInstance;
  readonly circumstances: Circumstances;
}

/** A block in one call of its module, with the instances of that call. */
interface Site {
  readonly call: ModuleCall;
  readonly declared: Declared;
  readonly expanded: readonly Expanded[];
}

/** The estate that a tree of modules declares. */
export function estateOf(calls: Calls, context: Context): Estate {
  const root = new ModuleInstance(calls[0], context);
  const modules = expand(calls, root);
  const modulesOf = (call: ModuleCall) => modules.get(call) ?? [];
  const blocks = blocksOf(calls);
  const order = new InstanceOrder(calls, blocks, (call) =>
    modulesOf(call).map(({ module }) => module.prefix),
  );
  const settle = presumeDefaults(root);

  const byType = new Map<string, Site[]>();
  for (const call of calls) {
    const expanded = modulesOf(call);
    for (const declared of call.located.module.resources)
      append(byType, listedType(declared), { call, declared, expanded });
  }

  const instancesOf = memoized((type: string): readonly Instance[] => {
    const sites = byType.get(type) ?? [];
    const asWholes = sizeOf(sites) > MAX_SPELLED_OUT;
    for (const { declared, expanded } of sites)
      for (const { module } of expanded) module.enrol(declared, asWholes);
    if (asWholes)
      context.note?.(
        `${type} has more than ${MAX_SPELLED_OUT} instances, so each large count was judged as a whole.`,
      );

    const instances: Instance[] = [];
    for (const { call, declared, expanded } of sites) {
      const block = blocks.get(call.qualified(declared.address));
      for (const { module, circumstances: outer } of expanded) {
        for (const repeat of module.repeatsOf(declared, asWholes)) {
          const values = module.resource(declared, repeat);
          const node = order.nodeOf(call, module.prefix, declared.address, values.repeat.key);
          const circumstances = within(outer, repeat);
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
    instances(type) {
      if (type === '*') return [...byType.keys()].filter(isManaged).flatMap(instancesOf);
      return byType.has(type) ? instancesOf(type) : [];
    },
    evaluate: (template) => settle(evaluateTemplate(template, root)),
    output: (name) =>
      root.call.declarations.has(`output.${name}`)
        ? settle(root.read(`output.${name}`))
        : undefined,
    conceal: (text) => root.secrets.conceal(text),
  };
}

function sizeOf(sites: readonly Site[]): number {
  let size = 0;
  for (const { declared, expanded } of sites)
    for (const { module } of expanded) size += module.sizeOf(declared);
  return size;
}

const canExist = ({ conditions }: Circumstances) => conditions?.length !== 0;

/** The instances of every module. */
function expand(calls: Calls, root: ModuleInstance): Map<ModuleCall | undefined, Expanded[]> {
  const modules = new Map<ModuleCall | undefined, Expanded[]>();
  modules.set(root.call, [{ module: root, circumstances: {} }]);
  for (const call of calls) {
    const callers = modules.get(call.parent);
    if (!callers || !call.call) continue;
    for (const { module } of callers) module.enrol(call.call);
    modules.set(
      call,
      callers
        .flatMap(({ module: caller, circumstances: outer }) =>
          caller
            .instancesOf(call)
            .map(([module, own]) => ({ module, circumstances: within(outer, own) })),
        )
        .filter(({ circumstances }) => canExist(circumstances)),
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
