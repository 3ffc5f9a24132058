import type { Provider } from '../../hazards/provider';
import { type Rule, takesTurns } from '../../hazards/rule';
import { uniqueWithin } from '../shared/identity';
import { inTurns } from '../shared/remedies';
import { byId, onlyIf } from '../shared/selectors';

const clones: Rule = {
  id: 'proxmox-clones',
  severity: 'warning',
  cause:
    'A clone takes locks on its template and its storage, for which the others wait only seconds, and by default the provider tries once.',
  error: "can't lock file",
  remedy: `${inTurns('the clones of one template')} Or raise \`retries\` in the clone block.`,
  reports: ['bpg/terraform-provider-proxmox#1521'],
  checks: [
    takesTurns({
      members: {
        proxmox_virtual_environment_vm: onlyIf(
          (machine) => (machine.text('clone.retries') ?? '1') === '1',
          byId('clone.vm_id'),
        ),
      },
    }),
  ],
};

export const proxmox: Provider = {
  names: ['proxmox'],
  ...uniqueWithin('endpoint'),
  rules: [clones],
};
