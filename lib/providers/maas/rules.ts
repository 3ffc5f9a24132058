import type { Resource } from '../../hazards/resource';
import { afterCreate, mustFollow, needsTimeout, type Rule } from '../../hazards/rule';
import {
  allocationTags,
  candidateMachines,
  declaredMachines,
  declaredTag,
  hostOf,
  machineConfiguration,
} from './machines';

const maas = 'canonical/terraform-provider-maas';

export const maasMachineBeforeInstance: Rule = {
  id: 'maas-machine-before-instance',
  severity: 'error',
  cause:
    'The provider asks MAAS for a machine once, and gets none that is still commissioning or has yet to be tagged.',
  error: '409 Conflict (No machine available.)',
  otherErrors: [
    'No machine available',
    'No available machine matches constraints',
    'No machine with system ID',
  ],
  remedy:
    'Make the instance depend on each machine and tag that it selects, or use MaasMachineInstance or MaasInstanceSet.',
  reports: [`${maas}#12`],
  checks: [
    mustFollow({
      dependents: { maas_instance: candidateMachines },
      prerequisites: declaredMachines,
    }),
    mustFollow({
      dependents: { maas_instance: allocationTags },
      prerequisites: { maas_tag: declaredTag },
    }),
  ],
};

export const maasConfigureBeforeDeploy: Rule = {
  id: 'maas-configure-before-deploy',
  severity: 'error',
  cause: 'Deployment fixes the interfaces and disks of a machine, and does not wait for them.',
  error: 'was not found on machine',
  remedy: 'Make the instance depend on the interfaces, links and block devices of its machine.',
  reports: [`${maas}#177`, `${maas}#225`, `${maas}#238`],
  checks: [
    mustFollow({
      dependents: { maas_instance: candidateMachines },
      prerequisites: machineConfiguration,
    }),
  ],
};

const maasBareMetalTimeouts: Rule = {
  id: 'maas-bare-metal-timeouts',
  severity: 'warning',
  cause: 'A server can take longer to commission or deploy than the 30 minutes that it is given.',
  error: 'timeout while waiting for state to become',
  otherErrors: ['context deadline exceeded'],
  remedy: 'Set timeouts.create to 60m or more.',
  reports: [`${maas}#32`, `${maas}#288`],
  checks: [
    needsTimeout({
      resources: {
        maas_machine: true,
        maas_instance: true,
        // A host that is only registered deploys nothing.
        maas_vm_host: (host) => host.has('machine'),
        maas_vm_host_machine: true,
      },
      timeouts: { create: '60m' },
    }),
  ],
};

/** Whether a sleep or a provisioner stands between a virtual machine and its host. */
function pausesAfter(host: Resource, { instance, inventory }: Resource): boolean {
  const pauses = [
    ...inventory.resources('time_sleep'),
    ...['null_resource', 'terraform_data']
      .flatMap((type) => inventory.resources(type))
      .filter((resource) => resource.has('provisioner')),
  ];
  if (pauses.length === 0 && !host.has('provisioner')) return false;
  const { order } = inventory.estate;
  return [...pauses, ...(host.has('provisioner') ? [host] : [])].some(
    ({ instance: { node } }) =>
      order.path(instance.node, node) && order.path(node, host.instance.node),
  );
}

const maasVmHostNotReady: Rule = {
  id: 'maas-vm-host-not-ready',
  severity: 'warning',
  cause:
    'A VM host that is registered by its power_address counts as created while MAAS is still commissioning it.',
  remedy:
    'Make the virtual machine depend on a time_sleep that depends on the host, or register the host in an earlier apply.',
  reports: [`${maas}#404`],
  checks: [
    afterCreate({
      resources: {
        maas_vm_host_machine: (machine) => {
          const host = hostOf(machine);
          if (!host?.has('power_address') || host.instance.action === 'none') return false;
          return !pausesAfter(host, machine);
        },
      },
    }),
  ],
};

/** A subnet names its VLAN by ID, or by number within a fabric. */
function isOn(vlan: Resource, subnet: Resource): boolean {
  const fabricOf = (resource: Resource) => {
    const fabric = resource.text('fabric');
    return resource.inventory.find('maas_fabric', fabric)?.attribute('name') ?? fabric;
  };
  const named = subnet.text('vlan');
  return (
    named === vlan.id || (named === vlan.attribute('vid') && fabricOf(subnet) === fabricOf(vlan))
  );
}

const maasVlanDhcp: Rule = {
  id: 'maas-vlan-dhcp',
  severity: 'warning',
  cause: 'DHCP needs a subnet with a dynamic range, and those can only follow the VLAN.',
  remedy:
    'Set dhcp_on in a later apply, or use maas_vlan_dhcp if your release of the provider has it.',
  reports: [`${maas}#53`],
  checks: [
    afterCreate({
      resources: {
        maas_vlan: (vlan) =>
          vlan.flag('dhcp_on') === true &&
          vlan.inventory
            .resources('maas_subnet')
            .some((subnet) => subnet.instance.action !== 'none' && isOn(vlan, subnet)),
      },
    }),
  ],
};

/** The known hazards of the MAAS provider. */
export const maasRules: readonly Rule[] = [
  maasMachineBeforeInstance,
  maasConfigureBeforeDeploy,
  maasBareMetalTimeouts,
  maasVmHostNotReady,
  maasVlanDhcp,
];
