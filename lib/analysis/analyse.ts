import { hazardOf } from '../hazards/compile';
import type {
  CompiledCheck,
  Hazard,
  OrderCheck,
  QueueCheck,
  TwoStepCheck,
  UniqueCheck,
} from '../hazards/hazard';
import type { Inventory } from '../hazards/inventory';
import { Matcher, type MatchOptions } from '../hazards/matching';
import type { Rule } from '../hazards/rule';
import { blockAddressOf } from '../terraform/addresses';
import { groupBy, sortedBy, sortedUnique } from '../terraform/collections';
import type { DependencyGraph } from '../terraform/dependency-graph';
import { contentions } from './contention';
import { reviewDoubts } from './doubts';
import { listed, type Observation } from './findings';
import { type GapOptions, gapsIn } from './gaps';
import type { Analysis, OrderNeed, Origin, QueueNeed } from './needs';
import { nameOf, namesOf, partyOf } from './party';
import { reviewQueue } from './queue-review';
import { isSeenByGate, meetings, requirements } from './requirements';
import { shortfallsOf } from './timeouts';

export interface AnalysisOptions extends MatchOptions, GapOptions {
  /** @default every check of the rules */
  readonly only?: (check: CompiledCheck) => boolean;
}

const FIRMNESSES = ['needed', 'needed-unless-reversed', 'either-way'];

/** The wanted checks of one kind, by the ID of their rule. */
export function checksOf<C extends CompiledCheck>(
  rules: readonly Rule[],
  kind: (hazard: Hazard) => readonly C[],
  { only = () => true }: AnalysisOptions,
): C[] {
  return sortedBy(rules, ({ id }) => id)
    .map(hazardOf)
    .flatMap(kind)
    .filter(only);
}

/** The firmest edges come first, so that every choice yields to them. */
export function ordersOf(rules: readonly Rule[], options: AnalysisOptions): OrderCheck[] {
  const checks = checksOf(rules, ({ orders }) => orders, options);
  return sortedBy(checks, ({ firmness }) => String(FIRMNESSES.indexOf(firmness)));
}

/**
 * Finds the hazards in one root module.
 * @param given the order that it is sure to have
 */
export function analyse(
  inventory: Inventory,
  rules: readonly Rule[],
  given: DependencyGraph,
  options: AnalysisOptions,
): Analysis {
  const observations: [Origin, Observation][] = [];
  const subjectOf = <C extends CompiledCheck>(check: C): Subject<C> => {
    const matcher = new Matcher([inventory], check.rule, options);
    const isAdvice = check.isAdvice && !matcher.enforcing;
    const observe = (found: readonly Observation[]) => {
      for (const observation of found) observations.push([{ check, isAdvice }, observation]);
    };
    return { check, isAdvice, matcher, given, observe };
  };
  const subjectsOf = <C extends CompiledCheck>(kind: (hazard: Hazard) => readonly C[]) =>
    checksOf(rules, kind, options).map(subjectOf);

  for (const { check, matcher, observe } of subjectsOf(({ twoStep }) => twoStep))
    observe(needSecondStep(check, matcher));
  for (const { check, matcher, observe } of subjectsOf(({ unique }) => unique))
    observe(duplicates(check, matcher));
  return {
    orders: ordersOf(rules, options).flatMap((check) => orderNeeds(subjectOf(check), options)),
    queues: subjectsOf(({ queues }) => queues).map(queueNeed),
    timeouts: subjectsOf(({ timeouts }) => timeouts).map(({ check, isAdvice, matcher }) => ({
      check,
      isAdvice,
      shortfalls: matcher
        .select(check.resources)
        .flatMap(({ resource }) => shortfallsOf(check, resource)),
    })),
    observations,
  };
}

/** One check, with all that it takes to run it. */
interface Subject<C extends CompiledCheck> extends Origin<C> {
  readonly matcher: Matcher;
  readonly given: DependencyGraph;
  readonly observe: (found: readonly Observation[]) => void;
}

function orderNeeds(
  { check, isAdvice, matcher, given, observe }: Subject<OrderCheck>,
  options: GapOptions,
): OrderNeed[] {
  const groups = meetings(matcher, check);
  if (!check.shareLock && !isAdvice)
    observe(reviewDoubts(groups, given, (a, b) => a.waits !== b.waits));
  const byGate = groupBy(groups, ({ matches }) => isSeenByGate(matcher, check, matches));
  return [...byGate].map(([gateHelps, some]) => ({
    check,
    isAdvice,
    gateHelps,
    gaps: requirements(some, partyOf).flatMap((each) => gapsIn(each, check, given, options)),
  }));
}

function queueNeed({ check, isAdvice, matcher, given, observe }: Subject<QueueCheck>): QueueNeed {
  const queues = contentions(matcher, check).map((queue) => {
    const trouble = reviewQueue(queue, check.concurrency, given);
    const gateHelps =
      trouble && queue.matches.every((match) => matcher.isSeenByGate(match, check.members));
    return { ...queue, trouble, gateHelps };
  });
  if (!isAdvice)
    observe(
      reviewDoubts(
        queues.filter(({ lock }) => !lock),
        given,
      ),
    );
  return {
    check,
    isAdvice,
    isEnforced: matcher.enforcing,
    queues,
    queuesIn: (reading) => contentions(matcher.over([reading]), check),
  };
}

function needSecondStep(check: TwoStepCheck, matcher: Matcher): Observation[] {
  return matcher.select(check.resources).map(({ resource }) => {
    const others = sortedUnique(check.alongWith?.(resource).map(nameOf) ?? []);
    return {
      resources: [nameOf(resource), ...others],
      problem: `${[nameOf(resource), check.problem, listed(others)].join(' ').trimEnd()}.`,
      repairable: false,
    };
  });
}

function duplicates(check: UniqueCheck, matcher: Matcher): Observation[] {
  // Whether a block with count or for_each has an instance may be decided at the apply.
  const certain = matcher.select(check.names).filter(({ resource: { instance } }) => {
    const { address, conditions, repetition } = instance;
    return address === blockAddressOf(address) && !conditions && !repetition;
  });
  // Two provider configurations may serve two subscriptions, even where neither says which.
  return [...groupBy(certain, ({ resource }) => resource.provider).values()]
    .flatMap((matches) => matcher.byParent(matches))
    .filter(({ matches }) => matches.length > 1)
    .map(({ name, matches }) => {
      const resources = namesOf(matches.map(({ resource }) => resource));
      const problem = `"${name}" is taken twice, by ${listed(resources)}.`;
      return { resources, problem, repairable: false, state: 'contradiction' };
    });
}
