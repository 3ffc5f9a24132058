import type { Operation, Severity } from '../hazards/rule';

/** One hazard in one place. */
export interface Finding {
  /** The rule's ID. */
  readonly rule: string;
  readonly severity: Severity;
  /** The Terraform addresses involved. For a missing edge, the first one has to wait. */
  readonly resources: readonly string[];
  readonly message: string;
  readonly remedy: string;
  /** Whether edges, anchors, locks and timeouts remove it. */
  readonly repairable: boolean;
  /** The stacks involved. */
  readonly stacks: readonly string[];
  /** Set when applies go through the gate, which cures it. It then fails nothing. */
  readonly covered?: true;
}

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
}

export interface TimeoutEdit {
  readonly resource: string;
  readonly operation: Operation;
  readonly duration: string;
}

/** Sets `locks` to a list that holds the expression of another argument. */
export interface LockEdit {
  readonly resource: string;
  readonly argument: string;
}

/** What the planner has to say about an estate as it was given. */
export interface Verdicts {
  readonly findings: readonly Finding[];
  /** Those of the findings that no apply can get past. */
  readonly contradictions: readonly Finding[];
  /** What turns on a value that is not known. Each says which. */
  readonly undecided: readonly Finding[];
  /** What costs time or is a precaution, but is not known to fail. */
  readonly advice: readonly Finding[];
}

/** What the planner found, and the edits that repair it. */
export interface Plan extends Verdicts {
  readonly queues: readonly Queue[];
  /** Every edge that a rule needs and no longer path implies. Those marked `added` are edits. */
  readonly waits: readonly Wait[];
  readonly anchors: readonly Anchor[];
  /** The anchors that the estate has and must lose, because a data source has come to observe them. */
  readonly harmfulAnchors: readonly string[];
  readonly timeouts: readonly TimeoutEdit[];
  readonly locks: readonly LockEdit[];
}
