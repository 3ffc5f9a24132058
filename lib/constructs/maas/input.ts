import { Token } from 'cdktf';
import type { Checks } from '../shared/checks';

/** Stands for a value that an error must not show. */
export const HIDDEN = '(hidden)';

const LABEL = '[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?';
const ADVICE = 'Use letters, digits and inner hyphens';

/** What MAAS has a name for, how it must be spelled, and the remedy when it is not. */
const SPELLINGS = {
  hostname: [new RegExp(`^${LABEL}$`, 'i'), `${ADVICE}, at most 63. Give the domain as domain.`],
  domain: [new RegExp(`^${LABEL}(\\.${LABEL})*$`, 'i'), `${ADVICE}, in labels joined by dots.`],
  systemId: [/^[\w-]+$/, 'Use the system ID that MAAS shows, such as "4y3h7n".'],
  group: [/^[\p{L}\p{N}_][\p{L}\p{N}_ -]*$/u, 'Use letters, digits, spaces, "-" and "_".'],
  tag: [/^[\w-]{1,256}$/, 'Use letters, digits, "-" and "_".'],
  architecture: [/^\w+(\/[\w.-]+)?$/, 'Use an architecture such as "amd64/generic".'],
  image: [/^[\w.+/-]+$/, 'Use the name that MAAS shows, such as "noble" or "hwe-24.04".'],
  mac: [/^[\da-f]{2}([:-])[\da-f]{2}(\1[\da-f]{2}){4}$/i, 'Use the form "52:54:00:89:f5:3e".'],
} as const;

/** Checks an optional prop against the spelling that MAAS demands for its kind. */
export function spelled<T extends string | undefined>(
  checks: Checks,
  kind: keyof typeof SPELLINGS,
  prop: string,
  value: T,
): T {
  const [pattern, remedy] = SPELLINGS[kind];
  return value === undefined ? value : (checks.matches(prop, value, pattern, remedy) as T);
}

/** The provider compares a MAC address, as text, with the form that MAAS returns. */
export function withCanonicalMac(text: string): string {
  return SPELLINGS.mac[0].test(text) ? text.toLowerCase().replaceAll('-', ':') : text;
}

/** A copy of a list whose items passed a check. A list token passes as it is. */
export function listOf<T>(
  checks: Checks,
  prop: string,
  list: readonly T[] | undefined,
  check: (item: T, prop: string) => unknown,
): unknown[] | undefined {
  if (list === undefined) return undefined;
  if (Token.isUnresolved(list)) return Token.asList(list);
  const given: unknown = list;
  if (!Array.isArray(given)) checks.fail(prop, given, 'Use a list.');
  return list.length > 0 ? list.map((item, index) => check(item, `${prop}[${index}]`)) : undefined;
}
