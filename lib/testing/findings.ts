import { type App, Aspects, type TerraformStack } from 'cdktf';
import type { IConstruct } from 'constructs';
import { SEVERITIES } from '../analysis/findings';
import type { Severity } from '../hazards/rule';
import { reviewsOf } from '../ordering/reviews';
import { SafeOrdering } from '../ordering/safe-ordering';
import { stacksIn } from '../ordering/survey';
import { fail, synthesize } from './synthesis';

/** Options of `assertNoFindings`. */
export interface NoFindingsOptions {
  /**
   * The lowest severity that fails.
   * @default 'warning'
   */
  readonly failOn?: Severity;
}

const standIns = new WeakMap<IConstruct, SafeOrdering>();

/**
 * Asserts that no finding is left in an app or a stack. A stack's own `SafeOrdering` decides, with
 * its rules, suppressions, `fix` and `gate`. A stack without one is judged by the built-in rules.
 */
export function assertNoFindings(
  scope: App | TerraformStack,
  { failOn = 'warning' }: NoFindingsOptions = {},
): void {
  if (!SEVERITIES.includes(failOn))
    fail(`failOn is ${JSON.stringify(failOn)}. Use one of ${SEVERITIES.join(', ')}.`);
  const { root } = scope.node;
  const stacks = stacksIn(scope);
  if (stacks.length === 0) fail(`${scope.node.path || 'The app'} is no stack and holds none.`);
  if (stacks.some((stack) => reviewsOf(stack).length === 0)) {
    const standIn = new SafeOrdering();
    standIns.set(root, standIn);
    Aspects.of(root).add(standIn);
  }
  synthesize(scope);

  const findings = stacks.flatMap((stack) => {
    const all = reviewsOf(stack);
    const own = reviewsOf(stack, standIns.get(root));
    return (own.length > 0 ? own : all).flatMap((review) => review.failures(stack, failOn));
  });
  if (findings.length > 0)
    fail(`${scope.node.path || 'The app'} has findings:`, [...new Set(findings)]);
}
