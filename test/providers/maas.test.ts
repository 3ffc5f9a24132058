import { proposeForStacks } from '../../lib/repair/between-stacks';
import { maasRules } from '../../lib/providers/maas/rules';
import { edgesOf, inventoriesOf, planOf, repairedBy } from '../analysis/stacks';
import type { Blocks } from '../analysis/stacks';

/** Helpers that run one rule alone. */
function about(id: string) {
  const rules = maasRules.filter((rule) => rule.id === id);
  if (rules.length !== 1) throw new Error(`No rule has the ID ${id}.`);
  const flagged = (blocks: Blocks) => planOf(blocks, rules).findings.map((each) => each.resources);
  const edges = (blocks: Blocks) => edgesOf(planOf(blocks, rules));
  const afterRepair = (blocks: Blocks) =>
    planOf(repairedBy(blocks, planOf(blocks, rules)), rules).findings;
  return { rules, flagged, edges, afterRepair };
}

const wants = (allocate_params, more = {}) => ({ 'maas_instance.i': { allocate_params, ...more } });
const after = (...addresses: string[]) => addresses.map((each) => `maas_instance.i -> ${each}`);

describe('maas-machine-before-instance', () => {
  const { rules, flagged, edges, afterRepair } = about('maas-machine-before-instance');
  const machines = {
    'maas_machine.a': { hostname: 'dell1', pool: 'batch', zone: 'north' },
    'maas_machine.b': { hostname: 'dell2', pool: 'batch' },
    'maas_machine.c': { hostname: 'dell3' },
  };

  test('reports an instance that names its machine as text, and an edge repairs it', () => {
    const blocks = { ...machines, ...wants({ hostname: 'dell1' }) };
    expect(flagged(blocks)).toEqual([['maas_instance.i', 'maas_machine.a']]);
    expect(edges(blocks)).toEqual(after('maas_machine.a'));
    expect(afterRepair(blocks)).toEqual([]);
  });

  test.each([
    ['an FQDN in another letter case', { hostname: 'Dell1.local' }, 'a'],
    ['a pool', { pool: 'batch' }, 'ab'],
    ['a pool and a zone', { pool: 'batch', zone: 'north' }, 'a'],
    ['the zone of machines that name none', { zone: 'default' }, 'bc'],
    ['a pool that only the apply knows', { pool: '${var.pool}' }, 'abc'],
    ['size alone', { min_cpu_count: 4 }, 'abc'],
    ['nothing', [], 'abc'],
  ])('an instance that asks for %s follows each machine that could answer', (_, params, names) => {
    const expected = after(...[...names].map((name) => `maas_machine.${name}`));
    expect(edges({ ...machines, ...wants(params) })).toEqual(expected);
  });

  test.each([
    ['refers to the host name', wants({ hostname: '${maas_machine.a.hostname}' })],
    ['refers to the ID', wants({ system_id: '${maas_machine.a.id}' })],
    ['has depends_on', wants({ hostname: 'dell1' }, { depends_on: ['maas_machine.a'] })],
    ['names a machine enrolled earlier', wants({ hostname: 'dell9' })],
    ['gives a system ID as text', wants({ system_id: '4y3h7n' })],
    ['asks for another pool', wants({ pool: 'web' })],
  ])('passes an instance that %s', (_, instance) => {
    expect(flagged({ ...machines, ...instance })).toEqual([]);
  });

  test('takes a machine whose pool is unknown to be in any', () => {
    const blocks = { 'maas_machine.a': { pool: '${var.pool}' }, ...wants({ pool: 'web' }) };
    expect(edges(blocks)).toEqual(after('maas_machine.a'));
  });

  test('puts a virtual machine in the pool of its host', () => {
    const virtual = {
      'maas_vm_host.h': { pool: 'lab' },
      'maas_vm_host_machine.v': { vm_host: '${maas_vm_host.h.id}' },
    };
    expect(edges({ ...virtual, ...wants({ pool: 'lab' }) })).toEqual(
      after('maas_vm_host_machine.v'),
    );
    expect(edges({ ...virtual, ...wants({ pool: 'web' }) })).toEqual([]);
  });

  test('follows the tag, and of the machines only those that the tag lists', () => {
    const blocks = {
      ...machines,
      'maas_tag.gpu': { name: 'gpu', machines: ['dell2'] },
      'maas_tag.ssd': { name: 'ssd', machines: ['dell3'] },
      ...wants({ tags: ['gpu'] }),
    };
    expect(edges(blocks)).toEqual(after('maas_machine.b', 'maas_tag.gpu'));
    expect(afterRepair(blocks)).toEqual([]);
  });

  test('follows every machine of the pool when the list of a tag is unknown', () => {
    const tag = { 'maas_tag.gpu': { name: 'gpu', machines: '${var.machines}' } };
    expect(edges({ ...machines, ...tag, ...wants({ pool: 'batch', tags: ['gpu'] }) })).toEqual(
      after('maas_machine.a', 'maas_machine.b', 'maas_tag.gpu'),
    );
  });

  test('pairs the instances of two for_each blocks', () => {
    const for_each = { dell1: {}, dell2: {} };
    const blocks = {
      'maas_machine.all': { for_each, hostname: '${each.key}' },
      ...wants({ hostname: '${each.key}' }, { for_each }),
    };
    expect(edges(blocks)).toEqual(after('maas_machine.all'));
  });

  describe('between stacks', () => {
    const order = (stacks) => edgesOf(proposeForStacks(inventoriesOf(stacks), new Map(), rules));

    test.each([{ hostname: 'dell1' }, { pool: 'batch' }])('%j follows the machines', (params) => {
      expect(order({ metal: machines, apps: wants(params) })).toEqual(['apps -> metal']);
    });

    test.each([{ hostname: 'dell1' }, { pool: 'batch' }, {}])(
      'two sites that each serve %j themselves stay apart',
      (params) => {
        const site = { ...machines, ...wants(params) };
        expect(order({ east: site, west: site })).toEqual([]);
      },
    );
  });
});

describe('maas-configure-before-deploy', () => {
  const { rules, flagged, edges, afterRepair } = about('maas-configure-before-deploy');
  const machines = {
    'maas_machine.a': { hostname: 'dell1', pool: 'batch' },
    'maas_machine.b': { hostname: 'dell2' },
  };
  const pinned = wants({ system_id: '${maas_machine.a.id}' });

  test.each([
    ['maas_network_interface_physical', '${maas_machine.a.id}'],
    ['maas_network_interface_vlan', '${maas_machine.a.hostname}'],
    ['maas_network_interface_bond', 'dell1'],
    ['maas_network_interface_bridge', 'dell1.maas'],
    ['maas_network_interface_link', '${maas_machine.a.hostname}.${maas_machine.a.domain}'],
    ['maas_block_device', '${maas_machine.a.id}'],
    ['maas_raid', '${maas_machine.a.id}'],
  ])('reports a %s on %s, and an edge repairs it', (type, machine) => {
    const blocks = { ...machines, ...pinned, [`${type}.x`]: { machine } };
    expect(flagged(blocks)).toEqual([['maas_instance.i', `${type}.x`]]);
    expect(edges(blocks)).toEqual(after(`${type}.x`));
    expect(afterRepair(blocks)).toEqual([]);
  });

  test('joins the names of a machine that is only looked up', () => {
    const blocks = {
      'data.maas_machine.old': { hostname: 'dell9' },
      'maas_block_device.x': { machine: '${data.maas_machine.old.id}' },
      ...wants({ hostname: 'dell9' }),
    };
    expect(edges(blocks)).toEqual(after('maas_block_device.x'));
  });

  test('an instance from a pool follows the disks of that pool only', () => {
    const disks = {
      'maas_block_device.a': { machine: 'dell1' },
      'maas_block_device.b': { machine: 'dell2' },
    };
    expect(edges({ ...machines, ...disks, ...wants({ pool: 'batch' }) })).toEqual(
      after('maas_block_device.a'),
    );
  });

  test('passes the disk of another machine, and one that is already waited for', () => {
    const blocks = {
      ...machines,
      'maas_block_device.own': { machine: 'dell1' },
      'maas_block_device.other': { machine: 'dell2' },
      ...wants({ hostname: 'dell1' }, { depends_on: ['maas_block_device.own'] }),
    };
    expect(flagged(blocks)).toEqual([]);
  });

  test('cannot repair a disk that waits for the deployment', () => {
    const disk = { 'maas_block_device.x': { machine: 'dell1', depends_on: ['maas_instance.i'] } };
    const result = planOf({ ...machines, ...pinned, ...disk }, rules);
    expect(result.findings).toMatchObject([{ repairable: false, severity: 'error' }]);
    expect(edgesOf(result)).toEqual([]);
  });
});

describe('maas-bare-metal-timeouts', () => {
  const { rules, flagged, afterRepair } = about('maas-bare-metal-timeouts');

  test.each(['maas_machine', 'maas_instance', 'maas_vm_host', 'maas_vm_host_machine'])(
    'reports a %s with the default timeout, and sets a longer one',
    (type) => {
      const resource = `${type}.x`;
      const blocks = { [resource]: { machine: 'dell1' } };
      expect(flagged(blocks)).toEqual([[resource]]);
      expect(planOf(blocks, rules).timeouts).toEqual([
        { resource, operation: 'create', duration: '60m' },
      ]);
      expect(afterRepair(blocks)).toEqual([]);
    },
  );

  test('passes an hour, and a host that deploys nothing', () => {
    const blocks = {
      'maas_machine.x': { timeouts: { create: '1h' } },
      'maas_vm_host.x': { power_address: '10.0.0.9' },
    };
    expect(flagged(blocks)).toEqual([]);
  });
});

describe('maas-vm-host-not-ready', () => {
  const { rules, flagged } = about('maas-vm-host-not-ready');
  const host = { 'maas_vm_host.h': { name: 'kvm1', power_address: '10.0.0.9' } };
  const guest = (more = {}) => ({
    'maas_vm_host_machine.v': { vm_host: '${maas_vm_host.h.id}', ...more },
  });

  test.each(['${maas_vm_host.h.id}', 'kvm1'])('reports a machine on the host %s', (vm_host) => {
    expect(planOf({ ...host, ...guest({ vm_host }) }, rules).findings).toMatchObject([
      { resources: ['maas_vm_host_machine.v'], repairable: false },
    ]);
  });

  test('passes a host that is deployed from a machine, or that is not in the stack', () => {
    expect(flagged({ 'maas_vm_host.h': { machine: 'dell1' }, ...guest() })).toEqual([]);
    expect(flagged({ ...host, ...guest({ vm_host: 'kvm2' }) })).toEqual([]);
  });

  test('the remedy clears it, but a sleep that does not follow the host does not', () => {
    const waiting = { ...host, ...guest({ depends_on: ['time_sleep.s'] }) };
    expect(flagged({ ...waiting, 'time_sleep.s': { depends_on: ['maas_vm_host.h'] } })).toEqual([]);
    expect(flagged({ ...waiting, 'time_sleep.s': {} })).toHaveLength(1);
  });
});

describe('maas-vlan-dhcp', () => {
  const { rules, flagged } = about('maas-vlan-dhcp');
  const vlan = (more = {}) => ({
    'maas_fabric.f': { name: 'rack' },
    'maas_vlan.v': { fabric: '${maas_fabric.f.id}', vid: 20, dhcp_on: true, ...more },
  });
  const subnet = (fabric, vlan) => ({ 'maas_subnet.s': { fabric, vlan } });

  test.each([
    ['${maas_fabric.f.id}', '${maas_vlan.v.id}'],
    ['${maas_fabric.f.id}', '${maas_vlan.v.vid}'],
    ['rack', '20'],
  ])('reports DHCP on a VLAN whose subnet, on %s and %s, is new too', (fabric, named) => {
    expect(planOf({ ...vlan(), ...subnet(fabric, named) }, rules).findings).toMatchObject([
      { resources: ['maas_vlan.v'], repairable: false },
    ]);
  });

  test('passes a subnet on another VLAN or fabric', () => {
    expect(flagged({ ...vlan(), ...subnet('rack', '30') })).toEqual([]);
    expect(flagged({ ...vlan(), ...subnet('core', '20') })).toEqual([]);
  });

  test('the remedy clears it', () => {
    expect(flagged({ ...vlan({ dhcp_on: null }), ...subnet('rack', '20') })).toEqual([]);
  });
});
