import type { Rule } from '../graph/rule';
import { aksNodePoolsSharedVnet, aksNodePoolSubnetQueue } from './aks-node-pools';
import { kustoClusterWrites } from './kusto';

/** Every hazard that `SafeOrdering` and `safe-order` look for. */
export const builtInRules: readonly Rule[] = [
  kustoClusterWrites,
  aksNodePoolSubnetQueue,
  aksNodePoolsSharedVnet,
];
