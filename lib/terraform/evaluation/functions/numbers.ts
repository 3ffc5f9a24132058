import type { Value } from '../../values';
import { add } from '../arithmetic';
import { listOf } from '../convert';
import { list, number, text, whole } from '../operands';
import { branch, equals } from '../operators';
import type { Functions } from '../scope';
import { INVALID, Length, UNDECIDED } from '../unknowns';

const BITS = 32;

const numeric =
  (operation: (...operands: number[]) => number): Functions[string] =>
  (operands) => {
    const result = operation(...operands.map(number));
    if (!Number.isFinite(result)) throw INVALID;
    return result + 0;
  };

const signOf = (length: Length) =>
  branch(
    equals(length, 0),
    () => 0,
    () => 1,
  );

/** IPv4 only. The result for an IPv6 prefix is a symbol. */
function prefixIn(value: Value | undefined): { first: number; length: number } {
  const [, address, bits] = /^(\d+\.\d+\.\d+\.\d+)\/(\d+)$/.exec(text(value)) ?? [];
  if (address === undefined) throw text(value).includes(':') ? UNDECIDED : INVALID;
  const whole = address.split('.').reduce((sum, part) => sum * 256 + Number(part), 0);
  return { first: whole - (whole % sizeOf(Number(bits))), length: Number(bits) };
}

function sizeOf(length: number): number {
  if (length > BITS) throw INVALID;
  return 2 ** (BITS - length);
}

const dotted = (address: number) =>
  [24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join('.');

export const numberFunctions: Functions = {
  abs: numeric(Math.abs),
  ceil: numeric(Math.ceil),
  floor: numeric(Math.floor),
  max: numeric(Math.max),
  min: (operands, scope) => {
    const [length, other] = operands.toSorted((a, b) => Number(a === 1) - Number(b === 1));
    const isAtMostOne = operands.length === 2 && length instanceof Length && other === 1;
    return isAtMostOne ? signOf(length) : numeric(Math.min)(operands, scope);
  },
  pow: numeric(Math.pow),
  signum: ([value]) => (value instanceof Length ? signOf(value) : Math.sign(number(value)) + 0),
  log: numeric((value, base) => Math.log(value) / Math.log(base)),
  sum: ([items]) => {
    if (list(items).length === 0) throw INVALID;
    return list(items).reduce<number>((sum, item) => add(sum, number(item)), 0);
  },
  parseint: ([given, base]) => {
    const [digits, radix] = [text(given), whole(base)];
    if (radix > 36) throw UNDECIDED;
    const isDigit = (digit: string) => parseInt(digit, 36) < radix;
    if (
      radix < 2 ||
      !/^[+-]?\w+$/.test(digits) ||
      !Array.from(digits.replace(/^[+-]/, '')).every(isDigit)
    )
      throw INVALID;
    if (!Number.isSafeInteger(parseInt(digits, radix))) throw UNDECIDED;
    return parseInt(digits, radix);
  },
  cidrhost: ([prefix, host]) => {
    const { first, length } = prefixIn(prefix);
    const offset = whole(host) < 0 ? sizeOf(length) + whole(host) : whole(host);
    if (offset < 0 || offset >= sizeOf(length)) throw INVALID;
    return dotted(first + offset);
  },
  cidrnetmask: ([prefix]) => dotted(sizeOf(0) - sizeOf(prefixIn(prefix).length)),
  cidrsubnet: ([prefix, bits, index]) => {
    const { first, length } = prefixIn(prefix);
    if (whole(index) < 0 || whole(index) >= 2 ** whole(bits)) throw INVALID;
    return `${dotted(first + whole(index) * sizeOf(length + whole(bits)))}/${length + whole(bits)}`;
  },
  cidrsubnets: ([prefix, ...widths]) => {
    const { first, length } = prefixIn(prefix);
    let next = first;
    const subnets = widths.map((bits) => {
      const size = sizeOf(length + whole(bits));
      const start = Math.ceil(next / size) * size;
      next = start + size;
      if (next > first + sizeOf(length)) throw INVALID;
      return `${dotted(start)}/${length + whole(bits)}`;
    });
    return listOf(subnets, 'string');
  },
};
