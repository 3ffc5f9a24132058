// Which checks of some rules are worth running.
import { hazardOf, typesNamedBy } from '../hazards/compile';
import type { CompiledCheck, Hazard, Selection } from '../hazards/hazard';
import type { Inventory } from '../hazards/inventory';
import type { Rule } from '../hazards/rule';
import { append, sortedBy } from '../terraform/collections';
import { oncePer } from '../terraform/memoized';

export interface CheckOptions {
  /** @default every check of the rules */
  readonly only?: (check: CompiledCheck) => boolean;
}

type Checks = Pick<Hazard, 'queues' | 'orders' | 'timeouts' | 'twoStep' | 'unique'>;

const FIRMNESSES = ['needed', 'needed-unless-reversed', 'either-way'];

const rulesByType = oncePer((rules: readonly Rule[]) => {
  const index = new Map<string, Rule[]>();
  for (const rule of rules) for (const type of typesNamedBy(rule)) append(index, type, rule);
  return index;
});

/** Leaves out each check whose resource types the stacks lack, which takes no evaluation to tell. */
export function checksFor(
  inventories: readonly Inventory[],
  rules: readonly Rule[],
  { only = () => true }: CheckOptions,
): Checks {
  const index = rulesByType(rules);
  const present = new Set(['*']);
  for (const { types } of inventories) for (const type of types) present.add(type);
  const concerned = new Set<Rule>();
  for (const type of present) for (const rule of index.get(type) ?? []) concerned.add(rule);
  const hazards = sortedBy(concerned, ({ id }) => id).map(hazardOf);
  const isPresent = ({ types }: Selection) => types.some((type) => present.has(type));
  const gather = <C extends CompiledCheck>(checksOf: (hazard: Hazard) => readonly C[]) => {
    const checks: C[] = [];
    for (const hazard of hazards)
      for (const check of checksOf(hazard))
        if (check.selections.every(isPresent) && only(check)) checks.push(check);
    return checks;
  };
  return {
    queues: gather(({ queues }) => queues),
    // The firmest edges come first, so that every choice yields to them.
    orders: sortedBy(
      gather(({ orders }) => orders),
      ({ firmness }) => String(FIRMNESSES.indexOf(firmness)),
    ),
    timeouts: gather(({ timeouts }) => timeouts),
    twoStep: gather(({ twoStep }) => twoStep),
    unique: gather(({ unique }) => unique),
  };
}
