import { Transient } from '../errors';
import { API_VERSIONS, pathOf, type ResourceId } from './resource-id';
import { isSettled, type ResourceManager } from './resource-manager';

/** The few fields that the tasks read. A write sends back all the others untouched. */
export interface AksCluster {
  readonly eTag?: string;
  readonly properties?: {
    readonly provisioningState?: string;
    readonly agentPoolProfiles?: readonly { name: string; provisioningState?: string }[];
    readonly apiServerAccessProfile?: {
      readonly authorizedIPRanges?: readonly string[] | null;
      readonly enablePrivateCluster?: boolean;
    } | null;
  };
}

/** Reads the cluster, and throws while it or one of its pools has an operation running. */
export async function readIdleCluster(arm: ResourceManager, { id }: ResourceId) {
  const cluster = await arm.read<AksCluster>(pathOf(id, API_VERSIONS.aks));
  const { properties } = cluster;
  const state = properties?.provisioningState;
  if (!state) throw new Transient('Azure answered without the state of the cluster.');
  if (!isSettled(state)) throw new Transient(`The cluster is ${state}.`);
  for (const { name, provisioningState = 'Succeeded' } of properties.agentPoolProfiles ?? []) {
    if (!isSettled(provisioningState)) throw new Transient(`Pool ${name} is ${provisioningState}.`);
  }
  return { ...cluster, properties };
}
