import { append } from '../collections';
import { unlessRefused } from '../input-error';
import { property } from '../json';
import type { Secrets } from '../secrets';
import { doubtfulSymbol, isDoubtful } from '../symbols';
import { referencesIn } from '../syntax/references';
import { parseTemplate } from '../syntax/templates';
import type { Expression } from '../syntax/tree';
import { isMap, isTuple, normalized, Splat, Structure, Unknown, type Value } from '../values';
import { convertLike, listOf } from './convert';
import {
  concatenated,
  elementsOf,
  entries,
  flag,
  list,
  MAX_SIZE,
  number,
  spelled,
  text,
} from './operands';
import { FUNCTIONS } from './functions';
import { branch, calculate, elementAt, equals, not } from './operators';
import { type Scope, withNames } from './scope';
import { collectionTypeOf } from './types';
import {
  apply,
  attempt,
  eachOutcome,
  INVALID,
  opaque,
  orElse,
  outsideTry,
  UNDECIDED,
  unlessMissing,
} from './unknowns';

type Of<K> = Extract<Expression, { kind: K }>;
type Compound = Exclude<
  Expression,
  Of<'literal' | 'interpolation' | 'name' | 'item' | 'attribute'>
>;

/** No identifier can have this name. */
const ITEM = '*';
/** A lighter value is weighed again sooner than it is looked up. */
const WORTH_KEEPING = 32;
const failures = new WeakMap<Expression, Unknown>();
const weights = new WeakMap<object, number>();
let failureCount = 0;

/**
 * Evaluates as far as the scope allows, and leaves symbols for the rest. What Terraform would refuse
 * is a symbol too: it may stand in code that no apply reaches.
 */
export function evaluate(expression: Expression, scope: Scope): Value {
  if (expression.kind === 'literal') return normalized(expression.value);
  const value = outsideTry(() => attempt(() => new Evaluation().of(expression, scope)));
  if (value !== undefined && weightOf(value) <= MAX_SIZE) return value;
  const failure =
    failures.get(expression) ?? new Unknown(doubtfulSymbol('', `failure ${failureCount++}`));
  failures.set(expression, failure);
  return failure;
}

/** How many values a walk through it meets. Sixty locals that each hold the last twice would never end. */
function weightOf(value: Value): number {
  if (!isTuple(value) && !isMap(value)) return 1;
  let weight = weights.get(value);
  if (weight === undefined) {
    weight = 1;
    for (const item of value.values()) weight += weightOf(item);
    if (weight > WORTH_KEEPING) weights.set(value, weight);
  }
  return weight;
}

/** Returns nothing for a text that is no valid template. */
export function evaluateTemplate(template: string, scope: Scope): Value | undefined {
  const expression = templateIn(template);
  return expression && evaluate(expression, scope);
}

function templateIn(template: string): Expression | undefined {
  return unlessRefused(() => parseTemplate(template));
}

class Evaluation {
  private iterations = 0;

  of(node: Expression, scope: Scope): Value {
    switch (node.kind) {
      case 'literal':
        return normalized(node.value);
      case 'interpolation':
        return this.of(node.inner, scope);
      case 'name':
      case 'item': {
        const value = scope.resolve(node.kind === 'name' ? node.name : ITEM);
        if (value === undefined) throw INVALID;
        return value;
      }
      case 'attribute':
        return elementAt(this.of(node.target, scope), node.name);
      default:
        return this.compound(node, scope);
    }
  }

  /** Kept apart from the plain references above, which are most nodes and need no closure. */
  private compound(node: Compound, scope: Scope): Value {
    const of = (inner: Expression) => this.of(inner, scope);
    switch (node.kind) {
      case 'template': {
        const parts = node.parts.map(of);
        return node.parts.length === 1 ? (parts[0] ?? null) : joined(parts);
      }
      case 'join':
        return apply('join', [of(node.items)], ([items]) => joined(list(items)));
      case 'tuple':
        return node.items.map(of);
      case 'object':
        return new Map(node.items.map(({ key, value }) => [spelled(of(key)), of(value)]));
      case 'index': {
        const [target, key] = [of(node.target), of(node.key)];
        const element = elementAt(target, key);
        if (typeof element === 'string' && typeof key === 'string' && node.key.kind !== 'literal')
          scope.secrets?.addDerived(element, [key]);
        return element;
      }
      case 'splat':
        return eachOutcome(of(node.target), (target) => this.splat(target, node.each, scope));
      case 'call':
        return this.call(node, scope);
      case 'unary':
        return node.operator === '!'
          ? not(of(node.operand))
          : apply('-', [of(node.operand)], ([a]) => 0 - number(a));
      case 'binary':
        return binary(node, of, scope);
      case 'conditional':
        return conditional(node, of, scope);
      case 'for':
        return eachOutcome(of(node.collection), (collection) => this.loop(node, collection, scope));
    }
  }

  private splat(target: Value, each: Expression, scope: Scope): Value {
    const stepsFrom = (item: Value) => this.of(each, withNames(scope, new Map([[ITEM, item]])));
    if (target === null) return [];
    if (target instanceof Unknown && !(target instanceof Structure)) {
      const all = opaque('[*]', [stepsFrom(target.at(ITEM))]);
      return target.takesAnyKey ? new Splat(all, (key) => stepsFrom(target.at(key))) : all;
    }
    if (!isTuple(target)) return [stepsFrom(target)];
    const items = target.map(stepsFrom);
    return collectionTypeOf(target) ? listOf(items, 'unknown') : items;
  }

  private call({ name, parameters, expandsLast }: Of<'call'>, scope: Scope): Value {
    if (name === 'try') return this.firstValid(parameters, scope);
    if (name === 'can') {
      const isValid = () => {
        const value = this.firstValid(parameters, scope);
        const isOpen =
          value instanceof Unknown &&
          !value.choice &&
          (value.inputs.length > 0 || isDoubtful(value.spelling));
        return isOpen ? opaque(name, [value]) : true;
      };
      return orElse(isValid, () => false);
    }
    const bare = name.replace(/^core::/, '');
    const operands = parameters.map((parameter) =>
      bare === 'nonsensitive' && scope.secrets
        ? scope.secrets.watch(() => this.of(parameter, scope)).value
        : this.of(parameter, scope),
    );
    return apply(bare, operands, (given) => {
      const spread = expandsLast ? [...given.slice(0, -1), ...list(given.at(-1))] : given;
      if (bare === 'templatefile' || bare === 'templatestring')
        return this.render(bare, spread, scope);
      const implementation = scope.functionNamed?.(bare) ?? property(FUNCTIONS, bare);
      if (!implementation) throw UNDECIDED;
      const result = normalized(implementation(spread, scope));
      if (scope.secrets) passSecretsOn(scope.secrets, bare, spread, result);
      return result;
    });
  }

  private firstValid([first, ...others]: readonly Expression[], scope: Scope): Value {
    if (!first) throw INVALID;
    if (others.length === 0) return this.of(first, scope);
    const value = orElse(
      () => this.of(first, scope),
      () => this.firstValid(others, scope),
    );
    return unlessMissing(
      value,
      others.some(({ kind }) => kind !== 'literal'),
    );
  }

  private render(
    name: string,
    [source, variables]: readonly Value[],
    { files, secrets }: Scope,
  ): Value {
    const template = name === 'templatefile' ? files?.read(text(source)) : text(source);
    if (template === undefined) throw UNDECIDED;
    const expression = templateIn(template);
    if (!expression) throw INVALID;
    const names = new Map(entries(variables));
    // Without `files`, a template cannot call itself.
    return this.of(expression, { secrets, resolve: (key) => names.get(key) });
  }

  private loop(node: Of<'for'>, collection: Value, scope: Scope): Value {
    const bind = (key: Value, item: Value) =>
      withNames(
        scope,
        new Map([
          [node.keyName ?? node.valueName, key],
          [node.valueName, item],
        ]),
      );
    // All that is certain: the same steps on the same collection give the same result.
    const undecided = () => {
      const inner = bind(opaque('key', [collection]), opaque('item', [collection]));
      const parts = [node.key, node.value, node.condition];
      return opaque('for', [
        collection,
        ...parts.map((part) => (part && attempt(() => this.of(part, inner))) ?? null),
      ]);
    };
    if (collection instanceof Unknown) {
      // A condition that looks at no element keeps all of them or none.
      const { condition, keyName, valueName } = node;
      if (
        !condition ||
        referencesIn(condition).some(([name]) => name === keyName || name === valueName)
      )
        return undecided();
      return branch(this.of(condition, scope), undecided, () => this.collect(node, []));
    }

    const elements = elementsOf(collection);
    if (node.keyName) scope.secrets?.addKeysOf(collection);
    if ((this.iterations += elements.length) > MAX_SIZE)
      return opaque('for', [collection, node.start]);
    // Terraform tries the condition even on nothing, which `try` can tell.
    if (node.condition && elements.length === 0)
      this.of(node.condition, bind(opaque('key', []), opaque('item', [])));
    const rows = elements.map(([key, item]) => {
      const inner = bind(key, item);
      return { inner, test: node.condition ? this.of(node.condition, inner) : true };
    });
    const build = (outcome: boolean) =>
      this.collect(
        node,
        rows.filter(({ test }) => (test instanceof Unknown ? outcome : flag(test))),
      );
    const open = rows.map(({ test }) => test).filter((test) => test instanceof Unknown);
    const [first] = open;
    if (!first) return build(true);
    if (open.some(({ spelling }) => spelling !== first.spelling)) return undecided();
    return branch(
      first,
      () => build(true),
      () => build(false),
    );
  }

  private collect({ key, value, groups }: Of<'for'>, rows: readonly { inner: Scope }[]): Value {
    if (!key) return rows.map(({ inner }) => this.of(value, inner));
    const grouped = new Map<string, Value[]>();
    for (const { inner } of rows)
      append(grouped, spelled(this.of(key, inner)), this.of(value, inner));
    if (groups) return grouped;
    if (grouped.size < rows.length) throw INVALID;
    return new Map(Array.from(grouped, ([name, [item = null]]) => [name, item]));
  }
}

function passSecretsOn(secrets: Secrets, name: string, operands: readonly Value[], result: Value) {
  if (name === 'sensitive') {
    secrets.add(result);
    secrets.markUse();
  } else if (name === 'nonsensitive') secrets.releaseKeysIn(result);
  else if (name === 'keys' || name === 'transpose') secrets.addKeysOf(operands[0]);
  else secrets.addDerived(result, operands);
}

function joined(parts: readonly Value[]): Value {
  try {
    return concatenated(parts);
  } catch (error) {
    if (error !== UNDECIDED) throw error;
    return opaque('template', parts);
  }
}

function binary(
  { operator, left, right }: Of<'binary'>,
  of: (node: Expression) => Value,
  { secrets }: Scope,
): Value {
  const truth = (node: Expression) =>
    branch(
      of(node),
      () => true,
      () => false,
    );
  if (operator === '&&')
    return branch(
      of(left),
      () => truth(right),
      () => false,
    );
  if (operator === '||')
    return branch(
      of(left),
      () => true,
      () => truth(right),
    );
  const [a, b] = [of(left), of(right)];
  const result =
    operator === '=='
      ? equals(a, b)
      : operator === '!='
        ? not(equals(a, b))
        : calculate(operator, a, b);
  if (typeof result === 'boolean') secrets?.addDerived(result, [a, b]);
  return result;
}

/** The two results are converted to one type: a number beside a string, a tuple beside a list. */
function conditional(
  node: Of<'conditional'>,
  of: (node: Expression) => Value,
  { secrets }: Scope,
): Value {
  const results = new Map<Expression, Value>();
  const resultOf = (side: Expression) => () => results.set(side, of(side)).get(side) ?? null;
  const { condition, whenTrue, whenFalse } = node;
  const test = secrets?.watch(() => of(condition)) ?? { value: of(condition), usesSecret: false };
  const value = branch(test.value, resultOf(whenTrue), resultOf(whenFalse));
  if (test.usesSecret && !(test.value instanceof Unknown)) secrets?.addChosen(value);
  if (value === null || typeof value === 'string') return value;
  if (value instanceof Unknown && !value.choice) return value;
  const both = [whenTrue, whenFalse].map(
    (side) => results.get(side) ?? outsideTry(() => attempt(() => of(side))) ?? null,
  );
  return convertLike(value, both);
}
