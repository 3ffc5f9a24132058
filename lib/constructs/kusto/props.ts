import type { ITerraformIterator } from 'cdktf';
import type { KeyRenamingProps } from '../shared/renaming';
import type { WaitUntilIdleProps } from '../shared/idle-wait';
import type { AdoptionProps } from '../shared/adoption';
import type { OrderedConstructProps } from '../shared/ordered-construct';

/** A Kusto cluster: a resource, a data source, or its name and resource group. */
export interface KustoClusterReference {
  readonly name: string;
  readonly resourceGroupName: string;
  /**
   * Its ID. Where a module from a registry or Git creates the cluster, pass that module's output, and
   * the endpoints are replaced with the cluster.
   * @default a local module's output is found by itself
   */
  readonly id?: string;
}

/** Props of `KustoManagedEndpointSet`. */
export interface KustoManagedEndpointSetProps extends OrderedConstructProps, WaitUntilIdleProps {
  /** The cluster that reaches out. */
  readonly cluster: KustoClusterReference;
  /**
   * What the owner of each target reads when asked to approve the connection.
   * @default no message
   */
  readonly requestMessage?: string;
  /**
   * Approves each endpoint's connection on its target, found by a marker that leads the request
   * message. Needs Node where Terraform runs, and the right to approve on each target.
   * @default false
   */
  readonly approve?: boolean;
}

/** What can be said of any endpoint. */
export interface KustoEndpointOptions extends AdoptionProps, KeyRenamingProps {
  /**
   * Declares an endpoint for each of the iterator's values, named `KEY-` and the last part of its
   * key. They take turns only through the gate, so it needs a `SafeOrdering` with `gate: true`.
   * @default one endpoint
   */
  readonly forEach?: ITerraformIterator;
  /**
   * Its name in Azure. A change replaces the endpoint.
   * @default its key; an endpoint that exists keeps the name that it has
   */
  readonly name?: string;
  /**
   * The target's region. A change replaces the endpoint.
   * @default unset; an endpoint that exists keeps the one that it has
   */
  readonly region?: string;
  /**
   * The message for this target.
   * @default the set's
   */
  readonly requestMessage?: string;
  /**
   * Whether to approve this connection.
   * @default the set's; false with `movedFrom`, since that connection carries no marker
   */
  readonly approve?: boolean;
}

/** Options of `addStorageAccount`. */
export interface KustoStorageEndpointOptions extends KustoEndpointOptions {
  /**
   * The storage service. `dfs` needs a `blob` endpoint too, and brings one with the key `KEY-blob`
   * unless the set has its own to that account. One that is added later takes it over.
   * @default 'blob'
   */
  readonly groupId?: string;
  /**
   * Set it to false when the `blob` endpoint for a `dfs` one is declared elsewhere.
   * @default true
   */
  readonly bringBlob?: boolean;
}

/** Props of `addEndpoint`. */
export interface KustoEndpointProps extends KustoStorageEndpointOptions {
  /** The ID of the resource to reach. */
  readonly targetResourceId: string;
  /** The target's private link group: `blob`, `dfs`, `namespace`, `iotHub`, `vault`, `sqlServer`. */
  readonly groupId: string;
}
