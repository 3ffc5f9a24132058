import { type TerraformStack, Testing, TerraformVariable } from 'cdktf';
import { maasStack, withoutHashes } from '../../constructs/maas/stacks';
import { temporaryWorkspace } from '../../support/e2e';
import { MaasStandIn } from './stand-in';
import { swapMaasTypes } from './swap';

/** All that Terraform, JSON or HCL could take for something other than text. */
export const AWKWARD = '#a "b" \\n \\ ${c} $${d} %{ if e } %%{f} $ 100% ü\r\n\tEOF\nEOF\n$';
export const PASSWORD = 'p"\\${x}\n';

/** Values of each kind, literal and deferred, and the strings that MAAS must get for them. */
export function awkwardPower(stack: TerraformStack) {
  const password = new TerraformVariable(stack, 'password', { type: 'string', sensitive: true });
  const port = new TerraformVariable(stack, 'port', { type: 'number' });
  const flags = new TerraformVariable(stack, 'flags', { type: 'set(number)' });
  return {
    untyped_text: password.value,
    untyped_list: flags.value,
    typed_list: flags.listValue,
    mixed_list: [AWKWARD, 7, port.value, ...flags.listValue],
    power_pass: password.stringValue,
    power_user: `${AWKWARD}${password.stringValue}${AWKWARD}`,
    power_address: `bmc:${port.numberValue}`,
    power_port: port.numberValue,
    node_outlet: 7,
    power_token: AWKWARD,
  };
}
export const POWER_VARIABLES = {
  TF_VAR_password: PASSWORD,
  TF_VAR_port: '623',
  TF_VAR_flags: '[1, 2]',
};
export const POWER_RECEIVED = {
  untyped_text: PASSWORD,
  untyped_list: ['1', '2'],
  typed_list: ['1', '2'],
  mixed_list: [AWKWARD, '7', '623', '1', '2'],
  power_pass: PASSWORD,
  power_user: AWKWARD + PASSWORD + AWKWARD,
  power_address: 'bmc:623',
  power_port: '623',
  node_outlet: '7',
  power_token: AWKWARD,
};

/** A stand-in for MAAS, and a workspace whose configuration can be declared anew. */
export async function startSite() {
  const maas = new MaasStandIn();
  const workspace = temporaryWorkspace({ env: { ...(await maas.start()), ...POWER_VARIABLES } });
  const declare = (define: (stack: TerraformStack) => void) => {
    const stack = maasStack();
    define(stack);
    workspace.write({ 'main.tf.json': swapMaasTypes(withoutHashes(Testing.synth(stack, true))) });
  };
  /** The planned actions, by resource. */
  const changes = async (...args: string[]) => {
    const { changes } = await workspace.plan({ args });
    const named = changes.map(({ address, action }) => [address.split('.')[1], action]);
    return Object.fromEntries(named);
  };
  return { maas, workspace, declare, changes };
}

export type Site = Awaited<ReturnType<typeof startSite>>;
