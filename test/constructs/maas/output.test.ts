import { TerraformOutput, TerraformStack, TerraformVariable, Testing } from 'cdktf';
import {
  MaasInstanceSet,
  MaasMachine,
  MaasMachineInstance,
  MaasProvider,
  MaasTag,
} from 'cdktf-safe-order';
import { schemaViolations } from './schema';
import { dell, handWritten, maasStack, synth } from './stacks';

const IGNORE_ALL = ['allocate_params', 'deploy_params', 'network_interfaces'];
const redeployedBy = (...triggers: string[]) => ({
  ignore_changes: IGNORE_ALL,
  replace_triggered_by: triggers,
});
const [DEPLOYMENT, MACHINE] = [
  'terraform_data.a_instance_deploy.input',
  'maas_machine.a_machine.id',
];

/** Reads every attribute that a binding offers. */
function outputGetters(stack: TerraformStack, resource: object): void {
  const getters = Object.entries(Object.getOwnPropertyDescriptors(Object.getPrototypeOf(resource)));
  for (const [name] of getters.filter(([, { get }]) => get)) {
    new TerraformOutput(stack, `${resource.constructor.name}-${name}`, { value: resource[name] });
  }
}

describe("the provider's schema", () => {
  test('admits every prop and every attribute', () => {
    const stack = new TerraformStack(Testing.app(), 'site');
    const provider = new MaasProvider(stack, 'maas', {
      apiUrl: 'https://maas.example.com/MAAS',
      apiKey: 'a:b:c',
      apiVersion: '2.0',
      tlsCaCertPath: '/etc/ca.pem',
      tlsInsecureSkipVerify: false,
      alias: 'lab',
    });
    const server = new MaasMachineInstance(stack, 'dell1', {
      ...dell(1),
      provider,
      domain: 'rack.example.com',
      zone: 'north',
      pool: 'web',
      architecture: 'arm64/generic',
      minHweKernel: 'hwe-22.04',
      deploy: {
        distroSeries: 'noble',
        hweKernel: 'hwe-24.04',
        userData: '#cloud-config',
        enableHwSync: true,
        ephemeral: false,
      },
      networkInterfaces: [
        { name: 'eno1', subnetCidr: '10.20.0.0/24', ipAddress: '10.20.0.5' },
        { name: 'eno2' },
      ],
    });
    const tag = new MaasTag(stack, 'gpu', {
      name: 'gpu',
      definition: '//node[@class="display"]',
      kernelOpts: 'iommu=pt',
      comment: 'Has a GPU',
    });
    new MaasInstanceSet(stack, 'workers', {
      count: 1,
      pool: 'batch',
      zone: 'north',
      tags: [tag.name],
      minCpuCount: 8,
      minMemory: 4096,
    });
    for (const resource of [server.machine, server.instance, tag]) outputGetters(stack, resource);

    const configuration = synth(stack);
    expect(schemaViolations(configuration)).toEqual([]);
    expect(Object.keys(configuration.output)).toHaveLength(16);
    const { provider: providers, resource, terraform } = configuration;
    expect({ providers, resource, required: terraform.required_providers }).toMatchSnapshot();
  });

  test('refuses the mistakes that people make by hand', () => {
    const stack = maasStack();
    handWritten(stack, 'maas_machine.a', { power_parameters: {}, timeouts: { delete: '1h' } });
    handWritten(stack, 'maas_instance.a', { hostname: '${maas_machine.a.fqdn}' });
    expect(schemaViolations(synth(stack))).toEqual([
      'maas_machine.power_type is missing',
      'maas_machine.pxe_mac_address is missing',
      'maas_machine.power_parameters is not of type string',
      'maas_machine.timeouts.delete cannot be set',
      'maas_instance.hostname cannot be set',
      'maas_machine.fqdn cannot be read',
    ]);
  });

  test('admits a token for every value', () => {
    const stack = maasStack();
    const { stringValue, numberValue, booleanValue, listValue } = new TerraformVariable(
      stack,
      'v',
      {},
    );
    const each = (...names: string[]) => Object.fromEntries(names.map((n) => [n, stringValue]));
    new MaasMachineInstance(stack, 'server', {
      ...each('hostname', 'domain', 'zone', 'pool', 'architecture', 'pxeMacAddress', 'powerType'),
      powerParameters: each('power_address'),
      deploy: { ...each('distroSeries', 'hweKernel', 'userData'), ephemeral: booleanValue },
      networkInterfaces: [each('name', 'subnetCidr', 'ipAddress')],
      timeouts: each('create'),
    });
    new MaasInstanceSet(stack, 'set', { count: 1, tags: listValue, minMemory: numberValue });

    const configuration = synth(stack);
    expect(schemaViolations(configuration)).toEqual([]);
    expect(configuration.resource.maas_instance.set_0.allocate_params).toEqual({
      min_memory: '${var.v}',
      tags: '${var.v}',
    });
  });
});

describe('MaasMachineInstance', () => {
  function declared(props) {
    const stack = maasStack();
    new MaasMachineInstance(stack, 'a', props);
    const { resource, moved, import: imports } = synth(stack);
    const machine = resource.maas_machine?.a_machine;
    return { machine, instance: resource.maas_instance.a_instance, moved, imports };
  }

  test('allocates by the ID and host name of its machine, and by nothing that can change', () => {
    const { instance } = declared({ ...dell(1), pool: 'web', zone: 'north' });
    expect(instance.allocate_params).toEqual({
      system_id: '${maas_machine.a_machine.id}',
      hostname: '${maas_machine.a_machine.hostname}',
    });
    expect(instance.lifecycle).toEqual(redeployedBy(MACHINE, DEPLOYMENT));
    expect(instance.deploy_params).toBeUndefined();
  });

  test('gives each resource the timeouts that it has', () => {
    const { machine, instance } = declared({ ...dell(1), timeouts: { create: '2h' } });
    expect(machine.timeouts).toEqual({ create: '2h' });
    expect(instance.timeouts).toEqual({ create: '2h', delete: '60m' });
  });

  test('sends every power parameter as a string', () => {
    const powerParameters = { node_outlet: 7, power_verify_ssl: false, unset: undefined };
    const { machine } = declared({ ...dell(1), powerParameters });
    expect(machine.power_parameters).toBe('{"node_outlet":"7","power_verify_ssl":"false"}');
  });

  test('sends a list of power parameters as a list of strings', () => {
    const powerParameters = { workaround_flags: ['opensesspriv', 'authcap'], ports: [1, 2] };
    const { machine } = declared({ ...dell(1), powerParameters });
    expect(JSON.parse(machine.power_parameters)).toEqual({ ...powerParameters, ports: ['1', '2'] });
  });

  test('needs no power parameters for a machine that is switched by hand', () => {
    const { machine } = declared({ pxeMacAddress: dell(1).pxeMacAddress, powerType: 'manual' });
    expect(machine.power_parameters).toBe('{}');
  });

  test('spells MAC addresses as MAAS does', () => {
    const mac = '52-54-00-AB-CD-EF';
    const networkInterfaces = [{ name: mac }];
    const { machine, instance } = declared({ ...dell(1), pxeMacAddress: mac, networkInterfaces });
    expect(machine.pxe_mac_address).toBe('52:54:00:ab:cd:ef');
    expect(instance.network_interfaces).toEqual([{ name: '52:54:00:ab:cd:ef' }]);
  });

  test.each([
    [{ id: '4y3h7n' }, { system_id: '4y3h7n' }],
    [{ hostname: 'dell9.maas' }, { hostname: 'dell9.maas' }],
  ])('deploys onto the known machine %j', (known, allocation) => {
    const { machine, instance } = declared({ machine: known });
    expect(machine).toBeUndefined();
    expect(instance.allocate_params).toEqual(allocation);
    expect(instance.lifecycle).toEqual(redeployedBy(DEPLOYMENT));
  });

  test('takes overrides on top of its arguments, without keeping them', () => {
    const stack = maasStack();
    const [first] = new MaasInstanceSet(stack, 's', { count: 2, pool: 'web' }).instances;
    first.addOverride('allocate_params.architecture', 'arm64');
    const { s_0, s_1 } = synth(stack).resource.maas_instance;
    expect(s_0.allocate_params).toEqual({ pool: 'web', architecture: 'arm64' });
    expect(s_1.allocate_params).toEqual({ pool: 'web' });
  });

  describe('adoption', () => {
    test('moves both resources, and ignores all that would redeploy', () => {
      const movedFrom = {
        machine: 'module.rack.maas_machine.all["dell1"]',
        instance: 'maas_instance.old',
      };
      const { instance, moved } = declared({ ...dell(1), movedFrom });
      expect(moved).toEqual([
        { from: movedFrom.machine, to: 'maas_machine.a_machine' },
        { from: movedFrom.instance, to: 'maas_instance.a_instance' },
      ]);
      expect(instance.lifecycle).toEqual({
        ignore_changes: IGNORE_ALL,
        replace_triggered_by: ['maas_machine.a_machine.id'],
      });
    });

    test('imports both resources by one ID', () => {
      expect(declared({ ...dell(1), importId: '4y3h7n' }).imports).toEqual([
        { id: '4y3h7n', to: 'maas_machine.a_machine' },
        { id: '4y3h7n', to: 'maas_instance.a_instance' },
      ]);
    });

    test('deploys an imported machine like any other', () => {
      const { instance, imports } = declared({ ...dell(1), importId: { machine: 'dell1' } });
      expect(imports).toEqual([{ id: 'dell1', to: 'maas_machine.a_machine' }]);
      expect(instance.lifecycle).toEqual(redeployedBy(MACHINE, DEPLOYMENT));
    });

    test('takes one address for the instance on a known machine', () => {
      const { instance, moved } = declared({ machine: { id: 'x' }, movedFrom: 'maas_instance.o' });
      expect(moved).toEqual([{ from: 'maas_instance.o', to: 'maas_instance.a_instance' }]);
      expect(instance.lifecycle).toEqual({ ignore_changes: IGNORE_ALL });
    });

    test('a set protects only the instances that it adopts', () => {
      const stack = maasStack();
      new MaasInstanceSet(stack, 's', { count: 2, movedFrom: ['maas_instance.old[0]'] });
      new MaasMachine(stack, 'm', { ...dell(1), importId: 'dell1' });
      const { resource, moved, import: imports } = synth(stack);
      expect(moved).toEqual([{ from: 'maas_instance.old[0]', to: 'maas_instance.s_0' }]);
      expect(imports).toEqual([{ id: 'dell1', to: 'maas_machine.m' }]);
      expect(resource.maas_instance.s_0.lifecycle).toEqual({ ignore_changes: IGNORE_ALL });
      expect(resource.maas_instance.s_1.lifecycle).toEqual(
        redeployedBy('terraform_data.s_1_deploy.input'),
      );
    });
  });
});
