import type { TerraformStack } from 'cdktf';
import type { Finding } from '../graph/plan';
import type { PlanOptions } from '../graph/planner';
import type { Rule } from '../graph/rule';
import type { Survey } from './survey';

/** One run of the planner: that of the constructs, or that of a `SafeOrdering`. */
export interface Pass {
  /** Whether the plan's edits are made. */
  readonly repairs: boolean;
  /** What to ask of the planner within one stack or, with none given, between the stacks. */
  request(
    survey: Survey,
    stack?: TerraformStack,
  ): PlanOptions & { readonly rules: readonly Rule[] };
  report(findings: readonly Finding[], survey: Survey, stack?: TerraformStack): void;
}
