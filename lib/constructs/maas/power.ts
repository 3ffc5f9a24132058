import { type IResolvable, Token } from 'cdktf';
import { expression, type Value } from '../../fallback/terraform-text';
import { holdsToken } from '../../ordering/token-markers';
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

/**
 * The settings of a power type under their MAAS names, such as `power_address`. A list serves one
 * with several choices, such as `workaround_flags`.
 */
export type MaasPowerParameters = Readonly<
  Record<
    string,
    string | number | boolean | IResolvable | readonly (string | number | boolean)[] | undefined
  >
>;

/** The JSON text that the provider takes. It drops numbers without a word, so all become strings. */
export function powerParametersJson(
  checks: Checks,
  parameters: MaasPowerParameters | IResolvable | string,
): string {
  if (Token.isUnresolved(parameters)) {
    const token = parameters as Value;
    return encodedByTerraform(expression`try(jsondecode(${token}), ${token})`);
  }
  if (typeof parameters !== 'object' || Array.isArray(parameters)) {
    checks.fail('powerParameters', HIDDEN, 'Use an object such as { power_address: "10.0.0.5" }.');
  }

  const settings: Record<string, string | string[]> = {};
  for (const [name, value] of Object.entries(parameters as MaasPowerParameters)) {
    if (value === undefined) continue;
    if (!/^[a-z][a-z\d_]*$/.test(name)) {
      checks.fail('a key of powerParameters', name, 'Use the MAAS name, such as "power_address".');
    }
    const textOf = (setting: unknown) => {
      if (Token.isUnresolved(setting)) return Token.asString(setting);
      if (['string', 'number', 'boolean'].includes(typeof setting)) return String(setting);
      const remedy = 'Use a string, a number, a boolean or a list of them.';
      return checks.fail(`powerParameters.${name}`, HIDDEN, remedy);
    };
    const isLiteralList = Array.isArray(value) && !Token.isUnresolved(value);
    settings[name] = isLiteralList ? value.map(textOf) : textOf(value);
  }
  return Object.values(settings).flat().some(isDeferredText)
    ? encodedByTerraform(settings)
    : literal(JSON.stringify(settings));
}

/** Only Terraform can escape a password from a variable, or tell whether a variable is a list. */
function encodedByTerraform(settings: Value): string {
  return expression`jsonencode({for name, setting in ${settings} : name => try(tostring(setting), [for item in setting : tostring(item)])})`;
}

function isDeferredText(text: string): boolean {
  return holdsToken(text) || Token.isUnresolved([text]);
}
