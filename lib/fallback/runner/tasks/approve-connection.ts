import { converge } from '../azure/converge';
import { API_VERSIONS, parseResourceId, pathOf, type ResourceId } from '../azure/resource-id';
import { ResourceManager } from '../azure/resource-manager';
import { Permanent, Transient } from '../errors';
import { durationInput, textInput } from '../inputs';
import { print } from '../output';
import { Deadline } from '../retry';

const KNOWN_API_VERSIONS = new Map([
  ['microsoft.storage/storageaccounts', '2025-08-01'],
  ['microsoft.eventhub/namespaces', '2024-01-01'],
]);

// Services disagree on the name of the state at rest (Succeeded, Ready, Pending), less on these.
const CHANGING = /^(Accepted|Approving|Creating|Deleting|InProgress|Provisioning|Updating)$/i;

/** How many reads a new connection gets to appear beside the one of the endpoint it replaces. */
const READS_FOR_A_SUCCESSOR = 5;

interface Connection {
  readonly id: string;
  readonly properties?: {
    readonly provisioningState?: string;
    readonly privateLinkServiceConnectionState?: { status?: string; description?: string | null };
  };
}

interface ResourceProvider {
  readonly resourceTypes?: ({ resourceType?: string; apiVersions?: string[] } | null)[];
}

/** Approves the one connection on the target whose description carries our marker. */
export async function run(): Promise<void> {
  const target = parseResourceId(textInput('target_id'));
  // An endpoint that was requested before `approve` was turned on has none.
  const marker = textInput('marker', '');
  const deadline = new Deadline(durationInput('timeout'));
  const arm = new ResourceManager(target.subscription, deadline);
  const collection = `${target.id}/privateEndpointConnections`;
  const goal = {
    deadline,
    waitingFor: `connection ${marker} on ${target.name} to be approved`,
    remedy:
      `Look at the private endpoint connections of ${target.name}. If this one was approved under ` +
      'another description, give its endpoint `approve: false`. Otherwise apply again.',
  };

  let apiVersion = KNOWN_API_VERSIONS.get(target.type);
  let reads = 0;
  await converge(arm, goal, async (wasRefused) => {
    apiVersion ??= await newestApiVersion(arm, target);
    const connections = await arm.list<Connection>(pathOf(collection, apiVersion));
    if (marker === '') {
      refuseIfPending(connections, target);
      return undefined;
    }
    const { name, status, description, state } = findOurs(connections, marker, target);
    if (status === 'Disconnected' && ++reads < READS_FOR_A_SUCCESSOR) {
      throw new Transient(`Only ${name} carries the marker so far, and it is Disconnected.`);
    }
    if (status !== 'Pending' && status !== 'Approved') {
      throw new Permanent(
        `Connection ${name} on ${target.name} is ${status}, and cannot be approved.`,
        `Ask the owner of ${target.name} to delete it, then request a new one: apply with -replace on the endpoint.`,
      );
    }
    if (CHANGING.test(state)) throw new Transient(`Connection ${name} is ${state}.`);
    if (status === 'Approved' && state !== 'Failed') return undefined;
    if (status === 'Approved' && wasRefused) {
      print(`Warning: connection ${name} is approved, but its last operation failed.`);
      return undefined;
    }
    return {
      method: 'PUT',
      refusedWhenDone: true,
      path: pathOf(`${collection}/${name}`, apiVersion),
      // The description keeps the marker, by which a second run recognizes the connection.
      body: {
        properties: { privateLinkServiceConnectionState: { status: 'Approved', description } },
      },
    };
  });
  print(
    marker === ''
      ? `The endpoint was requested without a marker, and ${target.name} has no such request pending.`
      : `Connection ${marker} on ${target.name} is approved.`,
  );
}

function refuseIfPending(connections: readonly Connection[], target: ResourceId): void {
  const pending = connections.filter(({ properties }) => {
    const { status, description } = properties?.privateLinkServiceConnectionState ?? {};
    return status === 'Pending' && !description?.includes('[safe-order:');
  });
  if (pending.length === 0) return;
  const names = pending.map(({ id }) => parseResourceId(id).name).join(', ');
  throw new Permanent(
    `The endpoint was requested without a marker, so its connection cannot be told from others. Pending on ${target.name}: ${names}.`,
    "If one is the endpoint's, approve it by hand and apply again. Otherwise give the endpoint `approve: false`.",
  );
}

function findOurs(connections: readonly Connection[], marker: string, target: ResourceId) {
  const marked = connections
    .filter(({ properties }) =>
      properties?.privateLinkServiceConnectionState?.description?.includes(marker),
    )
    .map(({ id, properties }) => ({
      name: parseResourceId(id).name,
      state: properties?.provisioningState ?? 'Succeeded',
      status: properties?.privateLinkServiceConnectionState?.status ?? 'without a status',
      description: properties?.privateLinkServiceConnectionState?.description,
    }));
  // A replaced endpoint leaves its old connection behind, with the same marker.
  const live = marked.filter(({ status }) => status !== 'Disconnected');
  if (live.length > 1) {
    const names = live.map(({ name, status }) => `${name} (${status})`).join(', ');
    throw new Permanent(
      `${live.length} connections on ${target.name} carry ${marker}: ${names}. None was changed.`,
      'Find out who requested each, delete all but the right one, and apply again.',
    );
  }
  const ours = live[0] ?? marked[0];
  if (!ours) throw new Transient('No connection carries the marker yet.');
  return ours;
}

async function newestApiVersion(arm: ResourceManager, target: ResourceId): Promise<string> {
  const [namespace = '', type] = target.type.split('/');
  const path = `/subscriptions/${target.subscription}/providers/${namespace}`;
  const { resourceTypes } = await arm.read<ResourceProvider>(pathOf(path, API_VERSIONS.providers));
  if (!Array.isArray(resourceTypes))
    throw new Transient('Azure answered without its API versions.');
  const entry = resourceTypes.find((each) => each?.resourceType?.toLowerCase() === type);
  const versions = (entry?.apiVersions ?? []).toSorted();
  const version = versions.findLast((each) => /^[\d-]+$/.test(each)) ?? versions.at(-1);
  if (version) return version;
  throw new Permanent(
    `Azure lists no API version for ${target.type}.`,
    'Give this endpoint `approve: false`, and approve its connection by hand.',
  );
}
