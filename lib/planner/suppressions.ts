import { blockAddressOf } from '../terraform/addresses';
import type { Inventory } from './inventory';
import { plannerRules } from './own-rules';
import { plan } from './planner';
import type { Rule } from './rule';
import { planStacks } from './stack-planner';

/**
 * Tells whether suppressing a rule on a block spares it anything. It plans again, with only the
 * rules that are suppressed somewhere, as if they were not.
 */
export function suppressionsInUse(
  inventories: readonly Inventory[],
  dependencies: ReadonlyMap<string, readonly string[]>,
  rules: readonly Rule[],
): (stack: string, block: string, rule: string) => boolean {
  const ids = new Set(
    inventories.flatMap(({ estate }) =>
      [...estate.blocks.values()].flatMap(({ suppressions }) => [...(suppressions?.keys() ?? [])]),
    ),
  );
  const suppressed = rules.filter(({ id }) => ids.has(id));
  const options = { findingsOnly: true, overrulesSuppression: () => true };
  const verdicts =
    suppressed.length === 0
      ? []
      : [
          ...inventories.map((inventory) => plan(inventory, suppressed, options)),
          planStacks(inventories, dependencies, inventories.length > 1 ? suppressed : [], options),
        ];
  const used = new Set(
    verdicts
      .flatMap(({ findings, undecided, advice }) => [...findings, ...undecided, ...advice])
      .flatMap(({ rule, stacks, resources }) =>
        stacks.flatMap((stack) => resources.map((at) => `${stack} ${blockAddressOf(at)} ${rule}`)),
      ),
  );
  // The planner's own remarks follow from the edits of other rules, which were not made here.
  return (stack, block, rule) =>
    used.has(`${stack} ${block} ${rule}`) || plannerRules.some(({ id }) => id === rule);
}
