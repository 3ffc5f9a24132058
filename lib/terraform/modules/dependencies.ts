// What waits for what, as in Terraform's graph. Source, stacks and plans all get theirs here.
import { startOf } from '../addresses';
import { append } from '../collections';
import type { Block } from '../estate';
import { oncePer } from '../memoized';
import { type Reference, referencesIn } from '../syntax/references';
import type { Body, Expression } from '../syntax/tree';
import type { Key } from '../values';
import { isOn } from './bodies';
import type { ModuleCall } from './calls';
import { blocksIn, type Declared, nameOf } from './module';

/** A block of the same module that a reference names, and the instance if it names only one. */
export interface Target {
  readonly address: string;
  readonly key?: Key;
  /** What is read of a module. */
  readonly output?: string;
}

const TWO_LABELS = new Set<Key | undefined>(['data', 'ephemeral']);
const NOT_BLOCKS = new Set<Key | undefined>(['each', 'count', 'path', 'terraform', 'self', 'tofu']);
const META = ['count', 'for_each', 'depends_on'];

const targetsByBody = new WeakMap<Body, Target[]>();

export function targetsOf({ body, kind }: Declared): readonly Target[] {
  let targets = targetsByBody.get(body);
  if (!targets) {
    // A variable's arguments are constant, but whatever reads it waits for its validations.
    const attributes = new Map(kind === 'variable' ? [] : body.attributes);
    attributes.delete(kind === 'module' ? 'providers' : 'provider');
    targets = targetsIn(referencesIn({ ...body, attributes }));
    targetsByBody.set(body, targets);
  }
  return targets;
}

function targetsIn(references: readonly Reference[]): Target[] {
  return references.flatMap((reference): Target[] => {
    const steps = reference[0] === 'resource' ? reference.slice(1) : reference;
    const length = TWO_LABELS.has(steps[0]) ? 3 : 2;
    if (steps.length < length || NOT_BLOCKS.has(steps[0])) return [];
    return [
      {
        address: steps.slice(0, length).join('.'),
        key: steps[length],
        output: steps[length + 1]?.toString(),
      },
    ];
  });
}

export function isRepeated({ body }: Declared): boolean {
  return body.attributes.has('count') || body.attributes.has('for_each');
}

/** The block that a target stands for. A module's output waits only for what it refers to. */
export function addressOf({ address, key, output }: Target, call: ModuleCall): string {
  const declared = call.declarations.get(address);
  const child = declared?.kind === 'module' ? call.children.get(declared.name) : undefined;
  const name = `output.${(declared && isRepeated(declared) ? output : key) ?? ''}`;
  return child?.declarations.has(name) ? child.prefix + name : call.prefix + address;
}

/** Every block of every call. */
export const blocksOf = oncePer((calls: readonly ModuleCall[]): ReadonlyMap<string, Block> => {
  const blocks = new Map<string, Block>();
  for (const call of calls) {
    const caller = blocks.get(call.prefix.slice(0, -1));
    for (const declared of call.declarations.values())
      for (const block of blocksFor(declared, call, caller)) blocks.set(block.address, block);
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
    for (const input of referredToBy(body, ['id', 'identity', 'for_each'], root))
      append(imports, address, input);
  }
  return imports;
}

function blocksFor(declared: Declared, call: ModuleCall, caller: Block | undefined): Block[] {
  const { kind, type, body, name } = declared;
  const address = call.prefix + declared.address;
  const around = caller ? [startOf(caller.address)] : [];
  const dependsOn = referredToBy(body, ['depends_on'], call);
  const suppressions =
    caller?.suppressions && declared.suppressions
      ? new Map([...caller.suppressions, ...declared.suppressions])
      : (declared.suppressions ?? caller?.suppressions);
  const { isDownloaded } = call.located;

  if (kind === 'module') {
    const common = {
      module: call.prefix,
      type,
      isDownloaded,
      suppressions,
      declaration: declared,
      caller,
    };
    const child = call.children.get(name);
    const held = child
      ? Array.from(child.declarations.keys(), (inner) => child.prefix + inner)
      : [
          ...targetsOf(declared).map((target) => addressOf(target, call)),
          ...call.providersPassedBy(declared),
        ];
    const start = [...around, ...referredToBy(body, META, call)];
    return [
      {
        ...common,
        address: startOf(address),
        kind: 'module-start',
        dependencies: start,
        dependsOn,
      },
      {
        ...common,
        address,
        kind,
        dependencies: [startOf(address), ...held],
        dependsOn: [],
        isUnread: !child,
      },
    ];
  }

  const dependencies = new Set([
    ...around,
    ...targetsOf(declared).map((target) => addressOf(target, call)),
  ]);
  if (kind === 'variable' && call.call && call.parent)
    for (const input of referredToBy(call.call.body, [name], call.parent)) dependencies.add(input);
  if (type) {
    const provider = call.providerOf(declared);
    dependencies.add(provider.home.prefix + provider.address);
  }
  const lifecycles = blocksIn(body, 'lifecycle').map((block) => block.body);
  return [
    {
      address,
      module: call.prefix,
      kind,
      type,
      isDownloaded,
      suppressions,
      declaration: declared,
      caller,
      dependencies: [...dependencies],
      dependsOn,
      replacedWith: lifecycles.flatMap((each) =>
        referredToBy(each, ['replace_triggered_by'], call),
      ),
      createsBeforeDestroy: lifecycles.some((each) => isOn(each, 'create_before_destroy')),
      hasConditions: lifecycles.some(({ blocks }) =>
        blocks.some((block) => block.type.endsWith('condition')),
      ),
    },
  ];
}

/** The blocks that some of a body's arguments and nested blocks refer to. */
export function referredToBy(body: Body, names: readonly string[], call: ModuleCall): string[] {
  if (body.blocks.length === 0 && !names.some((name) => body.attributes.has(name))) return [];
  const attributes = new Map(
    names.flatMap((name) => body.attributes.get(name) ?? []).map((each) => [each.name, each]),
  );
  const blocks = body.blocks.filter((block) => names.includes(nameOf(block)));
  return targetsIn(referencesIn({ ...body, attributes, blocks })).map((target) =>
    addressOf(target, call),
  );
}
