import type { Provider } from '../../hazards/provider';
import { type Rule, takesTurns } from '../../hazards/rule';
import { uniqueWithin } from '../shared/identity';
import { inTurns } from '../shared/remedies';

const sharedVmGroups: Rule = {
  id: 'vsphere-shared-vm-group',
  severity: 'error',
  cause:
    "Resources of one name share a VM group. Each reads the group's machines, adds its own and writes them all back, with no lock, so of several at once some are lost.",
  remedy: `${inTurns('the resources of one group')} Or list all its machines in one.`,
  checks: [
    takesTurns({
      members: { vsphere_compute_cluster_vm_group: { together: ['compute_cluster_id', 'name'] } },
    }),
  ],
};

export const vsphere: Provider = {
  names: ['vsphere'],
  ...uniqueWithin('vsphere_server'),
  rules: [sharedVmGroups],
};
