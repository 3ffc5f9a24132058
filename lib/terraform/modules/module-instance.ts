import { instanceSuffix } from '../addresses';
import { convert } from '../evaluation/convert';
import { branch } from '../evaluation/operators';
import { type Scope, withNames } from '../evaluation/scope';
import { typeIn } from '../evaluation/type-constraints';
import { attempt, eachOutcome, INVALID } from '../evaluation/unknowns';
import { memoized } from '../memoized';
import { Secrets } from '../secrets';
import { symbol } from '../symbols';
import { type Key, Structure, Unknown, type Value } from '../values';
import { argumentOf, isOn } from './bodies';
import type { ModuleCall, ProviderUse } from './calls';
import { Census, MAX_INSTANCES } from './census';
import type { Context } from './context';
import {
  anyRepeat,
  casesWhere,
  type Circumstances,
  type Loop,
  ONCE,
  type Repeat,
  repeatedValue,
  repeatsOf,
  sizeOf,
} from './expansion';
import { CYCLIC, LazyMap } from './lazy';
import { blocksIn, type Declared, literalIn } from './module';
import { ProviderInstance } from './provider-instance';
import { ResourceValues } from './resource-values';

const SMALL_COUNT = 16;

/** One instance of a module, which is the scope of its expressions. Nothing is evaluated before it is read. */
export class ModuleInstance implements Scope {
  /** `module.a["x"].`, or empty for the root. */
  readonly prefix: string;
  /** The same, with the name of each loop whose keys are not known. */
  readonly symbolPrefix: string;
  readonly files: Scope['files'];
  /** The sensitive values that have been read so far, in the whole estate. */
  readonly secrets: Secrets;
  private readonly census: Census;
  private readonly enrolled = new Set<Declared>();
  readonly values = new LazyMap<Value>(CYCLIC);
  readonly resolve = memoized((name: string) => this.rootOfReference(name));
  private readonly plainProvider = memoized(
    (use: ProviderUse) => new ProviderInstance(this, use, this),
  );
  private readonly resources = new Map<string, ResourceValues>();
  private readonly children = new Map<string, ModuleInstance>();
  /** The variables, locals and outputs that make a condition secret. */
  private readonly secretNames = new Set<string>();

  constructor(
    readonly call: ModuleCall,
    readonly context: Context,
    private readonly parent?: ModuleInstance,
    private readonly repeat: Repeat = ONCE,
  ) {
    const name = call.call?.address ?? '';
    this.secrets = parent?.secrets ?? new Secrets();
    this.prefix = parent ? `${parent.prefix}${name}${parent.suffixOf(repeat)}.` : '';
    this.symbolPrefix = parent ? `${parent.symbolPrefix}${name}${repeat.symbolSuffix}.` : '';
    this.files = context.files;
    this.census = parent?.census ?? new Census();
  }

  /** The most instances that a block can have. */
  sizeOf(declared: Declared): number {
    const loop = this.loopOf(declared);
    return loop ? sizeOf(loop) : 1;
  }

  /** Refuses a block whose instances would pass the limit. Call it before they are made. */
  enrol(declared: Declared, asWhole = false): void {
    if (this.enrolled.has(declared)) return;
    const loop = this.loopOf(declared);
    this.enrolled.add(declared);
    this.census.add(declared, !loop || (asWhole && isLargeCount(loop)) ? 1 : sizeOf(loop));
  }

  instancesOf(child: ModuleCall): [ModuleInstance, Circumstances][] {
    const repeats = child.call ? this.repeatsOf(child.call) : [];
    return repeats.map((repeat) => [this.child(child, repeat), repeat]);
  }

  /** @param scope is that of the resource's arguments, which may pick an instance of the provider */
  providerOf(resource: Declared, scope: Scope): ProviderInstance {
    const use = this.call.providerOf(resource);
    return use.key ? new ProviderInstance(this, use, scope) : this.plainProvider(use);
  }

  /** What an address ends in. A plan hides secret keys itself, and asks for the real ones. */
  suffixOf({ key, suffix }: Repeat): string {
    const isShown = typeof key !== 'string' || this.context.planned;
    const substitute = isShown ? undefined : this.secrets.substituteFor(key);
    return substitute ? instanceSuffix(substitute) : suffix;
  }

  private rootOfReference(name: string): Value {
    const { folder } = this.call.located;
    switch (name) {
      case 'path':
        return new Map([
          ['module', folder],
          ['root', '.'],
          ['cwd', '.'],
        ]);
      case 'terraform':
      case 'tofu':
        return new Map([['workspace', this.open('terraform.workspace')]]);
      case 'resource':
        return new Structure(name, (type) => this.resolve(String(type)));
      case 'data':
      case 'ephemeral':
        return new Structure(name, (type) => this.resolve(`${name}.${type}`));
      default:
        return new Structure(symbol(this.context.name, this.symbolPrefix + name), (key) =>
          this.read(`${name}.${key}`),
        );
    }
  }

  /** The value of a block, by its address within the module. */
  read(address: string): Value {
    const value = this.values.get(address, () => {
      const declared = this.call.declarations.get(address);
      if (!declared) return this.open(this.prefix + address);
      if (declared.kind === 'variable') return this.noted(declared, () => this.variable(declared));
      if (!declared.type && declared.kind !== 'module')
        return this.noted(declared, () =>
          typed(argumentOf(declared.body, 'value', this) ?? null, declared),
        );

      const child = this.call.children.get(address);
      const valueOf = (repeat: Repeat): Value => {
        if (declared.type) return this.resource(declared, repeat).value;
        const name = symbol(this.context.name, this.symbolPrefix + address + repeat.symbolSuffix);
        if (!child) return new Unknown(name, [this.call.prefix + address]);
        return new Structure(name, (key: Key) => this.child(child, repeat).output(String(key)));
      };
      const loop = this.loopOf(declared);
      this.enrol(declared);
      return loop
        ? repeatedValue(loop, symbol(this.context.name, this.symbolPrefix + address), valueOf)
        : (attempt(() =>
            branch(
              this.isEnabled(declared),
              () => valueOf(ONCE),
              () => null,
            ),
          ) ?? valueOf(ONCE));
    });
    if (this.secretNames.has(address)) this.secrets.markUse();
    return value;
  }

  /** Where the arguments of its `module` block are evaluated. */
  get callScope(): Scope {
    const { parent = this, repeat } = this;
    return repeat.names ? withNames(parent, repeat.names) : parent;
  }

  private noted({ body, kind, address }: Declared, compute: () => Value): Value {
    const { value, usesSecret } = this.secrets.watch(compute);
    // CDKTF marks every output that another stack reads.
    const canBeSecret = kind === 'variable' || (kind === 'output' && this.parent);
    const isSecret = canBeSecret && (isOn(body, 'sensitive') || isOn(body, 'ephemeral'));
    if (isSecret) this.secrets.add(value);
    // One secret in a collection does not make its other elements secret.
    if (isSecret || (usesSecret && typeof value !== 'object')) this.secretNames.add(address);
    return value;
  }

  /** OpenTofu's `lifecycle { enabled }`. */
  private isEnabled({ body, address }: Declared): Value {
    const lifecycle = blocksIn(body, 'lifecycle').find((block) =>
      block.body.attributes.has('enabled'),
    );
    if (!lifecycle) return true;
    return this.values.get(
      `${address} enabled`,
      () => argumentOf(lifecycle.body, 'enabled', this) ?? true,
    );
  }

  private output(name: string): Value {
    if (!this.call.declarations.has(`output.${name}`)) throw INVALID;
    return this.read(`output.${name}`);
  }

  private variable(declared: Declared): Value {
    const { body, name, address } = declared;
    const { parent, context, call } = this;
    if (!parent && context.mayChange?.(name) && !context.variables?.has(name))
      return this.open(address);
    const given = parent
      ? call.call && argumentOf(call.call.body, name, this.callScope)
      : context.variables?.get(name);
    const takesDefault =
      given === undefined || (given === null && literalIn(body, 'nullable') === 'false');
    const value = takesDefault ? argumentOf(body, 'default', this) : given;
    return value === undefined ? this.open(this.prefix + address) : typed(value, declared);
  }

  /** The instances of a block, each with what must hold for it to exist. */
  repeatsOf(declared: Declared, asWhole = false): Repeat[] {
    const loop = this.loopOf(declared);
    if (!loop) {
      const conditions = casesWhere(this.isEnabled(declared));
      return [conditions ? { ...ONCE, conditions } : ONCE];
    }
    return asWhole && isLargeCount(loop) ? [anyRepeat(loop)] : repeatsOf(loop);
  }

  private loopOf({ body, address, loop: argument }: Declared): Loop | undefined {
    if (!argument) return undefined;
    const value = this.values.get(`${address} ${argument}`, () =>
      eachOutcome(argumentOf(body, argument, this) ?? null, (outcome) => {
        this.secrets.addKeysOf(outcome);
        return outcome;
      }),
    );
    return { argument, value };
  }

  resource(declared: Declared, repeat: Repeat): ResourceValues {
    const name = declared.address + repeat.symbolSuffix;
    const resource = this.resources.get(name) ?? new ResourceValues(this, declared, repeat);
    this.resources.set(name, resource);
    return resource;
  }

  private child(call: ModuleCall, repeat: Repeat): ModuleInstance {
    const name = call.prefix + repeat.symbolSuffix;
    const child = this.children.get(name) ?? new ModuleInstance(call, this.context, this, repeat);
    this.children.set(name, child);
    return child;
  }

  enclosing(call: ModuleCall): ModuleInstance {
    return this.call === call || !this.parent ? this : this.parent.enclosing(call);
  }

  /** Something that the user could supply. */
  private open(name: string): Unknown {
    return new Unknown(symbol(this.context.name, name), [name]);
  }
}

/** A variable or an output converts its value to its `type`. */
function typed(value: Value, { body }: Declared): Value {
  return convert(value, typeIn(body.attributes.get('type')?.value));
}

function isLargeCount({ argument, value }: Loop): boolean {
  return (
    argument === 'count' &&
    typeof value === 'number' &&
    value > SMALL_COUNT &&
    value <= MAX_INSTANCES
  );
}
