import { isTuple, Unknown, type Value } from '../../values';
import { listOf } from '../convert';
import { concatenated, flag, number, text, whole } from '../operands';
import { INVALID, UNDECIDED } from '../unknowns';
import { toJson } from './encodings';

const VERB = /(%[-+ 0#]*\d{0,4}(?:\.\d{1,2})?(?:\[\d+\])?[a-zA-Z%])/;
const PARTS = /%([-+ 0#]*)(\d*)(?:\.(\d+))?(?:\[(\d+)\])?(.)/;
const RADIXES: Readonly<Record<string, number>> = { d: 10, b: 2, o: 8, x: 16, X: 16 };

export function format([template, ...operands]: readonly Value[]): Value {
  let next = 0;
  let used = 0;
  const parts = text(template)
    .split(VERB)
    .map((piece, index): Value => {
      if (index % 2 === 0) return piece;
      const [, flags = '', width = '', precision, position, verb = ''] = PARTS.exec(piece) ?? [];
      if (verb === '%') return verb;
      if (position) next = Number(position) - 1;
      const operand = operands[next++];
      used = Math.max(used, next);
      if (operand instanceof Unknown && /^%(\[\d+\])?[sdv]$/.test(piece)) return operand;
      return pad(render(verb, operand, precision), flags, Number(width), verb);
    });
  if (used < operands.length) throw INVALID;
  return concatenated(parts);
}

export function formatList([template = null, ...operands]: readonly Value[]): Value {
  if (operands.some((operand) => operand instanceof Unknown)) throw UNDECIDED;
  const [length = 1, ...others] = operands.filter(isTuple).map((items) => items.length);
  if (others.some((other) => other !== length)) throw INVALID;
  const lines = Array.from({ length }, (_, at) =>
    format([
      template,
      ...operands.map((operand) => (isTuple(operand) ? (operand[at] ?? null) : operand)),
    ]),
  );
  return listOf(lines, 'string');
}

function render(verb: string, operand: Value | undefined, precision?: string): string {
  const radix = RADIXES[verb];
  if (radix) {
    const digits = whole(operand).toString(radix);
    return verb === 'X' ? digits.toUpperCase() : digits;
  }
  if (verb === 's') return text(operand).slice(0, precision ? Number(precision) : undefined);
  if (verb === 'q') return toJson(text(operand));
  if (verb === 't') return String(flag(operand));
  if (verb === 'f') return number(operand).toFixed(Number(precision ?? 6));
  if (verb === 'v') return typeof operand === 'string' ? operand : toJson(operand);
  throw UNDECIDED;
}

function pad(rendered: string, flags: string, width: number, verb: string): string {
  const isNumber = verb in RADIXES || verb === 'f';
  const signed =
    isNumber && flags.includes('+') && !rendered.startsWith('-') ? `+${rendered}` : rendered;
  if (flags.includes('-')) return signed.padEnd(width);
  if (!flags.includes('0')) return signed.padStart(width);
  const sign = (isNumber && /^[+-]/.exec(signed)?.[0]) || '';
  return sign + signed.slice(sign.length).padStart(width - sign.length, '0');
}
