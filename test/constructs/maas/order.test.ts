import { Testing } from 'cdktf';
import { MaasInstanceSet, MaasMachine, MaasMachineInstance, MaasTag } from 'cdktf-safe-order';
import { dell, edgesIn, handWritten, maasStack, synth } from './stacks';

test('servers need no edge beyond their references, and no other provider', () => {
  const stack = maasStack();
  for (const n of [1, 2, 3]) new MaasMachineInstance(stack, `dell${n}`, dell(n));
  expect(edgesIn(stack)).toEqual([]);
  expect(Object.keys(synth(stack).provider)).toEqual(['maas']);
});

test('disks, links and tags come between their machine and its deployment', () => {
  const stack = maasStack();
  handWritten(stack, 'maas_network_interface_link.early', { machine: 'dell1' });
  const server = new MaasMachineInstance(stack, 'a', dell(1));
  new MaasMachineInstance(stack, 'b', dell(2));
  handWritten(stack, 'maas_block_device.late', { machine: server.machineId });
  new MaasTag(stack, 'gpu', { name: 'gpu', machines: [server.machineId] });
  expect(edgesIn(stack)).toEqual([
    'maas_instance.a_instance -> maas_block_device.late',
    'maas_instance.a_instance -> maas_network_interface_link.early',
    'maas_instance.a_instance -> maas_tag.gpu',
    'maas_network_interface_link.early -> maas_machine.a_machine',
  ]);
});

test('a tag may follow the deployment when it asks to, and a disk may not', () => {
  const stack = maasStack();
  const server = new MaasMachineInstance(stack, 'a', dell(1));
  new MaasTag(stack, 'live', { name: 'live', machines: [server.machineId], dependsOn: [server] });
  expect(edgesIn(stack)).toEqual(['maas_tag.live -> maas_instance.a_instance']);

  const late = handWritten(stack, 'maas_block_device.late', { machine: server.machineId });
  late.dependsOn = [`maas_instance.${server.instance.friendlyUniqueId}`];
  expect(() => synth(stack)).toThrow(/maas-configure-before-deploy.*close a cycle/);
});

test('dependsOn holds back both resources, and deployAfter only the instance', () => {
  const stack = maasStack();
  const [dhcp, image] = ['dhcp', 'image'].map((name) => handWritten(stack, `maas_x.${name}`, {}));
  new MaasMachineInstance(stack, 'a', { ...dell(1), dependsOn: [dhcp] }).deployAfter(image);
  expect(edgesIn(stack)).toEqual([
    'maas_instance.a_instance -> maas_x.dhcp',
    'maas_instance.a_instance -> maas_x.image',
    'maas_machine.a_machine -> maas_x.dhcp',
  ]);
});

test('a known machine is waited for when the stack enrols it after all', () => {
  const stack = maasStack();
  new MaasMachineInstance(stack, 'a', { machine: { hostname: 'dell1.maas' } });
  handWritten(stack, 'maas_machine.m', { hostname: 'dell1' });
  expect(edgesIn(stack)).toEqual(['maas_instance.a_instance -> maas_machine.m']);
});

test('a set waits for the machines of its pool, however late they are declared', () => {
  const stack = maasStack();
  new MaasInstanceSet(stack, 's', { count: 2, pool: 'batch' });
  new MaasMachine(stack, 'one', { ...dell(1), pool: 'batch' });
  handWritten(stack, 'maas_machine.two', { pool: 'batch' });
  new MaasMachine(stack, 'elsewhere', { ...dell(3), pool: 'web' });
  expect(edgesIn(stack)).toEqual([
    'maas_instance.s_0 -> maas_machine.one',
    'maas_instance.s_0 -> maas_machine.two',
    'maas_instance.s_1 -> maas_machine.one',
    'maas_instance.s_1 -> maas_machine.two',
  ]);
});

test('a set by tag waits for the tag, which waits for its machines', () => {
  const stack = maasStack();
  const [tagged] = [1, 2].map((n) => new MaasMachine(stack, `m${n}`, dell(n)));
  new MaasTag(stack, 'gpu', { name: 'gpu', machines: [tagged.id] });
  new MaasInstanceSet(stack, 's', { count: 1, tags: ['gpu'] });
  expect(edgesIn(stack)).toEqual(['maas_instance.s_0 -> maas_tag.gpu']);
});

test("a set does not race a server for that server's machine", () => {
  const stack = maasStack();
  new MaasMachineInstance(stack, 'head', { ...dell(1), zone: 'north' });
  new MaasMachineInstance(stack, 'far', { ...dell(2), zone: 'south' });
  new MaasInstanceSet(stack, 's', { count: 1, zone: 'north' });
  expect(edgesIn(stack)).toEqual(['maas_instance.s_0 -> maas_instance.head_instance']);
});

test('machines and prerequisites in another stack order the stacks', () => {
  const app = Testing.app();
  const [metal, images, apps] = ['metal', 'images', 'apps'].map((name) => maasStack(app, name));
  new MaasMachine(metal, 'm', { ...dell(1), pool: 'batch' });
  new MaasInstanceSet(apps, 's', { count: 1, pool: 'batch' });
  new MaasMachineInstance(apps, 'a', dell(2)).deployAfter(handWritten(images, 'maas_x.noble', {}));
  expect(edgesIn(apps)).toEqual([]);
  expect(apps.dependencies.map(({ node }) => node.id).sort()).toEqual(['images', 'metal']);
});
