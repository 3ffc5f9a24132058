import type { TerraformStack } from 'cdktf';
import type { Verdicts } from '../analysis/verdicts';
import type { Run } from '../review/driver';
import type { Survey } from './survey';

/** Where a pass runs: within a stack or, on that stack's turn, between all the stacks. */
export interface PassContext {
  readonly survey: Survey;
  readonly stack: TerraformStack;
  readonly betweenStacks: boolean;
  /** Whether the app says that this stack is applied through the gate. */
  readonly isGated: boolean;
}

/** One run of the planner: that of the constructs, or that of a `SafeOrdering`. */
export interface Pass {
  /** Whether the plan's edits are made. */
  readonly repairs: boolean;
  request(context: PassContext): Run;
  /** @param isRepaired whether the edits that the verdicts call for are made */
  report(verdicts: Verdicts, context: PassContext, isRepaired: boolean): void;
}
