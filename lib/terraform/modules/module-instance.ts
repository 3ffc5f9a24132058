import { evaluate } from '../evaluation/evaluate';
import { type Scope, withNames } from '../evaluation/scope';
import { convert } from '../evaluation/types';
import { INVALID } from '../evaluation/unknowns';
import { InputError } from '../input-error';
import { symbol } from '../symbols';
import type { Body } from '../syntax/tree';
import { type Key, Structure, Unknown, type Value } from '../values';
import { memberOf } from './bodies';
import type { ModuleCall } from './calls';
import type { Context } from './context';
import {
  type Circumstances,
  type Loop,
  ONCE,
  type Repeat,
  repeatedValue,
  repeatsOf,
  sizeOf,
} from './expansion';
import { CYCLIC, LazyMap } from './lazy';
import { type Declared, literalIn } from './module';
import { ResourceValues } from './resource-values';

/** Of modules, and of the resources that a rule or an expression reads. */
export const MAX_INSTANCES = 250_000;

/** One instance of a module, which is the scope of its expressions. Nothing is evaluated before it is read. */
export class ModuleInstance implements Scope {
  /** `module.a["x"].`, or empty for the root. */
  readonly prefix: string;
  /** The same, with the name of each loop whose keys are not known. */
  readonly symbolPrefix: string;
  readonly readFile: Scope['readFile'];
  private readonly census: { instances: number; readonly counted: Set<string> };
  private readonly values = new LazyMap<Value>(CYCLIC);
  private readonly resources = new Map<string, ResourceValues>();
  private readonly children = new Map<string, ModuleInstance>();

  constructor(
    readonly call: ModuleCall,
    readonly context: Context,
    private readonly parent?: ModuleInstance,
    private readonly repeat: Repeat = ONCE,
  ) {
    const name = call.call?.address ?? '';
    this.prefix = parent ? `${parent.prefix}${name}${repeat.suffix}.` : '';
    this.symbolPrefix = parent ? `${parent.symbolPrefix}${name}${repeat.symbolSuffix}.` : '';
    this.readFile = context.readFile;
    this.census = parent?.census ?? { instances: 0, counted: new Set() };
  }

  /** The instances of a block, each with what must hold for it to exist. */
  resourcesOf(declared: Declared): [ResourceValues, Circumstances][] {
    return this.repeatsOf(declared).map((repeat) => [this.resource(declared, repeat), repeat]);
  }

  instancesOf(child: ModuleCall): [ModuleInstance, Circumstances][] {
    const repeats = child.call ? this.repeatsOf(child.call) : [];
    return repeats.map((repeat) => [this.child(child, repeat), repeat]);
  }

  settingFor(resource: Declared, name: string): Value | undefined {
    const { address, home } = this.call.providerOf(resource);
    const body = home.declarations.get(address)?.body;
    const scope = this.enclosing(home);
    const value =
      body && scope.values.get(`${address} ${name}`, () => memberOf(body, name, scope) ?? null);
    return value ?? undefined;
  }

  resolve(name: string): Value {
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
    return this.values.get(address, () => {
      const declared = this.call.declarations.get(address);
      if (!declared) return this.open(this.prefix + address);
      if (declared.kind === 'variable') return this.variable(declared);
      if (!declared.type && declared.kind !== 'module')
        return argumentOf(declared.body, 'value', this) ?? null;

      const child = declared.kind === 'module' ? this.call.children.get(declared.name) : undefined;
      const valueOf = (repeat: Repeat): Value => {
        if (declared.type) return this.resource(declared, repeat).value;
        const name = symbol(this.context.name, this.symbolPrefix + address + repeat.symbolSuffix);
        if (!child) return new Unknown(name, [this.call.prefix + address]);
        return new Structure(name, (key: Key) => this.child(child, repeat).output(String(key)));
      };
      const loop = this.loopOf(declared);
      return loop
        ? repeatedValue(loop, symbol(this.context.name, this.symbolPrefix + address), valueOf)
        : valueOf(ONCE);
    });
  }

  private output(name: string): Value {
    if (!this.call.declarations.has(`output.${name}`)) throw INVALID;
    return this.read(`output.${name}`);
  }

  private variable({ body, name, address }: Declared): Value {
    const { parent, repeat, context, call } = this;
    if (!parent && context.defaultsMayChange && !context.variables?.has(name))
      return this.open(address);
    const given = parent
      ? call.call &&
        argumentOf(call.call.body, name, repeat.names ? withNames(parent, repeat.names) : parent)
      : context.variables?.get(name);
    const takesDefault =
      given === undefined || (given === null && literalIn(body, 'nullable') === 'false');
    const value = takesDefault ? argumentOf(body, 'default', this) : given;
    return value === undefined
      ? this.open(this.prefix + address)
      : convert(value, body.attributes.get('type')?.value);
  }

  private repeatsOf(declared: Declared): Repeat[] {
    const loop = this.loopOf(declared);
    if (!loop) this.count(declared, 1);
    return loop ? repeatsOf(loop) : [ONCE];
  }

  private loopOf(declared: Declared): Loop | undefined {
    const { body, address } = declared;
    const argument = body.attributes.has('count') ? 'count' : 'for_each';
    if (!body.attributes.has(argument)) return undefined;
    const value = this.values.get(
      `${address} ${argument}`,
      () => argumentOf(body, argument, this) ?? null,
    );
    this.count(declared, sizeOf({ argument, value }));
    return { argument, value };
  }

  private count({ address, file, start }: Declared, size: number): void {
    const { census } = this;
    const name = this.symbolPrefix + address;
    if (census.counted.has(name)) return;
    census.counted.add(name);
    if ((census.instances += size) <= MAX_INSTANCES) return;
    throw new InputError(
      `${file.source.at(start)}: With ${address}, the configuration has more than the limit of ${MAX_INSTANCES} instances. Split it into several root modules.`,
    );
  }

  private resource(declared: Declared, repeat: Repeat): ResourceValues {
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

  private enclosing(call: ModuleCall): ModuleInstance {
    return this.call === call || !this.parent ? this : this.parent.enclosing(call);
  }

  /** Something that the user could supply. */
  private open(name: string): Unknown {
    return new Unknown(symbol(this.context.name, name), [name]);
  }
}

function argumentOf(body: Body, name: string, scope: Scope): Value | undefined {
  const attribute = body.attributes.get(name);
  return attribute && evaluate(attribute.value, scope);
}
