import type { TerraformResource } from 'cdktf';
import { Order } from '../repair/order';
import type { Estate } from '../terraform/estate';
import { oncePer } from '../terraform/memoized';
import { StackOrdering } from './stack-ordering';
import { addressOf } from './stack-reader';

const orderOf = oncePer(({ blocks }: Estate) => Order.ofBlocks(blocks));

/**
 * Whether a data source would be read late, and what it forces replaced, if the resource waited for
 * anything more that has a pending change. It is known once the stack has been ordered.
 */
export function isObserved(resource: TerraformResource): boolean {
  const { estate } = StackOrdering.of(resource);
  if (!estate) return false;
  return orderOf(estate).watchers.isWatched(addressOf(resource), 'observer');
}
