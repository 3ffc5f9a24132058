import type { CompiledCheck, OrderCheck, QueueCheck } from '../hazards/hazard';
import type { Inventory } from '../hazards/inventory';
import type { Matcher } from '../hazards/matching';
import type { ParentGroup } from '../hazards/parents';
import type { Rule } from '../hazards/rule';
import type { DependencyGraph } from '../terraform/dependency-graph';
import type { AnalysisOptions } from './analyse';
import { checksFor } from './checks';
import { type Contention, contentions } from './contention';
import { gateHolds, namesParentItself } from './gate-cures';
import { meetings, type SidedMatch, sideOf } from './requirements';
import { type SharedParent, StackMatcher } from './stack-parents';

/** What one check finds on a parent that several stacks share. */
type Shared<C, G> = SharedParent<G> & { readonly check: C; readonly gateHelps: boolean };
export type SharedOrder = Shared<OrderCheck, ParentGroup<SidedMatch>>;
export type SharedQueue = Shared<QueueCheck, Contention>;

/** @param given the order between the stacks */
export function analyseStacks(
  inventories: readonly Inventory[],
  rules: readonly Rule[],
  given: DependencyGraph,
  options: AnalysisOptions,
): { orders: SharedOrder[]; queues: SharedQueue[] } {
  const shared = <C extends CompiledCheck, G extends ParentGroup>(
    check: C,
    find: (matcher: Matcher, check: C) => G[],
    isSeen: (parent: G) => boolean,
  ): Shared<C, G>[] => {
    const matcher = new StackMatcher(inventories, check.rule, given, options);
    if (check.isAdvice && !matcher.enforcing) return [];
    return find(matcher, check).map((parent) => ({
      ...parent,
      check,
      gateHelps: gateHolds(check, parent.matches, options) && isSeen(parent),
    }));
  };
  const { orders, queues } = checksFor(inventories, rules, options);
  return {
    orders: orders.flatMap((check) =>
      // Applies take turns with each other, but none waits for another to come.
      shared(
        check,
        meetings,
        ({ matches }) =>
          !check.isDirected &&
          matches.every((match) => namesParentItself(match, sideOf(check, match.waits))),
      ),
    ),
    queues: queues.flatMap((check) =>
      shared(check, contentions, ({ matches }) =>
        matches.every((match) => namesParentItself(match, check.members)),
      ),
    ),
  };
}
