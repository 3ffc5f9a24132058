import { TerraformStack, Testing, Token } from 'cdktf';
import {
  MaasInstanceSet,
  MaasMachine,
  MaasMachineInstance,
  MaasProvider,
  MaasTag,
  SafeOrdering,
} from 'cdktf-safe-order';
import { dell, handWritten, maasStack, synth } from './stacks';

function refusal(construct, props): string {
  try {
    new construct(maasStack(), 'x', props);
  } catch (error) {
    return error.message;
  }
  return 'accepted';
}

const nic = (more) => ({ networkInterfaces: [{ name: 'eno1', ...more }] });

describe('at construction', () => {
  test.each([
    [{ hostname: 'dell1.local' }, 'hostname is "dell1.local". Use letters'],
    [{ hostname: 'dell_1' }, 'hostname is "dell_1"'],
    [{ hostname: '-dell' }, 'hostname is "-dell"'],
    [{ hostname: '' }, 'hostname is ""'],
    [{ hostname: 'a'.repeat(64) }, 'at most 63'],
    [{ domain: 'a..b' }, 'domain is "a..b"'],
    [{ pool: '' }, 'pool is ""'],
    [{ pxeMacAddress: undefined }, 'pxeMacAddress is missing'],
    [{ pxeMacAddress: '52:54:00:00:00' }, 'Use the form "52:54:00:89:f5:3e"'],
    [{ pxeMacAddress: '52:54:00:00:00:0g' }, 'pxeMacAddress is "52:54:00:00:00:0g"'],
    [{ powerType: 'IPMI' }, 'powerType is "IPMI". Use one of "amt"'],
    [{ powerParameters: undefined }, 'powerParameters is missing'],
    [{ powerParameters: { powerAddress: 'a' } }, '"powerAddress". Use the MAAS name'],
    [{ powerParameters: { [Token.asString({})]: 'a' } }, 'a key of powerParameters is a token'],
    [{ timeouts: { create: 'soon' } }, 'timeouts.create is "soon"'],
    [{ timeouts: { update: '1h' } }, 'Only these can be set: create, delete'],
    [{ deploy: { distroSeries: 'Ubuntu 24.04' } }, 'deploy.distroSeries is "Ubuntu 24.04"'],
    [nic({ ipAddress: '10.0.0.5' }), 'networkInterfaces[0].subnetCidr is missing'],
    [nic({ subnetCidr: '10.0.0.0' }), 'subnetCidr is "10.0.0.0". Use a range'],
    [nic({ subnetCidr: '10.0.0.0/33' }), 'subnetCidr is "10.0.0.0/33"'],
    [nic({ subnetCidr: '10.0.0.0/24', ipAddress: '10.0.1.5' }), 'address in 10.0.0.0/24'],
    [nic({ subnetCidr: 'fd00::/64', ipAddress: 'fd00::g' }), 'ipAddress is "fd00::g"'],
    [{ networkInterfaces: [{ name: 'eno1' }, { name: 'eno1' }] }, 'List each interface once'],
    [{ machine: { id: '4y3h7n' } }, 'Remove it, or remove machine'],
    [{ movedFrom: 'maas_instance.old' }, 'otherwise the maas_machine is enrolled anew'],
    [{ movedFrom: { machine: 'maas_instance.old' } }, 'Copy the address of a maas_machine'],
    [{ movedFrom: { machine: 'maas_machine.old' }, importId: 'x' }, 'either moved or imported'],
  ])('a new server refuses %j', (props, expected) => {
    const message = refusal(MaasMachineInstance, { ...dell(1), ...props });
    expect(message).toMatch(/^site\/x\b/);
    expect(message).toContain(expected);
  });

  test.each([
    [MaasMachineInstance, undefined, 'props is missing'],
    [MaasMachineInstance, { machine: 'dell1' }, 'Use a machine, { id } or { hostname }'],
    [MaasMachineInstance, { machine: { id: '' } }, 'machine.id is ""'],
    [MaasMachineInstance, { machine: { id: 'a' }, importId: { machine: 'a' } }, 'Give one value'],
    [MaasMachine, { ...dell(1), timeouts: { delete: '1h' } }, 'Only these can be set: create.'],
    [MaasInstanceSet, {}, 'count is missing'],
    [MaasInstanceSet, { count: 1.5 }, 'count is 1.5'],
    [MaasInstanceSet, { count: Token.asNumber({}) }, 'use a literal number'],
    [MaasInstanceSet, { count: 1, tags: 'gpu' }, 'tags is "gpu". Use a list'],
    [MaasInstanceSet, { count: 1, tags: ['has gpu'] }, 'tags[0] is "has gpu"'],
    [MaasInstanceSet, { count: 1, minMemory: -1 }, 'minMemory is -1'],
    [MaasInstanceSet, { count: 1, importId: ['a', 'b'] }, 'at least the 2 entries of importId'],
    [MaasInstanceSet, { count: 2, importId: ['a', 'a'] }, 'List each server once'],
    [
      MaasInstanceSet,
      { count: 2, ...nic({ subnetCidr: '10.0.0.0/24', ipAddress: '10.0.0.5' }) },
      'cannot share an address',
    ],
    [MaasTag, { name: 'has gpu' }, 'name is "has gpu"'],
    [MaasTag, { name: 'gpu', machines: ['a'], definition: '//x' }, 'omit machines'],
    [MaasProvider, { apiUrl: 'maas.example.com:5240' }, 'Use a URL'],
  ])('%p refuses %j', (construct, props, expected) => {
    const message = refusal(construct, props);
    expect(message).toMatch(/^site\/x: /);
    expect(message).toContain(expected);
  });

  test.each([
    [MaasMachineInstance, { ...dell(1), hostname: 'Dell1', pool: 'rack 4' }],
    [MaasMachineInstance, { ...dell(1), deploy: { distroSeries: 'centos/centos70' } }],
    [
      MaasMachineInstance,
      { ...dell(1), ...nic({ subnetCidr: 'fd00::/64', ipAddress: 'fd00::5' }) },
    ],
    [MaasInstanceSet, { count: 0 }],
  ])('%p accepts %j', (construct, props) => {
    expect(refusal(construct, props)).toBe('accepted');
  });

  test.each([
    [MaasProvider, { apiKey: 'hunter2' }],
    [MaasProvider, { apiUrl: 'a:b:hunter2' }],
    [MaasMachineInstance, { ...dell(1), powerParameters: '{"power_pass":"hunter2"}' }],
    [MaasMachineInstance, { ...dell(1), powerParameters: { power_pass: [['hunter2']] } }],
    [MaasMachineInstance, { machine: { id: 'a' }, powerParameters: { power_pass: 'hunter2' } }],
    [MaasMachineInstance, { ...dell(1), deploy: { userData: { password: 'hunter2' } } }],
  ])('%p keeps the secret in %j out of its error', (construct, props) => {
    const message = refusal(construct, props);
    expect(message).toContain('(hidden)');
    expect(message).not.toContain('hunter2');
  });
});

describe('at synthesis', () => {
  test.each([
    ['a host name', { hostname: 'DELL1' }, '"dell1" is taken twice'],
    ['a MAC address', { pxeMacAddress: '52-54-00-00-00-01' }, '"52:54:00:00:00:01" is taken twice'],
  ])('two machines cannot share %s', (_, props, expected) => {
    const stack = maasStack();
    new MaasMachineInstance(stack, 'a', dell(1));
    new MaasMachine(stack, 'b', { ...dell(2), ...props });
    expect(() => synth(stack)).toThrow(expected);
    expect(() => synth(stack)).toThrow(/site\/b and site\/a\/machine|site\/a\/machine and site\/b/);
  });

  test('a hand-written machine counts', () => {
    const stack = maasStack();
    new MaasMachineInstance(stack, 'a', dell(10));
    handWritten(stack, 'maas_machine.b', { pxe_mac_address: '52:54:00:00:00:0A' });
    expect(() => synth(stack)).toThrow('maas-duplicate-machine');
  });

  test('two MAAS servers may use the same names', () => {
    const stack = maasStack();
    const provider = new MaasProvider(stack, 'lab', { alias: 'lab' });
    new MaasMachineInstance(stack, 'a', dell(1));
    new MaasMachineInstance(stack, 'b', { ...dell(1), provider });
    expect(synth(stack).resource.maas_instance.b_instance.provider).toBe('maas.lab');
  });

  test('a machine is deployed once', () => {
    const stack = maasStack();
    new MaasMachineInstance(stack, 'a', dell(1));
    new MaasMachineInstance(stack, 'b', { machine: { hostname: 'dell1' } });
    expect(() => synth(stack)).toThrow('maas-one-instance-per-machine');
  });

  test('a tag is declared once', () => {
    const stack = maasStack();
    for (const id of ['a', 'b']) new MaasTag(stack, id, { name: 'gpu', machines: [id] });
    expect(() => synth(stack)).toThrow('Declare the tag once');
  });

  test('a name in a finding gives no order to a CI runner', () => {
    const stack = maasStack();
    for (const id of ['a', 'b']) handWritten(stack, `maas_tag.${id}`, { name: '##[error]' });
    SafeOrdering.applyTo(stack, { failOn: 'error' });
    new MaasMachine(stack, 'm', dell(1));
    expect(() => synth(stack)).toThrow('#\\u0023[error]');
  });

  test('the stack needs a provider', () => {
    const stack = new TerraformStack(Testing.app(), 'site');
    new MaasMachineInstance(stack, 'a', dell(1));
    expect(() => synth(stack)).toThrow(/provider constructs.*maas/s);
  });
});
