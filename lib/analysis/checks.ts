// Which checks of some rules are worth running.
import { hazardOf } from '../hazards/compile';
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

const indexOf = oncePer((rules: readonly Rule[]) => {
  const hazards = sortedBy(rules, ({ id }) => id).map(hazardOf);
  const bySelectedType = new Map<string, Selection[]>();
  for (const selection of hazards.flatMap(({ selections }) => selections))
    for (const type of selection.types) append(bySelectedType, type, selection);
  const all: Checks = {
    queues: hazards.flatMap(({ queues }) => queues),
    // The firmest edges come first, so that every choice yields to them.
    orders: sortedBy(
      hazards.flatMap(({ orders }) => orders),
      ({ firmness }) => String(FIRMNESSES.indexOf(firmness)),
    ),
    timeouts: hazards.flatMap(({ timeouts }) => timeouts),
    twoStep: hazards.flatMap(({ twoStep }) => twoStep),
    unique: hazards.flatMap(({ unique }) => unique),
  };
  return { all, bySelectedType };
});

/** Leaves out each check whose resource types the stacks lack, which takes no evaluation to tell. */
export function checksFor(
  inventories: readonly Inventory[],
  rules: readonly Rule[],
  { only = () => true }: CheckOptions,
): Checks {
  const concerned = new Set<Selection>();
  const { bySelectedType, all } = indexOf(rules);
  for (const type of ['*', ...inventories.flatMap(({ types }) => [...types])])
    for (const selection of bySelectedType.get(type) ?? []) concerned.add(selection);
  const isConcerned = (selection: Selection) => concerned.has(selection);
  const applies = (check: CompiledCheck) => check.selections.every(isConcerned) && only(check);
  return {
    queues: all.queues.filter(applies),
    orders: all.orders.filter(applies),
    timeouts: all.timeouts.filter(applies),
    twoStep: all.twoStep.filter(applies),
    unique: all.unique.filter(applies),
  };
}
