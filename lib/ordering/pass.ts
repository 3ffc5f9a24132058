import type { TerraformStack } from 'cdktf';
import type { Assessment } from '../analysis/assessment';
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

/** One run of rules: that of the constructs, or that of a `SafeOrdering`. */
export interface Pass {
  /** Whether the proposal's edits are made. */
  readonly repairs: boolean;
  request(context: PassContext): Run;
  /** @param isRepaired whether the edits that the assessment calls for are made */
  report(assessment: Assessment, context: PassContext, isRepaired: boolean): void;
}
