import { isBuiltIn } from '../providers';
import { sparedIn } from '../review/driver';
import { typingErrorsIn } from '../sources/unmatched-rules';
import { annotate } from './annotations';
import type { Pass, PassContext } from './pass';
import type { ReviewPass } from './review-pass';
import { stacksReviewedBy } from './reviews';

/** Warns of a review's rules and suppressions that match nothing. Call it on the turn of its last stack. */
export function warnOfUnmatched(review: ReviewPass, constructs: Pass, context: PassContext): void {
  const { survey, stack } = context;
  const stacks = stacksReviewedBy(review, survey.stacks);

  const ownRules = review.rules.filter((rule) => !isBuiltIn(rule));
  const inventories = stacks.map((each) => survey.readingOf(each).inventory);
  for (const warning of typingErrorsIn(ownRules, inventories)) annotate(stack, 'warning', warning);

  const suppressed = new Set(review.suppressions.entries.map(({ rule }) => rule));
  if (suppressed.size === 0) return;
  const runs = [
    review.request(context),
    review.request({ ...context, betweenStacks: true }),
    constructs.request(context),
  ];
  const rules = new Set(runs.flatMap((run) => run.rules).filter(({ id }) => suppressed.has(id)));
  review.suppressions.warnOfUnused(stacks, stack, sparedIn(survey, [...rules]));
}
