// How an azapi block says which resource it is about: a type, and an ID or a name within a parent.
import type { Resource } from '../../../hazards/resource';
import type { Configured } from '../../../terraform/estate';

type Arguments = Pick<Configured, 'argument'>;

export const CREATE = 'azapi_resource';
export const UPDATE = 'azapi_update_resource';
export const ACTION = 'azapi_resource_action';
export const WRITERS = [CREATE, UPDATE, ACTION];

/** `Microsoft.Network/virtualNetworks/subnets`, without the API version. */
function typeOf(from: Arguments): string {
  return from.argument('type')?.split('@')[0] ?? '';
}

/** The type as it is compared. */
export function kindOf(from: Arguments): string {
  return typeOf(from).toLowerCase();
}

export function idOf(from: Arguments): string | undefined {
  const [id, parent, name] = ['resource_id', 'parent_id', 'name'].map(from.argument);
  if (id !== undefined || parent === undefined || name === undefined) return id;
  const [namespace, collection, ...below] = typeOf(from).split('/');
  if (collection === undefined) return undefined;
  const within = parent.replace(/\/$/, '');
  const isDirect = below.length > 0 || kindOf(from) === 'microsoft.resources/resourcegroups';
  return isDirect
    ? `${within}/${below.at(-1) ?? collection}/${name}`
    : `${within}/providers/${namespace ?? ''}/${collection}/${name}`;
}

/** Of an ID that only the apply knows, the parent is not known. */
export function parentIdOf(from: Arguments): string | undefined {
  const id = from.argument('resource_id') ?? '';
  return from.argument('parent_id') ?? /^(.+?)(\/providers\/[^/]+)?\/[^/]+\/[^/]+$/i.exec(id)?.[1];
}

/** Whether an azapi resource has a type, in lower case, that matches. */
export function isKind(pattern: RegExp): (resource: Resource) => boolean {
  return (resource) => pattern.test(kindOf(resource.configured));
}

export const azapiParent = (resource: Resource) => parentIdOf(resource.configured);
