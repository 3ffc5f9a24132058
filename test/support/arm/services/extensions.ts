import type { Behaviour } from '../behaviour';
import { sameId } from '../ids';
import type { ArmError, Operation } from '../operations';
import { AKS_CLUSTER, AKS_POOL, EXTENSION, inProgress, onSameCluster } from './aks';

export const FLUX_CONFIGURATION = 'Microsoft.KubernetesConfiguration/fluxConfigurations';

export const extensionId = (clusterId: string, name: string) =>
  `${clusterId}/providers/${EXTENSION}/${name}`;

function busyItself(operation: Operation, other: Operation): ArmError | undefined {
  if (!sameId(operation.resourceId, other.resourceId)) return undefined;
  return {
    code: 'UpdateFailed',
    message: 'Update failed, as there is a conflicting operation in progress.',
  };
}

/** Installing an extension writes to the cluster resource. */
function clusterWrite(operation: Operation, other: Operation): ArmError | undefined {
  if (onSameCluster(operation, other, AKS_CLUSTER, AKS_POOL)) return inProgress(other);
  if (!onSameCluster(operation, other, EXTENSION)) return undefined;
  return {
    code: 'ExtensionOperationFailed',
    message:
      'The extension operation failed. EtagMismatch: Operation is not allowed: Another operation is in progress.',
  };
}

export const extensions: Behaviour[] = [
  {
    type: EXTENSION,
    conflict: (operation, other) => busyItself(operation, other) ?? clusterWrite(operation, other),
    write({ properties }) {
      properties.releaseTrain ||= 'Stable';
      properties.currentVersion = properties.version || '1.16.0';
      // A PATCH removes a setting by sending null for it.
      const settings = Object.entries(properties.configurationSettings ?? {});
      properties.configurationSettings = Object.fromEntries(settings.filter(([, value]) => value));
    },
    read({ properties }) {
      delete properties.configurationProtectedSettings;
    },
  },
  { type: FLUX_CONFIGURATION, conflict: busyItself },
];
