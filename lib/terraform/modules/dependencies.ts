// What waits for what, as in Terraform's graph. Source, stacks and plans all get theirs here.
import { callOf, keyOf, PRECEDE_A_TYPE, startOf, type Step } from '../addresses';
import { snug, unique } from '../collections';
import type { Block } from '../estate';
import { oncePer } from '../memoized';
import { referencesAmong } from '../syntax/references';
import type { BlockSyntax, Body, Expression } from '../syntax/tree';
import type { Key } from '../values';
import { hasMember, isOn } from './bodies';
import type { ModuleCall } from './calls';
import { blocksIn, type Declared, nameOf } from './module';

/** A block of the same module that a reference names, and the instance if it names only one. */
export interface Target {
  readonly address: string;
  readonly key?: Key;
  /** What is read of a module. */
  readonly output?: string;
}

const NOT_BLOCKS = new Set<Step | undefined>([
  'each',
  'count',
  'path',
  'terraform',
  'self',
  'tofu',
]);
/** What a whole module waits for. `lifecycle` holds OpenTofu's `enabled`. */
const META = ['count', 'for_each', 'depends_on', 'lifecycle'];

const NO_ADDRESSES: readonly string[] = [];

export const targetsOf = oncePer(({ body, kind }: Declared): readonly Target[] => {
  const provider = kind === 'module' ? 'providers' : 'provider';
  // A variable's arguments are constant, but whatever reads it waits for its validations.
  const all = kind === 'variable' ? [] : (body.nonConstants ?? body.attributes).values();
  const expressions: Expression[] = [];
  for (const { name, value } of all)
    if (name === provider) expressions.push(...providerKeysIn(value));
    else expressions.push(value);
  return targetsIn(referencesAmong(expressions, body.blocks));
});

/** OpenTofu picks an instance of a provider by a key, which is all that refers to a block there. */
function providerKeysIn(stated: Expression | undefined): Expression[] {
  if (stated?.kind === 'object') return stated.items.flatMap(({ value }) => providerKeysIn(value));
  return stated?.kind === 'index' ? [stated.key] : [];
}

function targetsIn(references: readonly (readonly Step[])[]): readonly Target[] {
  const targets: Target[] = [];
  for (const reference of references) {
    const steps = reference[0] === 'resource' ? reference.slice(1) : reference;
    const length = PRECEDE_A_TYPE.has(steps[0]) ? 3 : 2;
    if (steps.length < length || NOT_BLOCKS.has(steps[0])) continue;
    const address = steps.slice(0, length).map(keyOf).join('.');
    // To the engines an index is always a key, so `module.a["id"]` waits for the whole module.
    const next = steps[length];
    const key = typeof next === 'object' ? next.index : undefined;
    const output = key === undefined ? next : steps[length + 1];
    targets.push({ address, key, output: typeof output === 'string' ? output : undefined });
  }
  return snug(targets);
}

/** The block that a target stands for. A module's output waits only for what it refers to. */
export function addressOf({ address, output = '' }: Target, call: ModuleCall): string {
  const child = call.children.get(address);
  if (!child) return call.qualified(address);
  const name = `output.${output}`;
  return child.declarations.has(name) ? child.qualified(name) : call.qualified(address);
}

/** Every block of every call. */
export const blocksOf = oncePer((calls: readonly ModuleCall[]): ReadonlyMap<string, Block> => {
  const blocks = new Map<string, Block>();
  for (const call of calls) {
    const caller = blocks.get(callOf(call.prefix));
    const start = caller ? [startOf(caller.address)] : NO_ADDRESSES;
    for (const declared of call.declarations.values()) {
      const block = blockOf(declared, call, caller, start);
      if (block.kind !== 'module') blocks.set(block.address, block);
      else for (const each of blocksOfCall(block, declared, call)) blocks.set(each.address, each);
    }
  }
  for (const [address, inputs] of importsOf(calls[0])) {
    const block = blocks.get(address);
    if (block) blocks.set(address, { ...block, plannedAfter: inputs });
  }
  return blocks;
});

/** By the block that they import into, what the `import` blocks refer to. */
function importsOf(root: ModuleCall | undefined): Map<string, string[]> {
  const imports = new Map<string, string[]>();
  const namesIn = (to: Expression | undefined): string[] => {
    if (to?.kind === 'name') return [to.name];
    if (to?.kind === 'attribute') return [...namesIn(to.target), to.name];
    return to?.kind === 'index' ? namesIn(to.target) : [];
  };
  if (!root) return imports;
  for (const { body } of root.located.module.files.flatMap((file) =>
    blocksIn(file.body, 'import'),
  )) {
    const address = namesIn(body.attributes.get('to')?.value).join('.');
    const inputs = ['id', 'identity', 'for_each'].flatMap((name) => referredToBy(body, name, root));
    imports.set(address, [...(imports.get(address) ?? []), ...inputs]);
  }
  return imports;
}

/** @param start holds the address of the `module-start` block around it, if there is one */
function blockOf(
  declared: Declared,
  call: ModuleCall,
  caller: Block | undefined,
  start: readonly string[],
): Block {
  const { kind, type, body, name } = declared;
  const own = kind === 'module' ? NO_ADDRESSES : addressesOf(targetsOf(declared), call);
  const given =
    kind === 'variable' && call.call && call.parent
      ? referredToBy(call.call.body, name, call.parent)
      : NO_ADDRESSES;
  const provider = type ? call.providerOf(declared) : undefined;
  const block: Block = {
    address: call.qualified(declared.address),
    module: call.prefix,
    kind,
    type,
    isDownloaded: call.located.isDownloaded,
    suppressions:
      caller?.suppressions && declared.suppressions
        ? new Map([...caller.suppressions, ...declared.suppressions])
        : (declared.suppressions ?? caller?.suppressions),
    declaration: declared,
    caller,
    dependencies: start.concat(
      own,
      given,
      provider?.home.qualified(provider.address) ?? NO_ADDRESSES,
    ),
    dependsOn: referredToBy(body, 'depends_on', call),
  };
  const lifecycles = type ? blocksIn(body, 'lifecycle') : [];
  return lifecycles.length > 0 ? { ...block, ...lifecycleOf(lifecycles, call) } : block;
}

function addressesOf(targets: readonly Target[], call: ModuleCall): readonly string[] {
  if (targets.length === 0) return NO_ADDRESSES;
  return unique(targets.map((target) => addressOf(target, call)));
}

function lifecycleOf(lifecycles: readonly BlockSyntax[], call: ModuleCall): Partial<Block> {
  return {
    replacedWith: lifecycles.flatMap(({ body }) =>
      referredToBy(body, 'replace_triggered_by', call),
    ),
    createsBeforeDestroy: lifecycles.some(({ body }) => isOn(body, 'create_before_destroy')),
    hasConditions: lifecycles.some(({ body }) =>
      body.blocks.some(({ type }) => type.endsWith('condition')),
    ),
  };
}

/** A `module` block is two: one that all in the module waits for, and one that waits for all in it. */
function blocksOfCall(block: Block, declared: Declared, call: ModuleCall): Block[] {
  const child = call.children.get(declared.address);
  const held = child
    ? [...child.declarations.keys()].map(child.qualified)
    : unique([...addressesOf(targetsOf(declared), call), ...call.providersPassedBy(declared)]);
  const address = startOf(block.address);
  const deciders = META.flatMap((name) => referredToBy(declared.body, name, call));
  const keys = providerKeysIn(declared.body.attributes.get('providers')?.value);
  const pickers = addressesOf(targetsIn(referencesAmong(keys, [])), call);
  const dependencies = unique([...block.dependencies, ...deciders, ...pickers]);
  return [
    { ...block, address, kind: 'module-start', dependencies },
    { ...block, dependencies: [address, ...held], dependsOn: NO_ADDRESSES, isUnread: !child },
  ];
}

/** The blocks that an argument, or the nested blocks of a type, refer to. */
export function referredToBy(body: Body, name: string, call: ModuleCall): readonly string[] {
  if (!hasMember(body, name)) return NO_ADDRESSES;
  const attribute = body.attributes.get(name);
  const blocks = body.blocks.filter((block) => nameOf(block) === name);
  return addressesOf(targetsIn(referencesAmong(attribute ? [attribute.value] : [], blocks)), call);
}
