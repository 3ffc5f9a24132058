// The finer points of these rules are in ../maas.test.ts.
import { after } from '../case';
import type { Case } from '../case';

const machine = { 'maas_machine.dell': { hostname: 'dell1' } };
const instance = { 'maas_instance.instance': { allocate_params: { hostname: 'dell1' } } };
const otherMachine = {
  'another machine': { instance: { allocate_params: { hostname: 'dell2' } } },
};

export const maas = (
  [
    {
      rule: 'maas-machine-before-instance',
      title: 'an instance that names its machine as text',
      stack: { ...machine, ...instance },
      repair: ['instance -> dell'],
      nearMisses: otherMachine,
    },
    {
      rule: 'maas-machine-before-instance',
      title: 'an instance that names its tag as text',
      stack: {
        'maas_tag.gpu': { name: 'gpu' },
        'maas_instance.instance': { allocate_params: { tags: ['gpu'] } },
      },
      repair: ['instance -> gpu'],
      nearMisses: { 'another tag': { gpu: { name: 'ssd' } } },
    },
    {
      rule: 'maas-configure-before-deploy',
      title: 'an instance beside a disk',
      stack: { ...instance, 'maas_block_device.disk': { machine: 'dell1' } },
      repair: ['instance -> disk'],
      nearMisses: otherMachine,
    },
    {
      rule: 'maas-bare-metal-timeouts',
      title: 'a machine with the default timeout',
      stack: machine,
      repair: ['dell create 60m'],
      nearMisses: { 'an hour': { dell: { timeouts: { create: '1h' } } } },
    },
    {
      rule: 'maas-vm-host-not-ready',
      title: 'a virtual machine on a host that was just registered',
      stack: {
        'maas_vm_host.host': { power_address: '10.0.0.2' },
        'maas_vm_host_machine.guest': { vm_host: '@host' },
      },
      onlyReports: ['guest'],
      nearMisses: {
        'a pause in between': { 'time_sleep.pause': after('host'), guest: after('pause') },
      },
    },
    {
      rule: 'maas-vlan-dhcp',
      title: 'DHCP ahead of the subnet',
      stack: { 'maas_vlan.vlan': { dhcp_on: true }, 'maas_subnet.subnet': { vlan: '@vlan' } },
      onlyReports: ['vlan'],
      nearMisses: { 'no DHCP': { vlan: { dhcp_on: false } } },
    },
    {
      rule: 'maas-commission-before-configure',
      title: 'a disk that names its machine as text',
      stack: { ...machine, 'maas_block_device.disk': { machine: 'dell1' } },
      repair: ['disk -> dell'],
      nearMisses: { 'a reference': { disk: { machine: '@dell' } } },
    },
    {
      rule: 'maas-tags-before-deploy',
      title: "an instance beside its machine's tag",
      stack: { ...instance, 'maas_tag.tuned': { name: 'tuned', machines: ['dell1'] } },
      repair: ['instance -> tuned'],
      nearMisses: otherMachine,
    },
    {
      rule: 'maas-pinned-instances-first',
      title: 'an instance that takes any machine',
      stack: { ...machine, ...instance, 'maas_instance.any': {} },
      repair: ['any -> instance'],
      nearMisses: { 'another pool': { any: { allocate_params: { pool: 'spare' } } } },
    },
    {
      rule: 'maas-duplicate-machine',
      title: 'one host name twice',
      stack: { ...machine, 'maas_machine.twin': { hostname: 'DELL1' } },
      onlyReports: ['dell', 'twin'],
      nearMisses: { 'two names': { twin: { hostname: 'dell2' } } },
    },
    {
      rule: 'maas-duplicate-machine',
      title: 'one MAC address twice',
      stack: {
        'maas_machine.a': { pxe_mac_address: '52:54:00:00:00:01' },
        'maas_machine.b': { pxe_mac_address: '52-54-00-00-00-01' },
      },
      onlyReports: ['a', 'b'],
      nearMisses: { 'two addresses': { b: { pxe_mac_address: '52:54:00:00:00:02' } } },
    },
    {
      rule: 'maas-one-instance-per-machine',
      title: 'two instances on one machine',
      stack: { ...instance, 'maas_instance.second': { allocate_params: { hostname: 'dell1' } } },
      onlyReports: ['instance', 'second'],
      nearMisses: otherMachine,
    },
    {
      rule: 'maas-duplicate-tag',
      title: 'one tag twice',
      stack: { 'maas_tag.a': { name: 'gpu' }, 'maas_tag.b': { name: 'gpu' } },
      onlyReports: ['a', 'b'],
      nearMisses: { 'two tags': { b: { name: 'ssd' } } },
    },
  ] satisfies Case[]
).map((each): Case => ({ ...each, needs: 'maas' }));
