import type { Behaviour } from '../behaviour';
import { LOCATION, nameOf, resourceId, sameId } from '../ids';
import type { ArmError, Operation } from '../operations';

export const KUSTO_CLUSTER = 'Microsoft.Kusto/clusters';
export const KUSTO_ENDPOINT = `${KUSTO_CLUSTER}/managedPrivateEndpoints`;
export const KUSTO_DATABASE = `${KUSTO_CLUSTER}/databases`;
export const KUSTO_SCRIPT = `${KUSTO_DATABASE}/scripts`;
const ATTACHED_DATABASE = `${KUSTO_CLUSTER}/attachedDatabaseConfigurations`;

export const kustoClusterId = (name: string) => resourceId(KUSTO_CLUSTER, name);

/** Each of these puts the whole cluster into maintenance. Databases do not. */
const EXCLUSIVE = [KUSTO_CLUSTER, KUSTO_ENDPOINT, KUSTO_SCRIPT, ATTACHED_DATABASE];

function conflict(operation: Operation, other: Operation): ArmError | undefined {
  if (other.parent !== operation.parent) return undefined;
  if (!EXCLUSIVE.some((type) => sameId(type, other.type))) return undefined;
  return {
    code: 'ServiceIsInMaintenance',
    message: `[Conflict] Cluster '${nameOf(operation.parent)}' is in process of maintenance for a short period. You may retry to invoke the operation in a few minutes.`,
  };
}

export const kusto: Behaviour[] = [
  {
    type: KUSTO_CLUSTER,
    conflict,
    write(cluster) {
      cluster.location ??= LOCATION;
      cluster.sku ??= { name: 'Standard_E2ads_v5', tier: 'Standard', capacity: 2 };
      cluster.properties.uri = `https://${cluster.name}.kusto.invalid`;
      cluster.properties.dataIngestionUri = `https://ingest-${cluster.name}.kusto.invalid`;
    },
    // Nothing promises that a child's operation shows in the cluster's state, so here it does not.
    read({ properties }) {
      const idle = properties.provisioningState === 'Succeeded';
      properties.state = idle ? (properties.state ?? 'Running') : properties.provisioningState;
    },
  },
  { type: KUSTO_ENDPOINT, conflict },
  { type: KUSTO_SCRIPT, conflict },
  { type: ATTACHED_DATABASE, conflict },
  {
    type: KUSTO_DATABASE,
    write(database) {
      database.kind ??= 'ReadWrite';
      database.location ??= LOCATION;
    },
  },
  { type: `${KUSTO_DATABASE}/dataConnections` },
];
