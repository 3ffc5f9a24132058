import type { Configured } from '../estate';
import { type Scope, withNames } from '../evaluation/scope';
import { typedByProvider, withType } from '../evaluation/types';
import { symbol, withoutDoubt } from '../symbols';
import {
  fromSpelling,
  isMap,
  isTuple,
  type Key,
  normalized,
  OpenMap,
  spellingOf,
  Structure,
  Unknown,
  type Value,
} from '../values';
import { memberOf } from './bodies';
import type { Repeat } from './expansion';
import { CYCLIC, LazyMap } from './lazy';
import { type Declared, nameOf } from './module';
import type { ModuleInstance } from './module-instance';
import type { ProviderInstance } from './provider-instance';

/** How CDKTF names the data source through which one stack reads another. */
export const CROSS_STACK_INPUT = 'data.terraform_remote_state.cross-stack-reference-input-';

/** These data sources hand in values as variables do. */
const OUTSIDE_VALUES = ['terraform_remote_state', 'tfe_outputs', 'external', 'consul_keys'];

/** One instance of a resource, data source or ephemeral resource: what it is given, and what it gives. */
export class ResourceValues {
  readonly scope: Scope;
  readonly address: string;
  private knownMembers?: LazyMap<Value | undefined>;
  private knownProvider?: ProviderInstance;
  private knownValue?: Structure;
  private knownSymbol?: Unknown;

  constructor(
    readonly module: ModuleInstance,
    readonly declared: Declared,
    readonly repeat: Repeat,
  ) {
    this.scope = repeat.names ? withNames(module, repeat.names) : module;
    this.address = module.prefix + declared.address + module.suffixOf(repeat);
  }

  get provider(): ProviderInstance {
    return (this.knownProvider ??= this.module.providerOf(this.declared, this.scope));
  }

  /** As an expression reads it. */
  get value(): Structure {
    return (this.knownValue ??= new Structure(this.unknown.spelling, (key) =>
      this.attribute(String(key)),
    ));
  }

  argument(name: string): Value | undefined {
    const { body } = this.declared;
    const written = body.attributes.get(name)?.value;
    if (
      (!written || written.kind === 'literal') &&
      !body.blocks.some((block) => nameOf(block) === name)
    )
      return normalized(written?.value);
    return this.known.get(name, () => memberOf(body, name, this.scope));
  }

  setting(name: string): Value | undefined {
    return this.provider.setting(name);
  }

  attribute(name: string): Value {
    const value = this.known.get(`.${name}`, () => this.read(name));
    return value === undefined ? CYCLIC : value;
  }

  private get known(): LazyMap<Value | undefined> {
    return (this.knownMembers ??= new LazyMap<Value | undefined>(CYCLIC));
  }

  private read(name: string): Value {
    const { declared, module } = this;
    const { planned, stackNamed } = module.context;
    const rest = () => this.unknown.at(name);
    if (name === 'outputs' && declared.address.startsWith(CROSS_STACK_INPUT)) {
      const origin = stackNamed?.(declared.address.slice(CROSS_STACK_INPUT.length));
      if (origin)
        return new Structure(
          spellingOf(rest()) ?? '',
          (key) => origin.output(String(key)) ?? stepFrom(rest(), key),
        );
    }
    const passesOn = declared.type === 'terraform_data' && name === 'output';
    const value =
      planned?.(this.address, name) ??
      this.argument(passesOn ? 'input' : name) ??
      this.computed(name);
    if (value === undefined) return rest();
    // A declared resource is one definite thing, even if its name is computed.
    if (value instanceof Unknown) return value.constructor === Unknown ? definite(value) : value;
    const isBlock = declared.file.language === 'json' || !declared.body.attributes.has(name);
    if (isBlock) return typeof value === 'object' ? opened(value, rest()) : value;
    return declared.type === 'terraform_data' ? value : typedByProvider(value);
  }

  private computed(name: string): Value | undefined {
    const read: Unknown[] = [];
    const spell = (value: Value | undefined) => {
      if (value instanceof Unknown) read.push(value);
      const text = spellingOf(value);
      return text === '' ? undefined : text;
    };
    const from: Configured = {
      argument: (key) => spell(this.argument(key)),
      setting: (key) => spell(this.setting(key)),
    };
    const text = this.module.context.computed(this.declared.type, name, from);
    return text === undefined
      ? undefined
      : fromSpelling(
          text,
          read.flatMap(({ inputs }) => inputs),
        );
  }

  private get unknown(): Unknown {
    if (this.knownSymbol) return this.knownSymbol;
    const { module, declared, repeat } = this;
    const name = module.symbolPrefix + declared.address + repeat.symbolSuffix;
    const inputs = OUTSIDE_VALUES.includes(declared.type)
      ? [module.call.prefix + declared.address]
      : [];
    return (this.knownSymbol = new Unknown(symbol(module.context.name, name), inputs));
  }
}

function definite({ spelling, inputs, choice }: Unknown): Unknown {
  return new Unknown(withoutDoubt(spelling), inputs, choice);
}

function stepFrom(value: Value, key: Key): Value {
  return value instanceof Unknown ? value.at(key) : value;
}

function opened(value: Value, rest: Value): Value {
  if (!(rest instanceof Unknown)) return value;
  if (isTuple(value))
    return withType(
      value.map((item, at) => (isMap(item) ? openedMap(item, stepFrom(rest, at)) : item)),
      'unknown',
    );
  return isMap(value) ? openedMap(value, rest.at(0)) : value;
}

function openedMap(map: ReadonlyMap<string, Value>, rest: Value): Value {
  if (!(rest instanceof Unknown)) return map;
  const entries = Array.from(map, ([key, item]) => [key, opened(item, rest.at(key))] as const);
  return withType(new OpenMap(entries, rest), 'unknown');
}
