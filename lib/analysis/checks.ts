// Which checks of some rules are worth running.
import { hazardOf } from '../hazards/compile';
import type { CompiledCheck, Hazard } from '../hazards/hazard';
import type { Inventory } from '../hazards/inventory';
import type { Rule } from '../hazards/rule';
import { sortedBy } from '../terraform/collections';
import { oncePer } from '../terraform/memoized';

export interface CheckOptions {
  /** @default every check of the rules */
  readonly only?: (check: CompiledCheck) => boolean;
}

type Checks = Pick<Hazard, 'queues' | 'orders' | 'timeouts' | 'twoStep' | 'unique'>;

const FIRMNESSES = ['needed', 'needed-unless-reversed', 'either-way'];

/** By the ID of their rule, but the firmest edges come first, so that every choice yields to them. */
const checksOf = oncePer((rules: readonly Rule[]): Checks => {
  const hazards = sortedBy(rules, ({ id }) => id).map(hazardOf);
  return {
    queues: hazards.flatMap(({ queues }) => queues),
    orders: sortedBy(
      hazards.flatMap(({ orders }) => orders),
      ({ firmness }) => String(FIRMNESSES.indexOf(firmness)),
    ),
    timeouts: hazards.flatMap(({ timeouts }) => timeouts),
    twoStep: hazards.flatMap(({ twoStep }) => twoStep),
    unique: hazards.flatMap(({ unique }) => unique),
  };
});

/** Leaves out each check whose resource types the stacks lack, which takes no evaluation to tell. */
export function checksFor(
  inventories: readonly Inventory[],
  rules: readonly Rule[],
  { only = () => true }: CheckOptions,
): Checks {
  const present = new Set(inventories.flatMap((inventory) => inventory.types()));
  const isPresent = (type: string) => type === '*' || present.has(type);
  const applies = (check: CompiledCheck) =>
    check.selections.every(({ types }) => types.some(isPresent)) && only(check);
  const { queues, orders, timeouts, twoStep, unique } = checksOf(rules);
  return {
    queues: queues.filter(applies),
    orders: orders.filter(applies),
    timeouts: timeouts.filter(applies),
    twoStep: twoStep.filter(applies),
    unique: unique.filter(applies),
  };
}
