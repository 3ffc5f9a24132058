// How state format 1 spelled values. Anchors in users' state are named after these spellings, so
// nothing here may be improved: it folds names, literals and a few casts, and digests the text of the rest.
import type { Block, Estate } from '../../terraform/estate';
import { isList, isObject, type Json, property, textOf } from '../../terraform/json';
import { blocksIn, literalIn, nameOf } from '../../terraform/modules/module';
import { CROSS_STACK_INPUT } from '../../terraform/modules/resource-values';
import {
  doubtfulSymbol,
  isDoubtful,
  isSymbolic,
  symbol,
  withoutDoubt,
} from '../../terraform/symbols';
import { Secrets } from '../../terraform/secrets';
import { fromSpelling, type Value } from '../../terraform/values';
import { asReference } from '../../terraform/syntax/references';
import type { Body, Expression } from '../../terraform/syntax/tree';
import { format1Identity } from './identity';

/** What `each` and `count` mean in one instance of a block. */
export interface Repeat {
  readonly key: string | number;
  readonly value?: Json;
  /** Set when `for_each` is another block, whose instance of the same key is then the value. */
  readonly source?: Block;
}

/** Where an expression stands. */
export interface ExpressionScope {
  readonly block?: Block;
  readonly repeat?: Repeat;
}

/** An attribute name, or a folded index. */
export type Step = string | { readonly index: string | number };

const MAX_DEPTH = 64;
const MAX_TEXT = 1_000_000;
const CASTS = /^(lower|upper|trimspace|tostring|tolist|toset|tomap|sensitive|nonsensitive)$/;

export class Folding {
  /** What has passed through `sensitive()`. A sensitive variable is a symbol, and needs no hiding. */
  readonly secrets = new Secrets();
  private readonly known = new Map<Expression, Map<unknown, Json | undefined>>();
  private depth = 0;

  constructor(
    private readonly estate: Estate,
    private readonly stackNamed: (name: string) => Folding | undefined,
  ) {}

  /** An argument, or nested blocks as a list. */
  member(
    site: ExpressionScope,
    name: string,
    body = site.block?.declaration?.body,
  ): Json | undefined {
    const attribute = body?.attributes.get(name);
    const own = attribute && this.fold(attribute.value, site);
    const blocks = (body?.blocks ?? [])
      .filter((block) => nameOf(block) === name)
      .flatMap((block) => (block.type === 'dynamic' ? blocksIn(block.body, 'content') : [block]));
    return blocks.length === 0
      ? own
      : [own ?? [], blocks.map((block) => this.object(site, block.body))].flat();
  }

  fold(node: Expression, site: ExpressionScope): Json | undefined {
    if (node.kind === 'literal') return node.value;
    if (node.kind === 'tuple') return node.items.map((item) => this.fold(item, site) ?? null);
    if (node.kind === 'object') {
      const keyOf = (key: Expression) =>
        key.kind === 'template' ? key.text : textOf(this.fold(key, site));
      return Object.fromEntries(
        node.items.map(({ key, value }) => [keyOf(key) ?? '', this.fold(value, site)]),
      );
    }
    const results = this.known.get(node) ?? new Map<unknown, Json | undefined>();
    const key = `${site.block?.module ?? ''}${site.repeat?.key ?? ''}`;
    if (results.has(key)) return results.get(key);
    const text =
      node.kind === 'template'
        ? node.text
        : (site.block?.declaration?.file.source.text.slice(node.start, node.end) ?? '');
    if (this.depth > MAX_DEPTH) return this.doubt(text, site);

    // An expression that leads back to itself finds this entry.
    this.known.set(node, results.set(key, '«?loop»'));
    this.depth++;
    const result = this.template(
      node.kind === 'template'
        ? node.parts
        : [{ ...node, kind: 'interpolation', inner: node, text }],
      text,
      site,
    );
    this.depth--;
    results.set(key, result);
    return result;
  }

  /** The value of `block.attribute`, as another block would read it. */
  attribute(block: Block, path: readonly Step[], repeat?: Repeat): Json | undefined {
    const [first = '', ...rest] = path;
    const site = { block, repeat };
    const address = localAddress(block) + (repeat ? spell([{ index: repeat.key }]) : '');
    const argument = (name: string) => {
      const value = textOf(this.member(site, name));
      // Instances have different names, however those are computed.
      const isNamed = name === 'name' && repeat && value !== undefined && isDoubtful(value);
      return isNamed ? symbol(this.estate.name, `${address}.name`) : value;
    };
    const name = typeof first === 'string' ? first : String(first.index);
    const computed = () =>
      format1Identity.computed(block.type, name, {
        argument,
        setting: (key) => this.setting(block, key),
      });
    const value =
      name === 'name' ? argument(name) : (descend(this.member(site, name), rest) ?? computed());
    // A declared resource is one definite thing, even if its name is computed.
    return typeof value === 'string'
      ? withoutDoubt(value)
      : (value ?? symbol(this.estate.name, address + spell(path)));
  }

  providerOf({ declaration, type }: Block): string {
    const stated = asReference(declaration?.body.attributes.get('provider')?.value);
    return `provider.${stated?.join('.') ?? type.split('_', 1).join()}`;
  }

  setting(block: Block, name: string): string | undefined {
    const provider = this.estate.blocks.get(block.module + this.providerOf(block));
    return provider && textOf(this.member({ block: provider }, name));
  }

  repeatOf(block: Block, key: string | number): Repeat {
    const collection = this.member({ block }, 'for_each');
    const written = block.declaration?.body.attributes.get('for_each')?.value;
    const [only] = written?.kind === 'template' && written.parts.length === 1 ? written.parts : [];
    const named = asReference(only?.kind === 'interpolation' ? only.inner : written)?.join('.');
    const other = this.estate.blocks.get(block.module + (named ?? ''));
    const source =
      other?.type && other.declaration?.body.attributes.has('for_each') ? other : undefined;
    const value = isObject(collection) ? property(collection, String(key)) : undefined;
    return { key, value: isList(collection) ? key : value, source };
  }

  private object(site: ExpressionScope, body: Body): Json {
    const names = [...body.attributes.keys(), ...body.blocks.map(nameOf)];
    return Object.fromEntries(names.map((name) => [name, this.member(site, name, body)]));
  }

  private template(
    parts: readonly Expression[],
    text: string,
    site: ExpressionScope,
  ): Json | undefined {
    const values: (Json | undefined)[] = [];
    for (const part of parts) {
      if (part.kind === 'literal') values.push(part.value);
      else if (part.kind !== 'interpolation') return this.doubt(text, site);
      else {
        const value = /^~|~$/.test(part.text) ? undefined : this.expression(part.inner, site);
        values.push(value === undefined ? this.doubt(part.text, site) : value);
      }
    }
    if (values.length === 1) return values[0];
    const joined = values.map((value) => textOf(value) ?? '').join('');
    return joined.length > MAX_TEXT ? this.doubt(text, site) : joined;
  }

  private expression(node: Expression, site: ExpressionScope): Json | undefined {
    switch (node.kind) {
      case 'literal':
        return typeof node.value === 'number' && !Number.isInteger(node.value)
          ? undefined
          : node.value;
      case 'template':
        return /(?<!\\)"/.test(node.text) ? undefined : this.fold(node, site);
      case 'tuple': {
        const items = node.items.map((item) => this.expression(item, site));
        return items.every((item) => item !== undefined) ? items : undefined;
      }
      case 'call': {
        const [target, key] = node.parameters;
        if (target && CASTS.test(node.name)) {
          const value = this.expression(target, site);
          if (node.name === 'sensitive') this.secrets.add(valueOf(value));
          return value;
        }
        if (!target || !key || node.name !== 'element') return undefined;
        const index = this.step(key, site);
        return index && descend(this.expression(target, site), [index]);
      }
      case 'attribute':
      case 'index':
        return this.access(node, [], site);
      default:
        return undefined;
    }
  }

  private access(node: Expression, path: readonly Step[], site: ExpressionScope): Json | undefined {
    if (node.kind === 'name') return this.reference(node.name, path, site);
    if (node.kind !== 'attribute' && node.kind !== 'index')
      return descend(this.expression(node, site), path);
    const step = node.kind === 'attribute' ? node.name : this.step(node.key, site);
    return step === undefined ? undefined : this.access(node.target, [step, ...path], site);
  }

  private step(key: Expression, site: ExpressionScope): Step | undefined {
    const index = this.expression(key, site);
    return typeof index === 'string' || typeof index === 'number' ? { index } : undefined;
  }

  private reference(
    root: string,
    path: readonly Step[],
    { block, repeat }: ExpressionScope,
  ): Json | undefined {
    if (root === 'each' || root === 'count') {
      if (path[0] !== 'value') return repeat?.key;
      if (repeat?.source && path.length > 1)
        return this.read(repeat.source, [{ index: repeat.key }, ...path.slice(1)]);
      return descend(repeat?.value, path.slice(1));
    }
    if (path.some((step) => typeof step !== 'string' && isDoubtful(String(step.index))))
      return undefined;
    const unknown = symbol(this.estate.name, root + spell(path));
    const length = root === 'data' ? 2 : 1;
    const target = this.estate.blocks.get(
      (block?.module ?? '') + root + spell(path.slice(0, length)),
    );
    if (!target || target.kind === 'ephemeral') return unknown;
    const value = this.read(target, path.slice(length));
    return value === undefined && target.kind !== 'local' ? unknown : value;
  }

  private read(block: Block, path: readonly Step[]): Json | undefined {
    const { kind, address, declaration } = block;
    if (kind === 'local' || kind === 'output')
      return descend(this.member({ block }, 'value'), path);
    if (kind === 'variable') {
      const isSecret = declaration && literalIn(declaration.body, 'sensitive') === 'true';
      const value =
        isSecret || block.module ? undefined : descend(this.member({ block }, 'default'), path);
      return typeof value === 'string' && value !== '' ? value : undefined;
    }
    const [first, second] = path;
    if (kind === 'module' || first === undefined) return undefined;
    if (address.startsWith(CROSS_STACK_INPUT) && typeof second === 'string')
      return this.outputOf(address.slice(CROSS_STACK_INPUT.length), path.slice(1));
    if (typeof first === 'string') return this.attribute(block, path);
    return this.attribute(block, path.slice(1), this.repeatOf(block, first.index));
  }

  private outputOf(stack: string, path: readonly Step[]): Json | undefined {
    const other = this.stackNamed(stack);
    const value = other?.reference('output', path, {});
    if (typeof value === 'string' && other?.secrets.occurIn(value)) this.secrets.add(value);
    return value;
  }

  private doubt(text: string, { block, repeat }: ExpressionScope): string {
    const scope =
      block && repeat && /\b(each|count)\./.test(text)
        ? `${localAddress(block)}[${repeat.key}]`
        : '';
    return doubtfulSymbol(this.estate.name, scope + text);
  }
}

const localAddress = ({ address, module }: Block) => address.slice(module.length);

function descend(root: Json | undefined, path: readonly Step[]): Json | undefined {
  let value = root;
  for (const [position, step] of path.entries()) {
    const name = typeof step === 'string' ? step : step.index;
    if (typeof value === 'string' && isSymbolic(value))
      return `${value.slice(0, -1)}${spell(path.slice(position)).replace(/[«»/]/g, '')}»`;
    if (isList(value)) value = value[Number(name)];
    else if (isObject(value)) value = name === 0 ? value : property(value, String(name));
    else return undefined;
  }
  return value;
}

function spell(path: readonly Step[]): string {
  return path
    .map((step) => (typeof step === 'string' ? `.${step}` : `[${JSON.stringify(step.index)}]`))
    .join('');
}

export function valueOf(folded: Json | undefined): Value {
  if (typeof folded === 'string') return fromSpelling(folded);
  if (isList(folded)) return folded.map(valueOf);
  if (!isObject(folded)) return folded ?? null;
  return new Map(Object.entries(folded).map(([key, item]) => [key, valueOf(item)]));
}
