import { setTimeout as sleep } from 'node:timers/promises';
import type { Behaviour, ServiceContext } from './behaviour';
import { endsInType, nameOf, ownerOf, sameId, typeOf } from './ids';
import { matches, Operations } from './operations';
import type { ArmError, Operation, OperationFilter } from './operations';
import { errorReply } from './server';
import type { ArmRequest, HttpReply } from './server';
import { Store, toResource } from './store';
import type { Resource, ResourceBody } from './store';

export interface Failure {
  readonly filter: OperationFilter;
  readonly error: ArmError;
  /** A failed create leaves the resource behind, in state `Failed`. */
  readonly orphan: boolean;
  remaining: number;
}

const BUSY_STATES = {
  create: 'Creating',
  update: 'Updating',
  delete: 'Deleting',
  outside: 'Updating',
};
const STATUSES = {
  running: 'InProgress',
  succeeded: 'Succeeded',
  failed: 'Failed',
  conflict: 'Failed',
  canceled: 'Canceled',
};
const LONGEST_HELD_POLL_MS = 500;

/** The verbs of Azure Resource Manager, over a store and a record of operations. */
export class ResourceManager implements ServiceContext {
  readonly store = new Store();
  readonly operations = new Operations();
  /** In these three lists the first match wins. */
  readonly behaviours: Behaviour[] = [];
  readonly durations: { filter: OperationFilter; milliseconds: number }[] = [];
  readonly failures: Failure[] = [];
  /** The latest delete of each resource, by lower-case ID, until the next write. */
  private readonly deletes = new Map<string, Operation>();

  constructor(private readonly options: { refuseConflicts: boolean; holdPolls: boolean }) {}

  async handle(request: ArmRequest, url: string): Promise<HttpReply> {
    const { method, path } = request;
    if (path.startsWith('/operations/')) return this.poll(request);
    if (endsInType(path)) return this.listOrAct(path);
    if (method === 'GET') return this.get(request);

    const owner = ownerOf(path);
    const behaviour = this.behaviourOf(path);
    if (behaviour && owner && !this.store.get(owner))
      return notFound(owner, 'ParentResourceNotFound');
    const refusal = behaviour?.refuse?.(request, this.store.get(path));
    if (refusal) return refusal;
    return method === 'DELETE' ? this.delete(request, url) : this.write(request, url);
  }

  /** Stores a resource as its service would, with no operation. */
  save(id: string, body: ResourceBody): Resource {
    const previous = this.store.get(id);
    const resource = toResource(previous?.id ?? id, body);
    this.behaviourOf(id)?.write?.(resource, previous, this);
    this.store.set(resource);
    this.deletes.delete(id.toLowerCase());
    return resource;
  }

  view(stored: Resource): Resource {
    const resource = structuredClone(stored);
    const [running] = this.operations.running({ resourceId: resource.id });
    if (running) resource.properties.provisioningState = BUSY_STATES[running.kind];
    resource.properties.provisioningState ??= 'Succeeded';
    this.behaviourOf(resource.id)?.read?.(resource, this);
    return resource;
  }

  private behaviourOf(id: string): Behaviour | undefined {
    const type = typeOf(id);
    return this.behaviours.find((behaviour) => sameId(behaviour.type, type));
  }

  private async get(request: ArmRequest): Promise<HttpReply> {
    // The provider follows a delete by reading the resource until it is gone.
    const deletion = this.deletes.get(request.path.toLowerCase());
    if (deletion?.outcome === 'running') await this.hold(request, this.operations.ended(deletion));
    else if (deletion?.error) await this.hold(request);

    const resource = this.store.get(request.path);
    return resource ? { status: 200, body: this.view(resource) } : notFound(request.path);
  }

  private async poll(request: ArmRequest): Promise<HttpReply> {
    const operation = this.operations.byNumber(Number(nameOf(request.path)));
    if (!operation) return notFound(request.path);
    await this.hold(request, this.operations.ended(operation));
    const body = { status: STATUSES[operation.outcome], error: operation.error };
    return { status: 200, headers: { 'Retry-After': '1' }, body };
  }

  /** A provider that does not pause between polls is kept waiting here instead. */
  private async hold(request: ArmRequest, ...until: Promise<void>[]): Promise<void> {
    if (!this.options.holdPolls || !request.fromProvider) return;
    await Promise.race([...until, sleep(LONGEST_HELD_POLL_MS, undefined, { ref: false })]);
  }

  private listOrAct(path: string): HttpReply {
    const ownerId = path.replace(/(\/providers\/[^/]+)?\/[^/]+$/i, '');
    const owner = this.store.get(ownerId);
    const behaviour = this.behaviourOf(ownerId);
    if (behaviour && !owner) return notFound(ownerId, 'ParentResourceNotFound');
    const action = behaviour?.actions?.[nameOf(path)];
    if (action && owner) return { status: 200, body: action(this.view(owner)) };
    return { status: 200, body: { value: this.store.list(path).map((item) => this.view(item)) } };
  }

  private write({ method, path, body }: ArmRequest, url: string): HttpReply {
    const previous = this.store.get(path);
    if (method === 'PATCH' && !previous) return notFound(path);
    const wanted =
      method === 'PATCH'
        ? { ...previous, ...body, properties: { ...previous?.properties, ...body.properties } }
        : structuredClone(body);
    delete wanted.properties?.provisioningState;

    const operation = this.operations.begin(previous ? 'update' : 'create', path, body);
    if (!this.refusedAsConflict(operation)) {
      const saved = this.save(path, wanted);
      this.run(operation, (failure) => {
        if (!operation.error) return;
        if (failure?.orphan) saved.properties.provisioningState = 'Failed';
        else if (previous) this.store.set(previous);
        else this.store.delete(path);
      });
    }
    const resource = this.view(this.store.get(path) ?? toResource(path, wanted));
    if (this.isSynchronous(operation)) return synchronousReply(operation, resource);
    const status = method === 'PATCH' ? 202 : previous ? 200 : 201;
    return { status, headers: pollingHeaders(operation, url), body: resource };
  }

  private delete({ path, query }: ArmRequest, url: string): HttpReply {
    if (!this.store.get(path)) return { status: 204 };
    const forced = query.get('forceDelete') === 'true';
    if (forced) {
      for (const stuck of this.operations.running({ resourceId: path })) {
        this.operations.finish(stuck, 'canceled');
      }
      this.operations.finish(this.operations.begin('delete', path), 'succeeded');
      this.store.delete(path);
      return { status: 200 };
    }

    // Repeating a delete joins the one that is under way.
    let [operation] = this.operations.running({ resourceId: path, kind: 'delete' });
    if (!operation) {
      const started = (operation = this.operations.begin('delete', path));
      this.deletes.set(path.toLowerCase(), started);
      if (!this.refusedAsConflict(started)) {
        this.run(started, () => started.outcome === 'succeeded' && this.store.delete(path));
      }
    }
    if (this.isSynchronous(operation)) return synchronousReply(operation);
    return { status: 202, headers: pollingHeaders(operation, url) };
  }

  private refusedAsConflict(operation: Operation): boolean {
    if (!this.options.refuseConflicts) return false;
    const behaviour = this.behaviourOf(operation.resourceId);
    const error = this.operations
      .running((other) => other !== operation)
      .map((other) => behaviour?.conflict?.(operation, other))
      .find(Boolean);
    if (error) this.operations.finish(operation, 'conflict', error);
    return error !== undefined;
  }

  private run(operation: Operation, onEnd: (failure?: Failure) => void): void {
    const failure = this.failures.find(
      ({ filter, remaining }) => remaining > 0 && matches(operation, filter),
    );
    if (failure) failure.remaining -= 1;
    const duration = this.durations.find(({ filter }) => matches(operation, filter));
    this.operations.schedule(operation, duration?.milliseconds ?? 0, failure?.error, () =>
      onEnd(failure),
    );
    if (this.isSynchronous(operation)) {
      this.operations.finish(operation, failure ? 'failed' : 'succeeded', failure?.error);
    }
  }

  private isSynchronous({ resourceId }: Operation): boolean {
    const behaviour = this.behaviourOf(resourceId);
    return !behaviour || behaviour.synchronous === true;
  }
}

function notFound(id: string, code = 'ResourceNotFound'): HttpReply {
  return errorReply(404, code, `The resource '${id}' was not found.`);
}

function synchronousReply({ error, outcome }: Operation, body?: Resource): HttpReply {
  if (!error) return { status: 200, body };
  return errorReply(outcome === 'conflict' ? 409 : 400, error.code, error.message);
}

function pollingHeaders({ number }: Operation, url: string) {
  return { 'Azure-AsyncOperation': `${url}/operations/${number}`, 'Retry-After': '1' };
}
