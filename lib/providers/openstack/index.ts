import type { Provider } from '../../hazards/provider';
import { mustFollow, type Rule } from '../../hazards/rule';
import { uniqueWithin } from '../shared/identity';
import { lookup } from '../shared/lookup';
import { itself } from '../shared/selectors';

const networksNamed = lookup({ openstack_networking_network_v2: 'name' });

const subnetBeforeServer: Rule = {
  id: 'openstack-subnet-before-server',
  severity: 'error',
  cause: 'A server refers to its network, and cannot boot until that network has a subnet.',
  error: 'requires a subnet in order to boot instances on',
  remedy: "Add the network's subnet to the server's depends_on.",
  reports: ['rackerlabs/understack#594'],
  checks: [
    mustFollow({
      dependents: {
        openstack_compute_instance_v2: (server) => [
          ...server.texts('network.uuid'),
          ...server
            .texts('network.name')
            .flatMap((name) => networksNamed(server, name).map(itself)),
        ],
      },
      prerequisites: { openstack_networking_subnet_v2: 'network_id' },
      oneIsEnough: true,
    }),
  ],
};

export const openstack: Provider = {
  names: ['openstack'],
  ...uniqueWithin(),
  rules: [subnetBeforeServer],
};
