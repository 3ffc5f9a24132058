import type { Resource } from '../../../hazards/resource';
import { byId } from '../../shared/selectors';
import { enclosingId } from '../ids';

/** Selects the `type` that an argument names within the resource's own group. */
export function byName(type: string, argument: string): (resource: Resource) => string | undefined {
  return (resource) => resource.idByName(type, argument);
}

/** Selects what encloses the IDs in these arguments: `above('virtualNetworks', 'subnet_id')`. */
export function above(collection: string, ...paths: string[]): (resource: Resource) => string[] {
  const ids = byId(...paths);
  return (resource) => ids(resource).flatMap((id) => enclosingId(id, collection) ?? []);
}

/** Selects what a private endpoint connects to. */
export const endpointTarget = byId('private_service_connection.private_connection_resource_id');
