import type { TerraformStack } from 'cdktf';
import type { Verdicts } from '../analysis/verdicts';
import type { PlanOptions } from '../repair/plan';
import type { Rule } from '../hazards/rule';
import type { Survey } from './survey';

/** Where a pass runs: within a stack or, on that stack's turn, between all the stacks. */
export interface Site {
  readonly survey: Survey;
  readonly stack: TerraformStack;
  readonly betweenStacks: boolean;
  /** Whether the app says that this stack is applied through the gate. */
  readonly isGated: boolean;
}

export interface PlanRequest extends PlanOptions {
  readonly rules: readonly Rule[];
}

/** One run of the planner: that of the constructs, or that of a `SafeOrdering`. */
export interface Pass {
  /** Whether the plan's edits are made. */
  readonly repairs: boolean;
  request(site: Site): PlanRequest;
  /** @param isRepaired whether the edits that the verdicts call for are made */
  report(verdicts: Verdicts, site: Site, isRepaired: boolean): void;
}
