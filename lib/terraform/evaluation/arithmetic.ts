// Terraform computes with 512 bits, so there `0.29 * 100` is 29. With our 53 it would be 28.999…,
// and `floor` would give a wrong count.
import type { BinaryOperator } from '../syntax/tree';

export type Arithmetic = Exclude<BinaryOperator, '&&' | '||' | '==' | '!='>;

const DIGITS = 12;
const ROUNDING_ERROR = 4 * Number.EPSILON;

/** @param scale is the size of the operands, which a sum's rounding error depends on */
function corrected(result: number, scale = Math.abs(result)): number {
  if (Number.isInteger(result)) return result;
  const error = scale * ROUNDING_ERROR;
  const short = Math.abs(result) <= error ? 0 : Number(result.toPrecision(DIGITS));
  return Math.abs(short - result) <= error ? short : result;
}

export const add = (a: number, b: number) => corrected(a + b, Math.abs(a) + Math.abs(b));

export const ARITHMETIC: Record<Arithmetic, (a: number, b: number) => number | boolean> = {
  '+': add,
  '-': (a, b) => add(a, -b),
  '*': (a, b) => corrected(a * b),
  '/': (a, b) => corrected(a / b),
  '%': (a, b) => (b === 0 ? a : add(a, -b * Math.trunc(corrected(a / b)))),
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
};
