// Terraform's version constraints, whose `~>` and `!=` the ranges of npm lack.
import { memoized } from './memoized';

const CONSTRAINT = /^(>=|<=|~>|!=|=|>|<)?\s*v?(\d+(?:\.\d+){0,2})/;
const PLACES = [1e8, 1e4, 1];

/** A number that sorts as the version does. */
export const ordinal = memoized((version: string): number =>
  version.split('.').reduce((sum, part, at) => sum + Number(part) * (PLACES[at] ?? 0), 0),
);

/** The versions that constraints allow, as ordinals. */
export interface Allowed {
  readonly oldest: number;
  readonly newest: number;
  readonly has: (version: string) => boolean;
}

export const allowedBy = memoized((constraints: string): Allowed => {
  const excluded = new Set<number>();
  let [oldest, newest] = [0, Infinity];
  for (const constraint of constraints.split(',')) {
    const [, operator = '=', version] = CONSTRAINT.exec(constraint.trim()) ?? [];
    if (version === undefined) continue;
    const value = ordinal(version);
    if (operator === '!=') {
      excluded.add(value);
      continue;
    }
    const step = operator === '~>' ? (PLACES[Math.max(version.split('.').length - 2, 0)] ?? 1) : 1;
    const last = operator === '<' ? value - 1 : value - (value % step) + step - 1;
    if (!operator.startsWith('>')) newest = Math.min(newest, last);
    if (!operator.startsWith('<')) oldest = Math.max(oldest, operator === '>' ? value + 1 : value);
  }
  while (excluded.has(newest)) newest--;
  const has = (value: number) => value >= oldest && value <= newest && !excluded.has(value);
  return { oldest, newest, has: (version) => has(ordinal(version)) };
});
