import { append, groupBy } from '../collections';
import { type Estate, type Instance, listedType } from '../estate';
import { evaluateTemplate } from '../evaluation/evaluate';
import type { ModuleCall } from './calls';
import type { Context } from './context';
import { presumeDefaults } from './defaults';
import { blocksOf } from './dependencies';
import { type Circumstances, within } from './expansion';
import { InstanceOrder } from './instance-order';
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

  const resources = calls.flatMap((call) =>
    call.located.module.resources.map((declared) => ({ call, declared })),
  );
  const byType = groupBy(resources, ({ declared }) => listedType(declared));

  const instancesOf = (type: string): Instance[] => {
    const sites = (byType.get(type) ?? []).flatMap(({ call, declared }) =>
      modulesOf(call).map(([module, outer]) => ({ call, declared, module, outer })),
    );
    const asWholes =
      sites.reduce((sum, { module, declared }) => sum + module.sizeOf(declared), 0) >
      MAX_SPELLED_OUT;
    for (const { module, declared } of sites) module.enrol(declared, asWholes);
    if (asWholes)
      context.note?.(
        `${type} has more than ${MAX_SPELLED_OUT} instances, so each large count was judged as a whole.`,
      );

    return sites.flatMap(({ call, declared, module, outer }) => {
      const block = blocks.get(call.prefix + declared.address);
      return module.resourcesOf(declared, asWholes).flatMap(([values, own]) => {
        const node = order.nodeOf(call, module.prefix, declared.address, values.repeat.key);
        const circumstances = within(outer, own);
        return block && canExist(circumstances)
          ? new SourceInstance(values, block, node, circumstances, settle)
          : [];
      });
    });
  };

  return {
    name: context.name,
    blocks,
    order: order.graph,
    providerVersions: versionsOf(calls, context.lockedVersions),
    instances: (type) =>
      (type === '*' ? [...byType.keys()].filter((key) => !key.includes('.')) : [type]).flatMap(
        instancesOf,
      ),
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
