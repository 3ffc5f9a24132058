import type { TerraformResource } from 'cdktf';
import { Order } from '../repair/order';
import type { Estate } from '../terraform/estate';
import { StackOrdering } from './stack-ordering';
import { addressOf } from './stack-reader';

const orders = new WeakMap<Estate, Order>();

/**
 * Whether a data source would be read late, and what it forces replaced, if the resource waited for
 * anything more that has a pending change. It is known once the stack has been ordered.
 */
export function isObserved(resource: TerraformResource): boolean {
  const { estate } = StackOrdering.of(resource);
  if (!estate) return false;
  const order = orders.get(estate) ?? Order.ofBlocks(estate.blocks);
  orders.set(estate, order);
  return order.watchers.isWatched(addressOf(resource), 'observer');
}
