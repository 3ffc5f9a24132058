import { providerNameOf } from '../addresses';
import { referencesIn } from '../syntax/references';
import type { Expression } from '../syntax/tree';
import { type Declared, invalid, type Module } from './module';

export const MAX_MODULE_DEPTH = 64;
/** A module's blocks count once for each call of it. */
export const MAX_BLOCKS = 1_000_000;

/** A module, and where it was found. */
export interface Located {
  readonly module: Module;
  /** What `path.module` gives. */
  readonly folder: string;
  readonly isDownloaded?: boolean;
}

/** Finds the module of a `module` block. Returns nothing for one that cannot be read. */
export type ModuleLoader = (call: Declared, caller: ModuleCall) => Located | undefined;

/** The root module or one `module` block: what all its instances have in common. */
export class ModuleCall {
  /** Without the modules that could not be read. */
  readonly children = new Map<string, ModuleCall>();
  /** `module.a.module.b.`, or empty for the root. */
  readonly prefix: string;

  /** Every call from a root module on, each after its caller. */
  static treeOf(root: Located, load: ModuleLoader): [ModuleCall, ...ModuleCall[]] {
    const calls: [ModuleCall, ...ModuleCall[]] = [new ModuleCall(root)];
    let blocks = 0;
    for (const caller of calls) {
      for (const call of caller.declarations.values()) {
        const located = call.kind === 'module' ? load(call, caller) : undefined;
        if (!located) continue;
        const refuse = (problem: string) => invalid(call.file, call.start, problem);
        const lineage = caller.lineage();
        if (lineage.some((outer) => outer.located.module === located.module))
          throw refuse(`${call.address} calls a module that it is itself part of.`);
        if (lineage.length > MAX_MODULE_DEPTH)
          throw refuse(`Modules nest deeper than the limit of ${MAX_MODULE_DEPTH}.`);
        if ((blocks += located.module.declarations.size + 1) > MAX_BLOCKS)
          throw refuse(`The modules come to more than the limit of ${MAX_BLOCKS} blocks.`);
        const child = new ModuleCall(located, call, caller);
        caller.children.set(call.name, child);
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
  }

  get declarations(): ReadonlyMap<string, Declared> {
    return this.located.module.declarations;
  }

  /** The provider configuration that serves a resource, and the module that declares it. */
  providerOf({ body, type }: Declared): { address: string; home: ModuleCall } {
    const stated = body.attributes.get('provider')?.value;
    return this.provider(stated ? providerIn(stated) : providerNameOf(type));
  }

  private provider(name: string): { address: string; home: ModuleCall } {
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
    return this.parent.provider(item ? providerIn(item.value) : name);
  }

  private lineage(): ModuleCall[] {
    return [this, ...(this.parent?.lineage() ?? [])];
  }
}

function providerIn(expression: Expression): string {
  if (expression.kind === 'literal') return String(expression.value);
  return referencesIn(expression)[0]?.slice(0, 2).join('.') ?? '';
}
