import { readIdleCluster } from '../azure/aks';
import { provesAbsence, Refusal } from '../azure/refusals';
import { API_VERSIONS, parseResourceId, pathOf, type ResourceId } from '../azure/resource-id';
import { isSettled, type Resource, ResourceManager } from '../azure/resource-manager';
import { Permanent, Transient } from '../errors';
import { durationInput, textInput } from '../inputs';
import { print } from '../output';
import { Deadline, retry } from '../retry';

const KUSTO_CHANGING = /^(Creating|Deleting|Starting|Stopping|Updating)$/i;

interface KustoCluster {
  readonly properties?: { readonly state?: string; readonly provisioningState?: string };
}

const checks = new Map([
  ['microsoft.containerservice/managedclusters', checkAks],
  ['microsoft.kusto/clusters', checkKusto],
]);

/** Returns once neither the cluster nor a child that holds it up has an operation running. */
export async function run(): Promise<void> {
  const parent = parseResourceId(textInput('parent_id'));
  const check = checks.get(parent.type);
  if (!check) {
    throw new Permanent(
      `${parent.id} is not an AKS or Kusto cluster.`,
      "Give the cluster's own ID.",
    );
  }
  const deadline = new Deadline(durationInput('timeout'));
  const arm = new ResourceManager(parent.subscription, deadline);
  const goal = {
    deadline,
    waitingFor: `cluster ${parent.name} to be idle`,
    remedy:
      "Find the running operation in the cluster's activity log, and apply again when it has " +
      'ended, or raise timeouts.create.',
  };
  await retry(goal, () => check(arm, parent));
  print(`Cluster ${parent.name} is idle.`);
}

async function checkAks(arm: ResourceManager, cluster: ResourceId): Promise<void> {
  await readIdleCluster(arm, cluster);
  const extensions = `${cluster.id}/providers/Microsoft.KubernetesConfiguration/extensions`;
  try {
    await checkChildren(arm, 'Extension', pathOf(extensions, API_VERSIONS.extensions));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // A subscription that has never used extensions cannot list them, and has none to wait for.
    if (provesAbsence(error) || error.code === 'MissingSubscriptionRegistration') return;
    // The cluster was just read, so any other 404 comes from something in between.
    throw error.status === 404 ? new Transient(error.message) : error;
  }
}

async function checkKusto(arm: ResourceManager, { id }: ResourceId): Promise<void> {
  const { properties } = await arm.read<KustoCluster>(pathOf(id, API_VERSIONS.kusto));
  const { state, provisioningState } = properties ?? {};
  if (!state && !provisioningState) {
    throw new Transient('Azure answered without the state of the cluster.');
  }
  if (state && KUSTO_CHANGING.test(state)) throw new Transient(`The cluster is ${state}.`);
  if (provisioningState && !isSettled(provisioningState)) {
    throw new Transient(`The cluster's provisioning state is ${provisioningState}.`);
  }
  await checkChildren(arm, 'Endpoint', pathOf(`${id}/managedPrivateEndpoints`, API_VERSIONS.kusto));
}

async function checkChildren(arm: ResourceManager, kind: string, path: string): Promise<void> {
  for (const { name = '', properties } of await arm.list<Resource>(path)) {
    if (!properties) throw new Transient(`Azure listed ${name || 'an entry'} without its state.`);
    const state = properties.provisioningState ?? 'Succeeded';
    if (!isSettled(state)) throw new Transient(`${kind} ${name} is ${state}.`);
  }
}
