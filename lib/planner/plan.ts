import type { Operation, Severity } from './rule';

/** One hazard in one place. */
export interface Finding {
  /** The rule's ID. */
  readonly rule: string;
  readonly severity: Severity;
  /** The Terraform addresses involved. For a missing edge, the first one has to wait. */
  readonly resources: readonly string[];
  readonly message: string;
  readonly remedy: string;
  /** Whether edges, anchors and timeouts remove it. */
  readonly repairable: boolean;
  /** The stacks involved. */
  readonly stacks: readonly string[];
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

/** What the planner found, and the edits that repair it. */
export interface Plan {
  /** The hazards of the configuration as it was given. */
  readonly findings: readonly Finding[];
  readonly queues: readonly Queue[];
  /** Every edge that a rule needs and no longer path implies. Those marked `added` are edits. */
  readonly waits: readonly Wait[];
  readonly anchors: readonly Anchor[];
  readonly timeouts: readonly TimeoutEdit[];
}
