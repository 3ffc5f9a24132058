import { providerNameOf } from '../addresses';
import { InputError } from '../input-error';
import { memoized } from '../memoized';
import { referencesIn } from '../syntax/references';
import type { Expression } from '../syntax/tree';
import { type Declared, invalid, type Module } from './module';

export const MAX_MODULE_DEPTH = 64;
/** A module's blocks count once for each call of it. */
export const MAX_BLOCKS = 1_000_000;

interface Size {
  readonly blocks: number;
  readonly depth: number;
}

/** A module, and where it was found. */
export interface Located {
  readonly module: Module;
  /** What `path.module` gives. */
  readonly folder: string;
  readonly isDownloaded?: boolean;
}

/** Finds the module of a `module` block. Returns nothing for one that cannot be read. */
export type ModuleLoader = (call: Declared, caller: ModuleCall) => Located | undefined;

/** A provider configuration, and the module that declares it. */
export interface ProviderUse {
  readonly address: string;
  readonly home: ModuleCall;
  /** Picks an instance of it. It is written in the `providers` of a call, or else in the resource. */
  readonly key?: { readonly expression: Expression; readonly call?: ModuleCall };
}

/** The root module or one `module` block: what all its instances have in common. */
export class ModuleCall {
  /** By the address of their `module` block, without those that could not be read. */
  readonly children = new Map<string, ModuleCall>();
  /** `module.a.module.b.`, or empty for the root. */
  readonly prefix: string;
  /** The address of one of its blocks from the root module. Each is made once, so it is hashed once. */
  readonly qualified: (address: string) => string;
  private readonly provider = memoized((name: string) => this.findProvider(name));

  /** Every call from a root module on, each after its caller. */
  static treeOf(root: Located, load: ModuleLoader): [ModuleCall, ...ModuleCall[]] {
    const calls: [ModuleCall, ...ModuleCall[]] = [new ModuleCall(root)];
    calls[0].measure(load, new Map());
    for (const caller of calls) {
      for (const [call, child] of caller.callees(load)) {
        caller.children.set(call.address, child);
        calls.push(child);
      }
    }
    return calls;
  }

  private constructor(
    readonly located: Located,
    readonly call?: Declared,
    readonly parent?: ModuleCall,
  ) {
    this.prefix = call && parent ? `${parent.prefix}${call.address}.` : '';
    this.qualified = parent ? memoized((address) => this.prefix + address) : (address) => address;
  }

  get declarations(): ReadonlyMap<string, Declared> {
    return this.located.module.declarations;
  }

  providerOf({ body, type }: Declared): ProviderUse {
    const stated = body.attributes.get('provider')?.value;
    return stated ? this.providerNamedBy(stated) : this.provider(providerNameOf(type));
  }

  /** The blocks of the provider configurations that a `module` block names. */
  providersPassedBy({ body }: Declared): string[] {
    const passed = body.attributes.get('providers')?.value;
    return (passed?.kind === 'object' ? passed.items : [])
      .map(({ value }) => this.providerNamedBy(value))
      .map(({ home, address }) => home.qualified(address));
  }

  private providerNamedBy(stated: Expression, call?: ModuleCall): ProviderUse {
    const use = this.provider(providerIn(stated));
    return stated.kind === 'index' ? { ...use, key: { expression: stated.key, call } } : use;
  }

  private findProvider(name: string): ProviderUse {
    const address = `provider.${name}`;
    const own = this.declarations.get(address)?.body;
    // An empty block only says that the module expects the configuration from its caller.
    const isConfigured =
      own && (own.blocks.length > 0 || [...own.attributes.keys()].some((key) => key !== 'alias'));
    if (isConfigured || !this.parent) return { address, home: this };
    const passed = this.call?.body.attributes.get('providers')?.value;
    const item =
      passed?.kind === 'object'
        ? passed.items.find(({ key }) => providerIn(key) === name)
        : undefined;
    return item ? this.parent.providerNamedBy(item.value, this) : this.parent.provider(name);
  }

  private callees(load: ModuleLoader): [Declared, ModuleCall][] {
    return this.located.module.calls.flatMap((call) => {
      const located = load(call, this);
      return located
        ? [[call, new ModuleCall(located, call, this)] satisfies [Declared, ModuleCall]]
        : [];
    });
  }

  /** Visits each module once, so that a tree past a limit is refused before it is built. */
  private measure(load: ModuleLoader, sizes: Map<Module, Size | undefined>, level = 0): Size {
    const size = { blocks: this.declarations.size + 1, depth: 0 };
    sizes.set(this.located.module, undefined);
    for (const [{ file, start, address }, child] of this.callees(load)) {
      const { module } = child.located;
      const refuse = (limit: string) =>
        new InputError(
          `${file.source.at(start)}: With ${address}, ${limit}. Split the configuration.`,
        );
      if (sizes.has(module) && !sizes.get(module))
        throw invalid(file, start, `${address} calls a module that it is itself part of.`);
      const inner =
        level < MAX_MODULE_DEPTH
          ? (sizes.get(module) ?? child.measure(load, sizes, level + 1))
          : undefined;
      if (!inner || level + inner.depth >= MAX_MODULE_DEPTH)
        throw refuse(`modules nest deeper than the limit of ${MAX_MODULE_DEPTH}`);
      if ((size.blocks += inner.blocks) > MAX_BLOCKS)
        throw refuse(`the modules come to more than the limit of ${MAX_BLOCKS} blocks`);
      size.depth = Math.max(size.depth, inner.depth + 1);
    }
    sizes.set(this.located.module, size);
    return size;
  }
}

function providerIn(expression: Expression): string {
  if (expression.kind === 'literal') return String(expression.value);
  return referencesIn(expression)[0]?.slice(0, 2).join('.') ?? '';
}
