import { Fn, Token } from 'cdktf';
import { unicodeEscape } from '../../fallback/terraform-text';
import { holdsToken, splitAtTokens } from '../../ordering/token-markers';
import type { Checks } from '../shared/checks';
import { literal } from '../shared/literal-text';
import { HIDDEN } from './input';

export const POWER_TYPES = [
  'amt',
  'apc',
  'dli',
  'eaton',
  'hmc',
  'ipmi',
  'lxd',
  'manual',
  'moonshot',
  'mscm',
  'msftocs',
  'nova',
  'openbmc',
  'proxmox',
  'recs_box',
  'redfish',
  'sm15k',
  'ucsm',
  'virsh',
  'vmware',
  'webhook',
  'wedge',
] as const;

/** How MAAS switches a machine on and off. Any string is allowed so that a token is. */
export type MaasPowerType = (typeof POWER_TYPES)[number] | (string & {});

/** The settings of a power type under their MAAS names, such as `power_address`. */
export type MaasPowerParameters = Readonly<Record<string, string | number | boolean | undefined>>;

/** The JSON text that the provider takes. It drops numbers without a word, so all become strings. */
export function powerParametersJson(checks: Checks, parameters: MaasPowerParameters): string {
  if (Token.isUnresolved(parameters) && typeof parameters === 'object') {
    return Fn.jsonencode(parameters);
  }
  if (typeof parameters !== 'object' || Array.isArray(parameters)) {
    checks.fail('powerParameters', HIDDEN, 'Use an object such as { power_address: "10.0.0.5" }.');
  }

  const entries = Object.entries(parameters).flatMap(([name, value]): [string, string][] => {
    if (value === undefined) return [];
    if (!/^[a-z][a-z\d_]*$/.test(name)) {
      checks.fail('a key of powerParameters', name, 'Use the MAAS name, such as "power_address".');
    }
    if (Token.isUnresolved(value)) return [[name, Token.asString(value)]];
    if (!['string', 'number', 'boolean'].includes(typeof value)) {
      checks.fail(`powerParameters.${name}`, HIDDEN, 'Use a string, a number or a boolean.');
    }
    return [[name, String(value)]];
  });

  if (!entries.some(([, value]) => holdsToken(value))) {
    return literal(JSON.stringify(Object.fromEntries(entries)));
  }
  // Only Terraform can escape the quotes in a password that comes from a variable.
  const expressions = entries.map(([name, value]) => [name, stringExpression(value)]);
  return Fn.jsonencode(Object.fromEntries(expressions));
}

/** `Fn` escapes little of a string argument, and misplaces the tokens in one, so they go apart. */
function stringExpression(text: string): string {
  const parts = splitAtTokens(text).map((part, index) => {
    if (index % 2 === 0) return part.replace(/["\\$%\p{Cc}]/gu, unicodeEscape);
    return Fn.tostring(part.startsWith('-') ? Number(part) : part);
  });
  const [first = '', ...rest] = parts.filter((part) => part !== '');
  return rest.length === 0 ? first : Fn.join('', [first, ...rest]);
}
