import type { Severity } from '../hazards/rule';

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

/** What was found in a root module, before any edit. */
export interface Assessment {
  readonly findings: readonly Finding[];
  /** Those of the findings that no apply can get past. */
  readonly contradictions: readonly Finding[];
  /** What turns on a value that is not known. Each says which. */
  readonly undecided: readonly Finding[];
  /** What costs time or is a precaution, but is not known to fail. */
  readonly advice: readonly Finding[];
}
