import { groupBy } from '../terraform/collections';
import type { JsonObject } from '../terraform/json';
import type { Assessment } from '../analysis/assessment';
import type { Operation } from '../hazards/rule';

/** One resource waits for another, and why. */
export interface Wait {
  /** The Terraform address of the resource that waits; between stacks, the stack's name. */
  readonly resource: string;
  readonly waitsFor: string;
  /** The ID of the rule that asks for it. */
  readonly rule: string;
  readonly reason: string;
  /** False when the configuration already had this edge. */
  readonly added: boolean;
}

/** One `depends_on` entry. */
export type Edge = Pick<Wait, 'resource' | 'waitsFor'>;

/** The resources that contend for one parent, in the order in which they run. */
export interface Queue {
  readonly rule: string;
  /** The parent's name, for people. */
  readonly parent: string;
  /** Chains run side by side. There are several when the parent accepts that many operations. */
  readonly chains: readonly (readonly string[])[];
}

/** An anchor to add, or to bring up to date. Its edges are among the waits. */
export interface Anchor {
  readonly address: string;
  /** The module that it goes into, as `Block.module`. */
  readonly module: string;
  readonly type: string;
  readonly name: string;
  /** The argument that holds `value`. */
  readonly argument: string;
  readonly value: { readonly members: string };
  readonly createBeforeDestroy: boolean;
  /** The address under which state may hold it already. */
  readonly movedFrom?: string;
}

export interface TimeoutEdit {
  readonly resource: string;
  readonly operation: Operation;
  readonly duration: string;
  /** The provider plans an update of the resource for it. */
  readonly plansUpdate?: true;
}

/** Sets `locks` to a list that holds the expression of another argument. */
export interface LockEdit {
  readonly resource: string;
  readonly argument: string;
}

/** What was found, and the edits that repair it. */
export interface Proposal extends Assessment {
  readonly queues: readonly Queue[];
  /** Every edge that a rule needs and no longer path implies. Those marked `added` are edits. */
  readonly waits: readonly Wait[];
  readonly anchors: readonly Anchor[];
  /** The anchors that the estate has and must lose, because they have come to do harm. */
  readonly harmfulAnchors: readonly string[];
  readonly timeouts: readonly TimeoutEdit[];
  readonly locks: readonly LockEdit[];
}

/** An anchor in Terraform's JSON syntax, without its edges. */
export function anchorBody({ argument, value, createBeforeDestroy }: Anchor): JsonObject {
  const lifecycle = createBeforeDestroy ? { lifecycle: { create_before_destroy: true } } : {};
  return { [argument]: value, ...lifecycle };
}

/** The `depends_on` entries to add, by resource. */
export function addedEdges({ waits }: Pick<Proposal, 'waits'>): Map<string, string[]> {
  const added = groupBy(
    waits.filter((wait) => wait.added),
    ({ resource }) => resource,
  );
  return new Map([...added].map(([node, edges]) => [node, edges.map(({ waitsFor }) => waitsFor)]));
}
