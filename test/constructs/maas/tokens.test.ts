import {
  Fn,
  TerraformHclModule,
  TerraformIterator,
  TerraformStack,
  TerraformVariable,
  Testing,
} from 'cdktf';
import { MaasInstanceSet, MaasMachineInstance, MaasProvider, MaasTag } from 'cdktf-safe-order';
import { inSyntax } from '../../support/syntax';
import { schemaViolations } from './schema';
import { dell, maasStack, synth } from './stacks';

const variable = (stack: TerraformStack) => new TerraformVariable(stack, 'v', {});

/** Values that the compiler lets into any prop, and the expression that each stands for. */
const UNTYPED = [
  ['var.v', (stack) => variable(stack).value],
  [
    'module.m.id',
    (stack) => new TerraformHclModule(stack, 'm', { source: 'example/m/maas' }).get('id'),
  ],
  ['one(var.v)', (stack) => Fn.one(variable(stack).value)],
] as const;

function declareAll(stack: TerraformStack, token): void {
  const each = (...names: string[]) => Object.fromEntries(names.map((name) => [name, token]));
  const deployment = {
    deploy: each('distroSeries', 'hweKernel', 'userData', 'enableHwSync', 'ephemeral'),
    networkInterfaces: [each('name', 'subnetCidr', 'ipAddress')],
    timeouts: each('create', 'delete'),
  };
  new MaasProvider(
    stack,
    'maas',
    each('apiUrl', 'apiKey', 'apiVersion', 'tlsCaCertPath', 'tlsInsecureSkipVerify'),
  );
  new MaasMachineInstance(stack, 'new', {
    ...each('hostname', 'domain', 'zone', 'pool', 'architecture', 'minHweKernel', 'importId'),
    ...each('pxeMacAddress', 'powerType'),
    ...deployment,
    powerParameters: {},
  });
  new MaasInstanceSet(stack, 'set', {
    ...each('pool', 'zone', 'tags', 'minCpuCount', 'minMemory'),
    ...deployment,
    count: 1,
    importId: [token],
  });
  new MaasTag(stack, 'tag', each('name', 'machines', 'kernelOpts', 'comment', 'importId'));
}
/** By the provider, the server, the set and the tag. */
const TOKENS_DECLARED = 5 + 21 + 16 + 5;

describe.each(UNTYPED)('%s', (code, tokenIn) => {
  function stackWith(declare: typeof declareAll) {
    const stack = new TerraformStack(Testing.app(), 'site');
    declare(stack, tokenIn(stack));
    return stack;
  }

  test('reaches every argument in JSON', () => {
    const configuration = synth(stackWith(declareAll));
    expect(schemaViolations(configuration)).toEqual([]);
    expect(JSON.stringify(configuration).split(`"\${${code}}"`)).toHaveLength(TOKENS_DECLARED + 1);
  });

  test('reaches every argument in HCL', () => {
    const hcl = inSyntax('hcl', () => Testing.synthHcl(stackWith(declareAll), true));
    const values = hcl.match(/(?<= = ).*/g).map((value) => value.replace(/^"(.*)"$/, '$1'));
    expect(values.filter((value) => value === `\${${code}}`)).toHaveLength(TOKENS_DECLARED);
  });

  test('names a known machine, and stands in a list', () => {
    const { resource } = synth(
      stackWith((stack, token) => {
        new MaasProvider(stack, 'maas');
        new MaasMachineInstance(stack, 'a', { machine: { id: token } });
        new MaasTag(stack, 'listed', { name: 'a', machines: [token, 'dell9'] });
        new MaasTag(stack, 'defined', { name: 'b', definition: token });
      }),
    );
    expect(resource.maas_instance.a_instance.allocate_params.system_id).toBe(`\${${code}}`);
    expect(resource.maas_tag.listed.machines).toEqual([`\${${code}}`, 'dell9']);
    expect(resource.maas_tag.defined.definition).toBe(`\${${code}}`);
  });
});

test("an iterator's dynamic gives the interfaces", () => {
  const declare = () => {
    const stack = maasStack();
    const nics = TerraformIterator.fromList(variable(stack).listValue);
    const networkInterfaces = nics.dynamic({ name: nics.getString('name') });
    new MaasInstanceSet(stack, 's', { count: 1, networkInterfaces });
    return stack;
  };
  expect(synth(declare()).resource.maas_instance.s_0.dynamic).toEqual({
    network_interfaces: {
      for_each: '${toset(var.v)}',
      iterator: 'each',
      content: { name: '${each.value.name}' },
    },
  });
  expect(inSyntax('hcl', () => Testing.synthHcl(declare(), true))).toMatch(
    /dynamic "network_interfaces" \{\s+for_each = .*var\.v.*\s+iterator = each\s+content \{\s+name = .*each\.value/,
  );
});

test.each([
  [(token) => ({ deploy: token }), 'deploy is a token. It is a block'],
  [(token) => ({ networkInterfaces: token }), 'use TerraformIterator.fromList'],
  [(token) => ({ networkInterfaces: [token] }), 'networkInterfaces[0] is a token'],
  [(token) => ({ keepDeployment: token }), 'keepDeployment is a token'],
  [(token) => ({ importId: token }), 'list the entries one by one'],
  [(token) => ({ movedFrom: [token] }), 'Copy the address'],
])('a token is refused where Terraform takes none (%#)', (propsWith, message) => {
  const stack = maasStack();
  const props = { count: 1, ...propsWith(variable(stack).value) };
  expect(() => new MaasInstanceSet(stack, 's', props)).toThrow(message);
});

test('a hand-written ${…} is text in some props, and evaluated in the others', () => {
  const stack = maasStack();
  const text = '${var.v}';
  const powerParameters = { power_user: text };
  const deploy = { userData: text, distroSeries: text };
  new MaasMachineInstance(stack, 'a', { ...dell(1), pool: text, powerParameters, deploy });
  new MaasTag(stack, 't', { name: text, definition: text, kernelOpts: text, comment: text });

  const { maas_machine, maas_instance, maas_tag } = synth(stack).resource;
  const escaped = '$${var.v}';
  expect(maas_machine.a_machine).toMatchObject({
    pool: text,
    power_parameters: `{"power_user":"${escaped}"}`,
  });
  expect(maas_instance.a_instance.deploy_params).toEqual({
    user_data: escaped,
    distro_series: text,
  });
  expect(maas_tag.t).toMatchObject({
    name: text,
    definition: escaped,
    kernel_opts: escaped,
    comment: escaped,
  });
});
