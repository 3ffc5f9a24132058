import { ANY_SUBSCRIPTION, formatId } from '../providers/azure/ids';
import type { Block, Configuration } from './configuration';
import { type Expression, parseExpression } from './expression';
import { isList, isObject, type Json, property, textOf } from './json';
import { doubtfulSymbol, isDoubtful, isSymbolic, symbol, withoutDoubt } from './symbols';
import { isTemplate, splitTemplate } from './template';

/** What `each` and `count` mean in one instance of a block. */
export interface Instance {
  readonly address: string;
  readonly key: string | number;
  readonly value?: Json;
  /** Set when `for_each` is another block, whose instance of the same key is then the value. */
  readonly source?: Block;
}

/** An attribute name, or an evaluated index. */
type Key = string | { readonly index: string | number };

const MAX_DEPTH = 64;
const MAX_TEXT = 1_000_000;
/** Functions that change a value's type, case or secrecy, but not what it names. */
const TRANSPARENT = /^(lower|upper|trimspace|tostring|tolist|toset|tomap|sensitive|nonsensitive)$/;
const WHOLE_BLOCK = /^\$\{\s*([\w.-]+)\s*\}$/;
/** How CDKTF names the data source through which one stack reads another. */
const CROSS_STACK_INPUT = 'data.terraform_remote_state.cross-stack-reference-input-';

/**
 * Evaluates expressions as far as the configuration allows, and leaves symbols for the rest.
 * Lists and objects come back with their items still unevaluated.
 */
export class Evaluator {
  private readonly known = new Map<string, Json | undefined>();
  private depth = 0;

  constructor(
    private readonly configuration: Configuration,
    private readonly stackNamed: (name: string) => Evaluator | undefined,
  ) {}

  evaluate(value: Json | undefined, instance?: Instance): Json | undefined {
    if (typeof value !== 'string' || !isTemplate(value)) return value;
    const key = instance ? `${instance.address}[${instance.key}]${value}` : value;
    if (this.known.has(key)) return this.known.get(key);
    if (this.depth > MAX_DEPTH) return this.doubt(value, instance);

    // An expression that leads back to itself finds this entry.
    this.known.set(key, '«?loop»');
    this.depth++;
    const result = this.template(value, instance);
    this.depth--;
    this.known.set(key, result);
    return result;
  }

  text(value: Json | undefined, instance?: Instance): string | undefined {
    return textOf(this.evaluate(value, instance));
  }

  /** The value of `block.attribute`, as another block would read it. */
  attribute(block: Block, path: readonly Key[], instance?: Instance): Json | undefined {
    const [name] = path;
    const address = instance ? block.address + spell([{ index: instance.key }]) : block.address;
    const unknown = symbol(this.configuration.name, address + spell(path));
    const argument = (key: string) => {
      if (key === 'subscription') return this.subscriptionOf(block);
      const value = this.text(property(block.body, key), instance);
      // Instances have different names, however those are computed.
      const named = key === 'name' && instance && value !== undefined && isDoubtful(value);
      return named ? symbol(this.configuration.name, `${address}.name`) : value;
    };

    let value: Json | undefined;
    if (name === 'id') value = block.body.id ?? formatId(block.type, argument);
    else if (name === 'name') value = argument(name);
    else if (name === 'subscription_id' && block.type === 'azurerm_client_config') {
      value = this.subscriptionOf(block);
    } else value = this.descend(block.body, path, instance);
    value = this.evaluate(value, instance);
    // A declared resource is one definite thing, even if its name is computed.
    return typeof value === 'string' ? withoutDoubt(value) : (value ?? unknown);
  }

  subscriptionOf(block: Block): string {
    const provider = this.configuration.blocks.get(block.provider ?? '');
    return this.text(provider?.body.subscription_id) ?? ANY_SUBSCRIPTION;
  }

  instanceOf(block: Block, key: string | number): Instance {
    const collection = this.evaluate(block.body.for_each);
    const value = isObject(collection) ? property(collection, String(key)) : undefined;
    const named = WHOLE_BLOCK.exec(textOf(block.body.for_each) ?? '')?.[1];
    const other = this.configuration.blocks.get(named ?? '');
    const source = other?.type && other.body.for_each !== undefined ? other : undefined;
    return { address: block.address, key, value: isList(collection) ? key : value, source };
  }

  private template(text: string, instance?: Instance): Json | undefined {
    const parts = splitTemplate(text);
    if (parts.some((part) => 'directive' in part && part.directive)) {
      return this.doubt(text, instance);
    }
    const values = parts.map((part) => {
      if ('literal' in part) return part.literal;
      const expression = parseExpression(part.expression);
      const value = expression && this.expression(expression, instance);
      return value === undefined ? this.doubt(part.expression, instance) : value;
    });
    if (values.length === 1) return values[0];
    const joined = values.map((value) => textOf(value) ?? '').join('');
    return joined.length > MAX_TEXT ? this.doubt(text, instance) : joined;
  }

  private expression(expression: Expression, instance?: Instance): Json | undefined {
    switch (expression.kind) {
      case 'constant':
        return expression.value;
      case 'template':
        return this.evaluate(expression.text, instance);
      case 'list': {
        const items = expression.items.map((item) => this.expression(item, instance));
        return items.every((item) => item !== undefined) ? items : undefined;
      }
      case 'call': {
        const [first, second] = expression.parameters;
        if (!first) return undefined;
        if (TRANSPARENT.test(expression.name)) return this.expression(first, instance);
        if (expression.name !== 'element' || !second) return undefined;
        return this.expression({ kind: 'access', target: first, steps: [second] }, instance);
      }
      case 'name':
        return undefined;
      case 'access': {
        const path = expression.steps.map((step): Key | undefined => {
          if (typeof step === 'string') return step;
          const index = this.expression(step, instance);
          return typeof index === 'string' || typeof index === 'number' ? { index } : undefined;
        });
        if (!path.every((key) => key !== undefined)) return undefined;
        const { target } = expression;
        if (target.kind === 'name') return this.reference(target.name, path, instance);
        return this.descend(this.expression(target, instance), path, instance);
      }
    }
  }

  private reference(root: string, path: readonly Key[], instance?: Instance): Json | undefined {
    if (root === 'each' || root === 'count') {
      if (path[0] !== 'value') return instance?.key;
      if (instance?.source && path.length > 1) {
        return this.read(instance.source, [{ index: instance.key }, ...path.slice(1)]);
      }
      return this.descend(instance?.value, path.slice(1));
    }
    if (path.some((key) => typeof key !== 'string' && isDoubtful(String(key.index)))) {
      return undefined;
    }
    const unknown = symbol(this.configuration.name, root + spell(path));
    for (let length = path.length; length > 0; length--) {
      const block = this.configuration.blocks.get(root + spell(path.slice(0, length)));
      if (!block) continue;
      const value = this.read(block, path.slice(length));
      return value === undefined && block.kind !== 'local' ? unknown : value;
    }
    return unknown;
  }

  private read(block: Block, path: readonly Key[]): Json | undefined {
    if (block.kind === 'local' || block.kind === 'output') {
      return this.descend(block.body.value, path);
    }
    if (block.kind === 'variable') {
      // A default can be overridden, but taking it only ever unites parents, which is the safe error.
      const value =
        block.body.sensitive === true ? undefined : this.descend(block.body.default, path);
      return typeof value === 'string' && value !== '' ? value : undefined;
    }
    if (block.kind === 'module') return undefined;

    const [first, second] = path;
    if (block.address.startsWith(CROSS_STACK_INPUT) && typeof second === 'string') {
      const origin = this.stackNamed(block.address.slice(CROSS_STACK_INPUT.length));
      return origin?.reference('output', path.slice(1));
    }
    if (typeof first === 'object') {
      return this.attribute(block, path.slice(1), this.instanceOf(block, first.index));
    }
    return first === undefined ? undefined : this.attribute(block, path);
  }

  private descend(root: Json | undefined, path: readonly Key[], instance?: Instance) {
    let value = this.evaluate(root, instance);
    for (const [position, key] of path.entries()) {
      const name = typeof key === 'string' ? key : key.index;
      if (typeof value === 'string' && isSymbolic(value)) {
        return `${value.slice(0, -1)}${spell(path.slice(position)).replace(/[«»/]/g, '')}»`;
      }
      if (isList(value)) value = value[Number(name)];
      // JSON syntax may give a single nested block as an object, yet it is read as `block[0]`.
      else if (isObject(value)) value = name === 0 ? value : property(value, String(name));
      else return undefined;
      value = this.evaluate(value, instance);
    }
    return value;
  }

  private doubt(expression: string, instance?: Instance): string {
    const perInstance = instance && /\b(each|count)\./.test(expression);
    const scope = perInstance ? `${instance.address}[${instance.key}]` : '';
    return doubtfulSymbol(this.configuration.name, scope + expression);
  }
}

function spell(path: readonly Key[]): string {
  return path
    .map((key) => (typeof key === 'string' ? `.${key}` : `[${JSON.stringify(key.index)}]`))
    .join('');
}
