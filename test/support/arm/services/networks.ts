import type { Behaviour } from '../behaviour';
import { LOCATION, resourceId } from '../ids';
import type { ArmError, Operation } from '../operations';

export const VIRTUAL_NETWORK = 'Microsoft.Network/virtualNetworks';
export const SUBNET = `${VIRTUAL_NETWORK}/subnets`;

export const subnetId = (network: string, name: string) =>
  `${resourceId(VIRTUAL_NETWORK, network)}/subnets/${name}`;

function conflict(operation: Operation, other: Operation): ArmError | undefined {
  if (other.parent !== operation.parent) return undefined;
  return {
    code: 'AnotherOperationInProgress',
    message: 'Another operation on this or dependent resource is in progress.',
  };
}

export const networks: Behaviour[] = [
  {
    type: VIRTUAL_NETWORK,
    conflict,
    write(network) {
      network.location ??= LOCATION;
    },
    read(network, context) {
      network.properties.subnets = context.store
        .list(`${network.id}/subnets`)
        .map((subnet) => context.view(subnet));
    },
  },
  { type: SUBNET, conflict },
];
