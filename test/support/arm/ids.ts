export const SUBSCRIPTION_ID = '11111111-1111-1111-1111-111111111111';
/** The stand-in needs no resource group to exist, so tests name this one and never create it. */
export const RESOURCE_GROUP = 'rg';
export const LOCATION = 'westeurope';

/** For example `resourceId('Microsoft.Kusto/clusters', 'logs')`. */
export function resourceId(type: string, name: string, group = RESOURCE_GROUP): string {
  return `/subscriptions/${SUBSCRIPTION_ID}/resourceGroups/${group}/providers/${type}/${name}`;
}

export function sameId(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

export function nameOf(id: string): string {
  return id.slice(id.lastIndexOf('/') + 1);
}

/** For example `Microsoft.Kusto/clusters/databases`. */
export function typeOf(id: string): string {
  const [, path] = /.*\/providers\/(.+)/i.exec(id) ?? [];
  if (!path) return 'Microsoft.Resources/resourceGroups';
  const [namespace, ...segments] = path.split('/');
  return [namespace, ...segments.filter((_, index) => index % 2 === 0)].join('/');
}

/** The top-level resource that `id` is, or lies under: the cluster, for a pool or an extension. */
export function rootOf(id: string): string {
  return id.split('/').slice(0, 9).join('/');
}

/** The resource directly above, if `id` is a child or an extension resource. */
export function ownerOf(id: string): string | undefined {
  if (id === rootOf(id)) return undefined;
  return id.replace(/(\/providers\/[^/]+)?\/[^/]+\/[^/]+$/i, '');
}

/** Whether the path ends in a type, as a list or an action does, and not in a name. */
export function endsInType(path: string): boolean {
  return path.split('/').length % 2 === 0;
}
