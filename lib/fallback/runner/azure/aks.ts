import { Transient } from '../errors';
import { isObject } from '../inputs';
import { API_VERSIONS, pathOf, type ResourceId } from './resource-id';
import { isSettled, type ResourceManager } from './resource-manager';

interface OutboundProfile {
  /** Public IP addresses and prefixes. */
  readonly effectiveOutboundIPs?: readonly { readonly id: string }[] | null;
}

/** The few fields that the tasks read. A write sends back all the others untouched. */
export interface AksCluster {
  readonly eTag?: string;
  readonly identity?: { readonly userAssignedIdentities?: object | null } | null;
  readonly properties?: {
    readonly provisioningState?: string;
    readonly agentPoolProfiles?: readonly { name: string; provisioningState?: string | null }[];
    readonly networkProfile?: {
      readonly loadBalancerProfile?: OutboundProfile | null;
      readonly natGatewayProfile?: OutboundProfile | null;
    } | null;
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
  const pools = properties.agentPoolProfiles ?? [];
  if (!pools.every(isObject)) throw new Transient('Azure answered without the state of a pool.');
  for (const { name, provisioningState } of pools) {
    if (provisioningState && !isSettled(provisioningState)) {
      throw new Transient(`Pool ${name} is ${provisioningState}.`);
    }
  }
  return { ...cluster, properties: { ...properties, provisioningState: state } };
}

/** Azure fills in each user-assigned identity, and can refuse those same values in a write. */
export function writable<Cluster extends AksCluster>(cluster: Cluster): Cluster {
  const assigned = cluster.identity?.userAssignedIdentities;
  if (!assigned) return cluster;
  const userAssignedIdentities = Object.fromEntries(Object.keys(assigned).map((id) => [id, {}]));
  return { ...cluster, identity: { ...cluster.identity, userAssignedIdentities } };
}
