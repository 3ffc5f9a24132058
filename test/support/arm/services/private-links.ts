import { randomUUID } from 'node:crypto';
import type { Behaviour } from '../behaviour';
import { resourceId, sameId, typeOf } from '../ids';
import type { ArmStandIn } from '../stand-in';
import { KUSTO_ENDPOINT } from './kusto';

export const STORAGE_ACCOUNT = 'Microsoft.Storage/storageAccounts';
export const EVENT_HUBS = 'Microsoft.EventHub/namespaces';

export const eventHubsId = (name: string) => resourceId(EVENT_HUBS, name);

export interface ConnectionState {
  status: string;
  description: string;
}

const connections = (target: string, synchronous: boolean): Behaviour => ({
  type: `${target}/privateEndpointConnections`,
  synchronous,
  write(connection, previous) {
    connection.properties = { ...previous?.properties, ...connection.properties };
  },
  conflict: (operation, other) =>
    other.parent === operation.parent
      ? { code: 'AnotherOperationInProgress', message: 'Another operation is in progress.' }
      : undefined,
});

/** Puts a connection on a target, under a generated name, and returns its ID. */
export function seedConnection(
  arm: ArmStandIn,
  targetId: string,
  description: string,
  status = 'Pending',
): string {
  if (!arm.get(targetId)) arm.seed(targetId);
  return arm.seed(`${targetId}/privateEndpointConnections/${randomUUID()}`, {
    properties: { privateLinkServiceConnectionState: { status, description } },
  });
}

export function stateOfConnection(arm: ArmStandIn, id: string): ConnectionState {
  return arm.store.get(id)?.properties.privateLinkServiceConnectionState as ConnectionState;
}

/**
 * From now on, a new Kusto endpoint leaves a pending connection on its target, and a deleted one
 * leaves it disconnected. Returns the latest connection of each endpoint, by the endpoint's name.
 */
export function servePrivateLinks(arm: ArmStandIn): Map<string, string> {
  arm.addBehaviours(connections(STORAGE_ACCOUNT, true), connections(EVENT_HUBS, false));
  const byEndpoint = new Map<string, string>();
  const byPath = new Map<string, string>();
  arm.intercept(async ({ method, path, body }, next) => {
    if (method === 'GET' || !sameId(typeOf(path), KUSTO_ENDPOINT)) return undefined;
    const before = arm.get(path);
    const reply = await next();
    const after = arm.get(path);
    if (!before && after) {
      const { privateLinkResourceId, requestMessage = '' } = body.properties ?? {};
      const id = seedConnection(arm, String(privateLinkResourceId), String(requestMessage));
      byEndpoint.set(after.name, id);
      byPath.set(path, id);
    }
    const abandoned = method === 'DELETE' && before && byPath.get(path);
    if (abandoned) stateOfConnection(arm, abandoned).status = 'Disconnected';
    return reply;
  });
  return byEndpoint;
}
