// Which `SafeOrdering`s a stack has. It may be read for another stack's sake before any has visited it.
import { Aspects, type IAspect, type TerraformStack } from 'cdktf';
import { append } from '../terraform/collections';
import { oncePer } from '../terraform/memoized';
import type { ReviewPass } from './review-pass';

const reviewsByAspect = new WeakMap<IAspect, ReviewPass>();

export function registerReview(aspect: IAspect, pass: ReviewPass): void {
  reviewsByAspect.set(aspect, pass);
}

/** The passes of the `SafeOrdering`s that visit a stack. */
export function reviewsOf(stack: TerraformStack, except?: IAspect): ReviewPass[] {
  return Aspects.of(stack)
    .all.filter((aspect) => aspect !== except)
    .flatMap((aspect) => reviewsByAspect.get(aspect) ?? []);
}

const stacksByReview = oncePer((stacks: readonly TerraformStack[]) => {
  const index = new Map<ReviewPass, TerraformStack[]>();
  for (const stack of stacks) for (const review of reviewsOf(stack)) append(index, review, stack);
  return index;
});

export function stacksReviewedBy(
  review: ReviewPass,
  all: readonly TerraformStack[],
): readonly TerraformStack[] {
  return stacksByReview(all).get(review) ?? [];
}

/** Whether no later stack has this review. */
export function isLastOf(
  review: ReviewPass,
  stack: TerraformStack,
  all: readonly TerraformStack[],
): boolean {
  return (stacksReviewedBy(review, all).at(-1) ?? stack) === stack;
}
