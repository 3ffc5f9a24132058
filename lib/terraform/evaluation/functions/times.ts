import { millisecondsIn } from '../../durations';
import type { Value } from '../../values';
import { text } from '../operands';
import type { Functions } from '../scope';
import { INVALID, UNDECIDED } from '../unknowns';

const TIMESTAMP = /^(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(\.\d+)?(Z|[+-]\d\d:\d\d)$/;

/** Where each field of digits stands in a timestamp. Any other leaves the result a symbol. */
const FIELDS = new Map(Object.entries({ YYYY: 0, YY: 2, MM: 5, DD: 8, hh: 11, mm: 14, ss: 17 }));

function timestampIn(value: Value | undefined): { clock: string; zone: string; instant: number } {
  const [all = '', clock = '', , zone = ''] = TIMESTAMP.exec(text(value)) ?? [];
  const instant = Date.parse(all);
  if (Number.isNaN(instant)) throw INVALID;
  return { clock, zone, instant };
}

export const timeFunctions: Functions = {
  timecmp: ([one, other]) => Math.sign(timestampIn(one).instant - timestampIn(other).instant),
  timeadd: ([time, duration]) => {
    const { clock, zone } = timestampIn(time);
    const length = millisecondsIn(text(duration).replace(/^[+-]/, ''));
    if (length === undefined) throw INVALID;
    const later = new Date(
      Date.parse(`${clock}Z`) + (text(duration).startsWith('-') ? -length : length),
    );
    if (!(later.getUTCFullYear() < 10_000)) throw UNDECIDED;
    return later.toISOString().slice(0, clock.length) + zone;
  },
  formatdate: ([format, time]) => {
    const { clock } = timestampIn(time);
    return text(format).replace(/'([^']*)'|([A-Za-z])\2*/g, (field, quoted?: string) => {
      if (quoted !== undefined) return quoted || "'";
      const start = FIELDS.get(field);
      if (start === undefined) throw UNDECIDED;
      return clock.slice(start, start + field.length);
    });
  },
};
