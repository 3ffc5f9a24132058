import { EventEmitter, once } from 'node:events';
import { nameOf, rootOf, sameId, typeOf } from './ids';
import type { ResourceBody } from './store';

export interface ArmError {
  readonly code: string;
  readonly message: string;
}

export interface Operation {
  readonly number: number;
  /** `outside` is somebody else's work, started by a test. */
  readonly kind: 'create' | 'update' | 'delete' | 'outside';
  readonly resourceId: string;
  readonly name: string;
  readonly type: string;
  /** The ID of the top-level resource, in lower case: the cluster, for a pool or an endpoint. */
  readonly parent: string;
  readonly body: ResourceBody;
  /** Milliseconds from `performance.now()`. */
  readonly start: number;
  /** `Infinity` while it runs. */
  end: number;
  /** `conflict` means that it was refused on arrival, because of another operation. */
  outcome: 'running' | 'succeeded' | 'failed' | 'conflict' | 'canceled';
  error?: ArmError;
}

/** A predicate, or fields that must all match. Letter case is ignored. */
export type OperationFilter =
  | Partial<Pick<Operation, 'kind' | 'resourceId' | 'name' | 'type' | 'parent' | 'outcome'>>
  | ((operation: Operation) => boolean);

export function matches(operation: Operation, filter: OperationFilter): boolean {
  if (typeof filter === 'function') return filter(operation);
  return Object.entries(filter).every(([field, wanted]) =>
    sameId(String(operation[field as keyof Operation]), wanted),
  );
}

/** The record of asynchronous operations, and the clock that ends them. */
export class Operations {
  private readonly all: Operation[] = [];
  private readonly active = new Map<Operation, { timer?: NodeJS.Timeout; onEnd?: () => void }>();
  private readonly events = new EventEmitter().setMaxListeners(0);
  private forgotten = 0;

  begin(kind: Operation['kind'], resourceId: string, body: ResourceBody = {}): Operation {
    const operation: Operation = {
      number: this.all.length,
      kind,
      resourceId,
      name: nameOf(resourceId),
      type: typeOf(resourceId),
      parent: rootOf(resourceId).toLowerCase(),
      body,
      start: performance.now(),
      end: Infinity,
      outcome: 'running',
    };
    this.all.push(operation);
    this.active.set(operation, {});
    return operation;
  }

  /** Ends the operation after a time, which may be `Infinity`, with `error` if one is given. */
  schedule(operation: Operation, milliseconds: number, error?: ArmError, onEnd?: () => void): void {
    const end = () => this.finish(operation, error ? 'failed' : 'succeeded', error);
    const timer = Number.isFinite(milliseconds) ? setTimeout(end, milliseconds) : undefined;
    this.active.set(operation, { timer, onEnd });
  }

  finish(operation: Operation, outcome: Operation['outcome'], error?: ArmError): void {
    const pending = this.active.get(operation);
    if (!pending) return;
    clearTimeout(pending.timer);
    this.active.delete(operation);
    Object.assign(operation, { end: performance.now(), outcome, error });
    pending.onEnd?.();
    this.events.emit(`end ${operation.number}`);
  }

  async ended(operation: Operation): Promise<void> {
    if (this.active.has(operation)) await once(this.events, `end ${operation.number}`);
  }

  byNumber(number: number): Operation | undefined {
    return this.all[number];
  }

  running(filter: OperationFilter = {}): Operation[] {
    return [...this.active.keys()].filter((operation) => matches(operation, filter));
  }

  /** In the order of their start. */
  recorded(filter: OperationFilter = {}): Operation[] {
    return this.all.slice(this.forgotten).filter((operation) => matches(operation, filter));
  }

  /** Hides the operations so far from `recorded`. They can still be polled. */
  forget(): void {
    this.forgotten = this.all.length;
  }
}

/** Every pair on one parent of which the second began, or was refused, while the first ran. */
export function overlapsAmong(operations: readonly Operation[]): [Operation, Operation][] {
  const earlierByParent = new Map<string, Operation[]>();
  return operations.flatMap((later) => {
    const running = (earlierByParent.get(later.parent) ?? []).filter(
      ({ end }) => end > later.start,
    );
    earlierByParent.set(later.parent, [...running, later]);
    return running.map((earlier): [Operation, Operation] => [earlier, later]);
  });
}

/** The largest number of these operations that ran at one moment, whatever their parents. */
export function peakConcurrency(operations: readonly Pick<Operation, 'start' | 'end'>[]): number {
  const runningAt = (time: number) =>
    operations.filter(({ start, end }) => start <= time && time < end);
  return Math.max(0, ...operations.map(({ start }) => runningAt(start).length));
}

/** For example `create raw`. */
export function describeOperation({ kind, name }: Operation): string {
  return `${kind} ${name}`;
}
