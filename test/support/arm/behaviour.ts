import type { ArmError, Operation } from './operations';
import type { ArmRequest, HttpReply } from './server';
import type { Resource, Store } from './store';

export interface ServiceContext {
  readonly store: Store;
  /** The resource as a GET returns it. */
  view(resource: Resource): Resource;
}

/** How one resource type differs from a plain store. A type without one is written synchronously. */
export interface Behaviour {
  /** For example `Microsoft.Kusto/clusters/databases`. */
  readonly type: string;
  /** Writes finish within the request. They are still recorded. */
  readonly synchronous?: boolean;
  /** Turns a write away before it becomes an operation. */
  refuse?(request: ArmRequest, current: Resource | undefined): HttpReply | undefined;
  /** The error that `operation` fails with because `other`, on any parent, is running. */
  conflict?(operation: Operation, other: Operation): ArmError | undefined;
  /** Fills in what the service adds to a resource that is about to be stored. */
  write?(resource: Resource, previous: Resource | undefined, context: ServiceContext): void;
  /** Adjusts a copy of the resource that is about to be returned. */
  read?(resource: Resource, context: ServiceContext): void;
  /** Bodies of the routes below the resource, by their last segment. */
  readonly actions?: Record<string, (resource: Resource) => unknown>;
}
