// A change that waits in the gate takes up one of the engine's slots. These count how many can.
import type { Catalogue } from '../../hazards/catalogue';
import type { Estate } from '../../terraform/estate';
import type { KnownPlan } from '../plan/known-plan';
import { queuesIn } from './planned-claims';
import { prerequisitesIn } from './prerequisites';
import { factsOf } from './progress';

/** What a block is taken to have whose `count` or `for_each` is unknown. */
const UNKNOWN_COUNT = 100;

/** Those that share a parent with another, or have a prerequisite. */
export function mayWaitInPlan(plan: KnownPlan, catalogue: Catalogue): number {
  const facts = factsOf(plan, catalogue);
  const held = [...prerequisitesIn(facts).keys()].map((step) => step.replace(/^\w+ of /, ''));
  return new Set([...queuesIn(facts).queueLengths.keys(), ...held]).size;
}

/** The source does not tell what will change, so this is every instance of a type that can wait. */
export function mayWaitInSource(
  source: Estate,
  types: readonly string[],
  catalogue: Catalogue,
): number {
  const isHeld = (type: string) =>
    catalogue
      .about(type)
      .some(
        ({ types: all, failingTypes }) =>
          all.includes(type) && types.some((other) => failingTypes.includes(other)),
      );
  return types
    .filter(isHeld)
    .flatMap((type) => source.instances(type))
    .reduce((sum, { repetition }) => sum + (repetition ? UNKNOWN_COUNT : 1), 0);
}
