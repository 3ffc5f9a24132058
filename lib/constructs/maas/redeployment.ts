import { Token } from 'cdktf';
import { evaluated, expression, type Value } from '../../fallback/terraform-text';
import type { Arguments } from './binding';
import type { MaasDeploymentProps } from './deployment';

/**
 * A digest of all whose change redeploys a server. It is in users' state, and any other result for
 * the same props would wipe their servers. Like the provider, it takes unset, null, "" and false
 * for one value, and interfaces in any order.
 * @param checked the blocks that `deploymentArguments` made of the props
 */
export function deploymentDigest(
  machine: string | undefined,
  { deploy, networkInterfaces }: MaasDeploymentProps,
  checked: Arguments,
): string {
  const settings = {
    ...textsOf({ machine, ...(checked.deploy_params as Arguments | undefined) }),
    // The checked text is escaped already.
    user_data: Token.asString(deploy?.userData ?? ''),
  };
  const interfaces: Value[] = Token.isUnresolved(networkInterfaces)
    ? [Token.asString(networkInterfaces)]
    : ((checked.network_interfaces ?? []) as Arguments[]).map(textsOf);
  const blocks = [settings, ...interfaces].map((block) => expression`${block}`);
  return expression`sha256(join("", sort([for block in flatten(${blocks}) : jsonencode({for name, value in block : name => tostring(value) if coalesce(tostring(value), "false") != "false"})])))`;
}

function textsOf(block: Arguments): Record<string, string> {
  const textOf = (value: unknown) =>
    typeof value === 'boolean' ? String(value) : evaluated(Token.asString(value ?? ''));
  return Object.fromEntries(Object.entries(block).map(([name, value]) => [name, textOf(value)]));
}
