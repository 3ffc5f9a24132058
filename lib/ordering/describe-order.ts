import type { TerraformStack } from 'cdktf';
import type { Wait } from '../repair/edits';
import { StackOrdering } from './stack-ordering';

/** What waits for what in a stack, and why, as of its last synthesis. */
export function describeOrder(stack: TerraformStack): Wait[] {
  const waits = new Map<string, Wait>();
  for (const wait of StackOrdering.of(stack).proposals.flatMap((proposal) => proposal.waits)) {
    const key = `${wait.resource} ${wait.waitsFor}`;
    if (!waits.has(key)) waits.set(key, wait);
  }
  return [...waits.values()];
}
