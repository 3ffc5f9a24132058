import { randomUUID } from 'node:crypto';
import type { Behaviour, ServiceContext } from '../behaviour';
import { LOCATION, nameOf, resourceId, rootOf, sameId } from '../ids';
import type { ArmError, Operation } from '../operations';
import { errorReply } from '../server';
import { toResource } from '../store';
import type { Resource, ResourceBody } from '../store';

export const AKS_CLUSTER = 'Microsoft.ContainerService/managedClusters';
export const AKS_POOL = `${AKS_CLUSTER}/agentPools`;
export const EXTENSION = 'Microsoft.KubernetesConfiguration/extensions';

export const aksClusterId = (name: string) => resourceId(AKS_CLUSTER, name);

const VERSIONS = ['1.30.9', '1.31.7', '1.32.4', '1.33.2'];
const DEFAULT_POOL = {
  name: 'system',
  mode: 'System',
  type: 'VirtualMachineScaleSets',
  osType: 'Linux',
  vmSize: 'Standard_D2s_v5',
  count: 1,
};

/** Whether `other` is an operation of one of these types on the same cluster. */
export function onSameCluster(operation: Operation, other: Operation, ...types: string[]): boolean {
  return other.parent === operation.parent && types.some((type) => sameId(type, other.type));
}

export function inProgress(other: Operation): ArmError {
  return {
    code: 'OperationNotAllowed',
    message: `Operation is not allowed because there's an in progress ${other.kind} operation on ${other.name} in the managed cluster ${nameOf(other.parent)}. Please wait for it to finish before starting a new operation.`,
  };
}

/** A new pool delegates its pod subnet, which keeps the whole virtual network `Updating`. */
function networkRace(operation: Operation, other: Operation): ArmError | undefined {
  const [mine, theirs] = [operation, other].map(({ kind, body }) =>
    kind === 'create' ? (body.properties?.podSubnetID as string | undefined) : undefined,
  );
  if (!mine || !theirs || !sameId(rootOf(mine), rootOf(theirs))) return undefined;
  return {
    code: 'SetVNetOwnershipFailed',
    message: `Set virtual network ownership failed. VirtualNetworkNotInSucceededState: ${rootOf(mine)} is Updating.`,
  };
}

function identitiesOf({ identity }: ResourceBody): Record<string, object> {
  return (
    (identity as { userAssignedIdentities?: Record<string, object> })?.userAssignedIdentities ?? {}
  );
}

function writeCluster(
  cluster: Resource,
  previous: Resource | undefined,
  { store }: ServiceContext,
) {
  const { properties } = cluster;
  cluster.location ??= LOCATION;
  cluster.eTag = randomUUID();
  properties.kubernetesVersion ||= VERSIONS.at(-1);
  properties.currentKubernetesVersion = properties.kubernetesVersion;
  properties.nodeResourceGroup ||= `MC_${cluster.name}`;
  properties.fqdn = `${cluster.name}.aks.invalid`;

  const identities = identitiesOf(cluster);
  for (const id of Object.keys(identities)) {
    identities[id] = {
      clientId: `client-of-${nameOf(id)}`,
      principalId: `principal-of-${nameOf(id)}`,
    };
  }

  // Pools live under `agentPools`; the cluster only shows them.
  const profiles = (properties.agentPoolProfiles ?? [DEFAULT_POOL]) as { name: string }[];
  delete properties.agentPoolProfiles;
  for (const { name, ...pool } of previous ? [] : profiles) {
    store.set(toResource(`${cluster.id}/agentPools/${name}`, { properties: pool }));
  }

  // Ranges that a write leaves out stay in force. Only an empty list lifts them.
  type AccessProfile = { authorizedIPRanges?: string[] } | undefined;
  const ranges = (previous?.properties.apiServerAccessProfile as AccessProfile)?.authorizedIPRanges;
  const access = properties.apiServerAccessProfile as AccessProfile;
  if (ranges && !access?.authorizedIPRanges) {
    properties.apiServerAccessProfile = { ...access, authorizedIPRanges: ranges };
  }
}

export const aks: Behaviour[] = [
  {
    type: AKS_CLUSTER,
    refuse({ headers, body }, current) {
      if (
        Object.values(identitiesOf(body)).some((values) => Object.keys(values ?? {}).length > 0)
      ) {
        return errorReply(400, 'InvalidIdentityValues', 'Each identity must be an empty object.');
      }
      const expected = headers['if-match'];
      if (!expected || expected === current?.eTag) return undefined;
      return errorReply(412, 'PreconditionFailed', 'The If-Match header does not match the eTag.');
    },
    conflict: (operation, other) =>
      onSameCluster(operation, other, AKS_CLUSTER, AKS_POOL, EXTENSION)
        ? inProgress(other)
        : undefined,
    write: writeCluster,
    read(cluster, context) {
      cluster.properties.agentPoolProfiles = context.store
        .list(`${cluster.id}/agentPools`)
        .map((pool) => ({ name: pool.name, ...context.view(pool).properties }));
    },
    actions: {
      listClusterUserCredential: () => ({ kubeconfigs: [] }),
      listClusterAdminCredential: () => ({ kubeconfigs: [] }),
      availableAgentPoolVersions: () => ({
        properties: {
          agentPoolVersions: VERSIONS.map((kubernetesVersion) => ({ kubernetesVersion })),
        },
      }),
    },
  },
  {
    type: AKS_POOL,
    // Different pools of one cluster may change together.
    conflict(operation, other) {
      const blocked =
        sameId(operation.resourceId, other.resourceId) ||
        onSameCluster(operation, other, AKS_CLUSTER, EXTENSION);
      return blocked ? inProgress(other) : networkRace(operation, other);
    },
    write({ properties }, previous) {
      properties.osSKU ||= properties.osType === 'Windows' ? 'Windows2022' : 'Ubuntu';
      // While the autoscaler is on, the count is its own.
      if (properties.enableAutoScaling && previous?.properties.enableAutoScaling) {
        const { minCount, maxCount } = properties as Record<string, number>;
        properties.count = Math.min(
          Math.max(Number(previous.properties.count), minCount),
          maxCount,
        );
      }
      if (properties.scaleSetPriority !== 'Spot') return;
      const key = 'kubernetes.azure.com/scalesetpriority';
      const taints = (properties.nodeTaints ?? []) as string[];
      properties.scaleSetEvictionPolicy ||= 'Delete';
      properties.nodeLabels = { ...(properties.nodeLabels as object), [key]: 'spot' };
      properties.nodeTaints = [...new Set([...taints, `${key}=spot:NoSchedule`])];
    },
  },
];
