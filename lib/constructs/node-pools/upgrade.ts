// In the first plan after an upgrade all stamps are new, as they are in a first apply, so they cannot
// show that a pool is replaced. Two marks can, since what exists already ignores its mark: the anchor
// that ends the pools' queue then lacks one, and a pool that the plan creates has one.
import type { KubernetesClusterNodePool } from '@cdktf/provider-azurerm/lib/kubernetes-cluster-node-pool';
import { Aspects, Lazy, TerraformResource, type TerraformStack } from 'cdktf';
import { addressOf, argumentsOf } from '../../ordering/stack-reader';
import { oncePer } from '../../terraform/memoized';
import { ignoreChanges } from '../shared/lifecycle';

/** The provider's own timeout for a read, spelled as nobody would. */
const POOL_MARK = '5m0s';

/** By the address of a pool, that of the anchor which ends its queue. Pools on lanes have none. */
const endsIn = oncePer((stack: TerraformStack) => {
  const ends = new Map<string, string>();
  Aspects.of(stack).add({
    visit(node) {
      if (node === stack) ends.clear();
      if (!(node instanceof TerraformResource) || !node.node.id.startsWith('safe_order_end_'))
        return;
      const { members = '' } = (argumentsOf(node).input ?? {}) as { members?: string };
      if (!members.includes('_node_pool.')) return;
      node.addOverride('triggers_replace', 'marked');
      ignoreChanges(node, ['triggers_replace']);
      for (const member of members.split(',')) ends.set(member, addressOf(node));
    },
  });
  return ends;
});

/** @param needsMark it has a size to keep and a suffix, without which no pool is replaced unnoticed */
export function markForUpgrade(pool: KubernetesClusterNodePool, needsMark: boolean): void {
  endsIn(pool.cdktfStack);
  if (!needsMark || pool.timeouts.readInput !== undefined) return;
  pool.timeouts.read = POOL_MARK;
  ignoreChanges(pool, ['timeouts.read']);
}

/** A token for whether a pool has its mark, and the anchor of its queue has none. */
export function isNewInOldQueue(pool: TerraformResource): string {
  const produce = () => {
    const end = endsIn(pool.cdktfStack).get(addressOf(pool));
    const isMarked = `try(${addressOf(pool)}.timeouts.read, "") == "${POOL_MARK}"`;
    return end === undefined ? '${false}' : `\${${end}.triggers_replace == null && ${isMarked}}`;
  };
  return Lazy.stringValue({ produce });
}
