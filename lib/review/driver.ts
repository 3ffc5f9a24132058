import { blockAddressOf } from '../terraform/addresses';
import type { Inventory } from '../hazards/inventory';
import { plannerRules } from '../hazards/own-rules';
import type { Finding } from '../analysis/verdicts';
import { plan } from '../repair/plan';
import type { Rule } from '../hazards/rule';
import { planStacks } from '../repair/between-stacks';

/** What these rules would report if nothing suppressed them. */
export function findingsDespiteSuppressions(
  inventories: readonly Inventory[],
  dependencies: ReadonlyMap<string, readonly string[]>,
  rules: readonly Rule[],
): Finding[] {
  if (rules.length === 0) return [];
  const options = { findingsOnly: true, overrulesSuppression: () => true };
  return [
    ...inventories.map((inventory) => plan(inventory, rules, options)),
    planStacks(inventories, dependencies, inventories.length > 1 ? rules : [], options),
  ].flatMap(({ findings, undecided, advice }) => [...findings, ...undecided, ...advice]);
}

/** The planner's own remarks follow from the edits of other rules, so their use cannot be told. */
export function isAuditable(rule: string): boolean {
  return !plannerRules.some(({ id }) => id === rule);
}

/** Tells whether suppressing a rule on a block spares it anything. */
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
  const used = new Set(
    findingsDespiteSuppressions(inventories, dependencies, suppressed).flatMap(
      ({ rule, stacks, resources }) =>
        stacks.flatMap((stack) => resources.map((at) => `${stack} ${blockAddressOf(at)} ${rule}`)),
    ),
  );
  return (stack, block, rule) => used.has(`${stack} ${block} ${rule}`) || !isAuditable(rule);
}
