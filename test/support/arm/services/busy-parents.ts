import type { Behaviour } from '../behaviour';
import { nameOf, resourceId } from '../ids';

export const EXPRESS_ROUTE_GATEWAY = 'Microsoft.Network/expressRouteGateways';
export const PRIVATE_LINK_SCOPE = 'Microsoft.Insights/privateLinkScopes';
export const VIRTUAL_MACHINE = 'Microsoft.Compute/virtualMachines';
export const NGINX_DEPLOYMENT = 'Nginx.NginxPlus/nginxDeployments';

/** A child that is refused while anything else runs on its parent. */
function refusedWhileBusy(
  type: string,
  code: string,
  message: (parent: string) => string,
): Behaviour {
  return {
    type,
    conflict: ({ parent }, other) =>
      other.parent === parent ? { code, message: message(nameOf(parent)) } : undefined,
  };
}

const anotherOperation = (parent: string) => `Another operation on ${parent} is in progress.`;

/** Each as its public report describes it. */
export const busyParents: Behaviour[] = [
  // Azure/Azure-Landing-Zones#4134
  {
    ...refusedWhileBusy(
      `${EXPRESS_ROUTE_GATEWAY}/expressRouteConnections`,
      'AnotherOperationInProgress',
      anotherOperation,
    ),
    write({ properties }) {
      const id = `${resourceId('Microsoft.Network/virtualHubs', 'hub')}/hubRouteTables/defaultRouteTable`;
      properties.routingConfiguration = { associatedRouteTable: { id } };
    },
  },
  // hashicorp/terraform-provider-azurerm#22236
  refusedWhileBusy(
    `${PRIVATE_LINK_SCOPE}/scopedResources`,
    'Conflict',
    () => 'Cannot modify resource while in provisioning state.',
  ),
  // Azure/azure-rest-api-specs#22434
  refusedWhileBusy(
    `${VIRTUAL_MACHINE}/extensions`,
    'ConflictingConcurrentWriteNotAllowed',
    (machine) => `A concurrent request changed ${machine}.`,
  ),
  // hashicorp/terraform-provider-azurerm#26635
  refusedWhileBusy(
    `${NGINX_DEPLOYMENT}/certificates`,
    'AnotherOperationInProgress',
    anotherOperation,
  ),
  refusedWhileBusy(
    `${NGINX_DEPLOYMENT}/configurations`,
    'AnotherOperationInProgress',
    anotherOperation,
  ),
];
