import { Fn, TerraformStack, TerraformVariable, Testing } from 'cdktf';
import { MaasInstanceSet, MaasMachineInstance, MaasProvider, MaasTag } from 'cdktf-safe-order';
import { dell, withoutHashes } from '../../constructs/maas/stacks';
import { describeE2e, temporaryWorkspace } from '../../support/e2e';
import { AWKWARD, awkwardPower, POWER_RECEIVED, POWER_VARIABLES } from './site';

function synthHcl(define: (stack: TerraformStack, provider: MaasProvider) => void): string {
  process.env.SYNTH_HCL_OUTPUT = 'true';
  try {
    const stack = new TerraformStack(Testing.app(), 'site');
    const provider = new MaasProvider(stack, 'maas', {
      alias: 'lab',
      apiUrl: 'https://maas.example.com/MAAS',
      tlsCaCertPath: 'C:\\certs\\ca.pem',
      tlsInsecureSkipVerify: false,
    });
    define(stack, provider);
    return withoutHashes(Testing.synthHcl(stack, true));
  } finally {
    delete process.env.SYNTH_HCL_OUTPUT;
  }
}

describeE2e('MAAS in HCL output', () => {
  test('blocks are blocks, references are bare, and Terraform loads it', async () => {
    const hcl = synthHcl((stack, provider) => {
      const tags = new TerraformVariable(stack, 'tags', { type: 'list(string)' });
      const server = new MaasMachineInstance(stack, 'new', {
        ...dell(1),
        provider,
        hostname: '1',
        deploy: { distroSeries: 'noble', enableHwSync: true },
        networkInterfaces: [{ name: 'eno1', subnetCidr: '10.20.0.0/24' }, { name: 'eno2' }],
      });
      new MaasTag(stack, 'gpu', { name: 'gpu', machines: [server.machineId, 'dell9'] });
      new MaasMachineInstance(stack, 'old', {
        ...dell(2),
        movedFrom: { machine: 'maas_machine.all["dell2"]' },
        importId: { instance: 'dell2' },
      });
      new MaasInstanceSet(stack, 'set', {
        count: 1,
        pool: 'a',
        tags: tags.listValue,
        minMemory: 8,
      });
    });
    const workspace = temporaryWorkspace();
    workspace.write({ 'main.tf': hcl });
    // Unlike `validate`, this loads the configuration with no provider installed.
    const loaded = await workspace.run(['providers']);
    expect(loaded).toMatchObject({ code: 0, stdout: expect.stringContaining('canonical/maas') });
    expect(hcl).toMatchSnapshot();
  });

  test('cloud-init text and power parameters evaluate to what was given', async () => {
    const hcl = synthHcl((stack) => {
      const powerParameters = awkwardPower(stack);
      const userData = AWKWARD + powerParameters.power_pass;
      new MaasMachineInstance(stack, 'a', { ...dell(1), powerParameters, deploy: { userData } });
      new MaasMachineInstance(stack, 'b', {
        ...dell(2),
        powerParameters: { power_pass: AWKWARD },
        deploy: { userData: AWKWARD },
      });
      const whole = Fn.zipmap(
        ['port', 'flags'],
        [powerParameters.power_port, powerParameters.untyped_list],
      );
      new MaasMachineInstance(stack, 'c', { ...dell(3), powerParameters: whole });
      new MaasMachineInstance(stack, 'd', { ...dell(4), powerParameters: Fn.jsonencode(whole) });
    });
    const values = [...hcl.matchAll(/^\s*(?:user_data|power_parameters) = (.*)$/gm)];
    const workspace = temporaryWorkspace({ env: POWER_VARIABLES });
    workspace.write({
      'main.tf': `
        ${hcl.match(/variable "\w+" \{[^}]*\}/g).join('\n')}
        output "values" {
          value     = [${values.map(([, expression]) => expression).join(', ')}]
          sensitive = true
        }`,
    });
    await workspace.apply();

    const [deferredPower, deferredText, power, text, ...wholes] =
      workspace.state().outputs.values.value;
    expect(JSON.parse(deferredPower)).toEqual(POWER_RECEIVED);
    expect(deferredText).toBe(AWKWARD + POWER_RECEIVED.power_pass);
    expect(JSON.parse(power)).toEqual({ power_pass: AWKWARD });
    expect(text).toBe(AWKWARD);
    expect(wholes).toEqual(Array(2).fill('{"flags":["1","2"],"port":"623"}'));
  });
});
