import { couldEqual, equalitySymbol, isSymbolic } from '../symbols';
import { isMap, isTuple, OpenMap, Structure, Unknown, type Value, ValueSet } from '../values';
import { type Arithmetic, ARITHMETIC } from './arithmetic';
import { flag, isSurelySet, number, spelled, whole } from './operands';
import { areSame, typeOf } from './types';
import {
  apply,
  eachOutcome,
  either,
  INVALID,
  Length,
  opaque,
  summaryOf,
  UNDECIDED,
} from './unknowns';

/** `!`, `&&` and `||` are all branches, so that every use of one unknown test has one condition. */
export function branch(condition: Value, whenTrue: () => Value, whenFalse: () => Value): Value {
  if (!(condition instanceof Unknown)) return flag(condition) ? whenTrue() : whenFalse();
  const [yes, no] = [once(whenTrue), once(whenFalse)];
  return eachOutcome(condition, (test) =>
    test instanceof Unknown ? either(test, yes, no) : branch(test, yes, no),
  );
}

export function not(value: Value): Value {
  return branch(
    value,
    () => false,
    () => true,
  );
}

export function calculate(operator: Arithmetic, left: Value, right: Value): Value {
  return apply(operator, [left, right], ([a = null, b = null]) => {
    const isOpen = a instanceof Unknown || b instanceof Unknown;
    // All four come down to one test, so that each is seen to exclude its opposite.
    if (isOpen && operator === '<') return isBelow(a, b);
    if (isOpen && operator === '>') return isBelow(b, a);
    if (isOpen && operator === '<=') return not(isBelow(b, a));
    if (isOpen && operator === '>=') return not(isBelow(a, b));
    const result = ARITHMETIC[operator](number(a), number(b));
    if (Number.isNaN(result)) throw INVALID;
    return result;
  });
}

function isBelow(a: Value, b: Value): Value {
  if (a === 0 && b instanceof Length) return not(equals(b, 0));
  if (a instanceof Length && b === 1) return equals(a, 0);
  return opaque('<', [a, b]);
}

export function equals(left: Value, right: Value): Value {
  return apply('==', [left, right], ([a = null, b = null]) => {
    const [one, other] = [summaryOf(a), summaryOf(b)];
    const isCompound = (isTuple(a) || isMap(a)) && (isTuple(b) || isMap(b));
    if (isCompound && areSame(typeOf(a), typeOf(b)) === false) return false;
    if (one.fingerprint === other.fingerprint) {
      if (isCompound && [a, b].map(typeOf).includes('unknown')) throw UNDECIDED;
      return true;
    }
    if ((one.isKnown && other.isKnown) || surelyDiffer(a, b) || surelyDiffer(b, a)) return false;
    const [first, second] =
      one.isKnown || (!other.isKnown && one.fingerprint > other.fingerprint) ? [b, a] : [a, b];
    if (typeof second === 'boolean') return second ? first : not(first);
    const known = summaryOf(second);
    if (!known.isKnown) return opaque('==', [first, second]);
    const { fingerprint, inputs } = summaryOf(first);
    return new Unknown(equalitySymbol(`== ${fingerprint}`, known.fingerprint), inputs);
  });
}

function surelyDiffer(open: Value, other: Value): boolean {
  if (!(open instanceof Unknown)) return !summaryOf(open).isKnown && other === null;
  if (!isSurelySet(open)) return false;
  return (
    other === null ||
    other === '' ||
    (typeof other === 'string' && !couldEqual(open.spelling, other))
  );
}

/** An attribute or an element. */
export function elementAt(collection: Value, index: Value): Value {
  // Most steps of a reference lead into `var`, a resource or the like, where nothing is to be decided.
  if (collection instanceof Structure && typeof index === 'string') return collection.at(index);
  return apply('[]', [collection, index], ([target, key]) => {
    if (key instanceof Unknown) {
      if (target instanceof Unknown && target.takesAnyKey) return target.at(key.spelling);
      const only = isTuple(target) ? target : undefined;
      const item = isMap(target)
        ? target.get(key.spelling)
        : only?.length === 1
          ? only[0]
          : undefined;
      if (item === undefined) throw UNDECIDED;
      return item;
    }
    if (target instanceof Unknown) return target.at(typeof key === 'number' ? key : spelled(key));
    if (isTuple(target) && !(target instanceof ValueSet)) return present(target[whole(key)]);
    if (!isMap(target)) throw INVALID;
    const item = target.get(spelled(key));
    if (target instanceof OpenMap) {
      // JSON syntax may give a single nested block as an object, yet it is read as `block[0]`.
      return item ?? (key === 0 ? target : target.rest.at(spelled(key)));
    }
    if (item === undefined && [...target.keys()].some(isSymbolic)) throw UNDECIDED;
    return present(item);
  });
}

function present(item: Value | undefined): Value {
  if (item === undefined) throw INVALID;
  return item;
}

function once(compute: () => Value): () => Value {
  let result: Value | undefined;
  return () => (result === undefined ? (result = compute()) : result);
}
