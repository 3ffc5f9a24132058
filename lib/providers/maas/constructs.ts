import { mustBeUnique, mustFollow, type Rule } from '../../hazards/rule';
import { maasConfigureBeforeDeploy, maasMachineBeforeInstance } from './rules';
import {
  candidateMachines,
  declaredMachines,
  machineConfiguration,
  machinesAt,
  pinnedMachine,
} from './machines';

const taggedMachines = { maas_tag: machinesAt('machines') };

const commissioningFirst: Rule = {
  id: 'maas-commission-before-configure',
  severity: 'warning',
  cause:
    'A machine has no interfaces or disks until it is commissioned, and no tags until it exists.',
  remedy: "Refer to the machine's id, not to its host name as text.",
  checks: [
    mustFollow({
      dependents: { ...machineConfiguration, ...taggedMachines },
      prerequisites: declaredMachines,
    }),
  ],
};

const tagsFirst: Rule = {
  id: 'maas-tags-before-deploy',
  severity: 'warning',
  cause: "A tag's kernel options reach a machine only when it is deployed.",
  remedy: 'Make the instance depend on the tags of its machine.',
  checks: [
    mustFollow({
      dependents: { maas_instance: candidateMachines },
      prerequisites: taggedMachines,
      reverseIsSafe: true,
    }),
  ],
};

const pinnedInstancesFirst: Rule = {
  id: 'maas-pinned-instances-first',
  severity: 'warning',
  cause: 'An instance that takes any matching machine could take one that is meant for another.',
  remedy: 'Make it depend on the instances that name their machine, or give those their own pool.',
  checks: [
    mustFollow({
      dependents: {
        maas_instance: (instance) => (pinnedMachine(instance) ? [] : candidateMachines(instance)),
      },
      prerequisites: { maas_instance: pinnedMachine, maas_vm_host: machinesAt('machine') },
      reverseIsSafe: true,
    }),
  ],
};

const uniqueMachines: Rule = {
  id: 'maas-duplicate-machine',
  severity: 'error',
  cause: 'In MAAS a host name and a MAC address each belong to one machine, in any letter case.',
  remedy: 'Change one of them, or pass the machine that is already declared as `machine`.',
  checks: [
    mustBeUnique({
      names: {
        maas_machine: 'hostname',
        maas_vm_host_machine: 'hostname',
      },
    }),
    mustBeUnique({
      names: { maas_machine: (machine) => machine.text('pxe_mac_address')?.replaceAll('-', ':') },
    }),
  ],
};

const oneInstancePerMachine: Rule = {
  id: 'maas-one-instance-per-machine',
  severity: 'error',
  cause: 'A machine can be allocated to one instance only.',
  remedy: 'Deploy one of them onto another machine.',
  checks: [mustBeUnique({ names: { maas_instance: pinnedMachine } })],
};

const uniqueTags: Rule = {
  id: 'maas-duplicate-tag',
  severity: 'error',
  cause: 'A tag resource removes its tag from every machine that it does not list.',
  remedy: 'Declare the tag once, with all its machines.',
  checks: [mustBeUnique({ names: { maas_tag: 'name' } })],
};

/** What the MAAS constructs promise, with no further call. */
export const maasConstructRules: readonly Rule[] = [
  maasMachineBeforeInstance,
  maasConfigureBeforeDeploy,
  commissioningFirst,
  tagsFirst,
  pinnedInstancesFirst,
  uniqueMachines,
  oneInstancePerMachine,
  uniqueTags,
];
