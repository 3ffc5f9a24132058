import { type TerraformResource, Token } from 'cdktf';
import { evaluated, expression, type Value } from '../../fallback/terraform-text';
import { isObserved } from '../../ordering/observers';
import { addressOf } from '../../ordering/stack-reader';
import { keepLifecycle } from '../shared/lifecycle';
import type { StoredValue } from '../shared/stored-value';
import type { Arguments } from './binding';
import type { MaasDeploymentProps } from './deployment';

/**
 * Redeploys a server when its digest differs from that of the previous apply, and so never in the
 * first. That makes the server wait for the stored digest. Where a data source would notice, the
 * digest follows the server instead, and a change stops the plan.
 */
export function redeployOnChange(
  instance: TerraformResource,
  stored: StoredValue,
  digest: string,
): void {
  keepLifecycle(instance, () =>
    isObserved(instance) ? {} : { replace_triggered_by: [`${addressOf(stored)}.input`] },
  );
  keepLifecycle(stored, () => {
    if (!isObserved(instance)) return {};
    const message =
      `${instance.node.path}: deploy, networkInterfaces or machine has changed. To redeploy the ` +
      `server, which wipes it, plan with -replace=${addressOf(instance)} -replace=${addressOf(stored)}. ` +
      'To leave it alone, set keepDeployment.';
    return {
      ignore_changes: ['input'],
      replace_triggered_by: [`${addressOf(instance)}.id`],
      postcondition: [
        { condition: expression`self.input == ${digest}`, error_message: expression`${message}` },
      ],
    };
  });
}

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
