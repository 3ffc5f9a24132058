import { blockAddressOf } from '../terraform/addresses';
import { groupBy, sortedBy, sortedUnique } from '../terraform/collections';
import { Anchors, isAnchor } from '../repair/anchors';
import { reviewDoubts } from './doubts';
import { Findings, listed, type Observation, type WordingOptions } from './findings';
import type { Inventory } from '../hazards/inventory';
import { Matcher, type MatchOptions } from '../hazards/matching';
import { Order, type OrderOptions } from './order';
import { dependencyCycle, edgeIntoUnreadModule, observedAnchor } from '../hazards/own-rules';
import { nameOf, namesOf, partyOf } from './party';
import type { Plan, TimeoutEdit, Wait } from './plan';
import { follow } from './precedence';
import { type QueueOptions, Queues } from './queues';
import { isSeenByGate, meetings, requirements } from './requirements';
import { hazardOf } from '../hazards/compile';
import type {
  CompiledCheck,
  Hazard,
  OrderCheck,
  TimeoutCheck,
  TwoStepCheck,
  UniqueCheck,
} from '../hazards/hazard';
import type { Rule } from '../hazards/rule';
import { reviewTimeouts } from './timeouts';

export interface PlanOptions
  extends MatchOptions, QueueOptions, WordingOptions, Pick<OrderOptions, 'canEdit'> {
  /** The plans whose edits are made already. */
  readonly after?: readonly Pick<Plan, 'waits' | 'anchors'>[];
  /** The edges that a later run needs. No choice of this run stands in their way. */
  readonly reserved?: readonly Wait[];
  /** @default every check of the rules */
  readonly only?: (check: CompiledCheck) => boolean;
  /** Only the edges to or from these blocks are wanted. */
  readonly concerning?: ReadonlySet<string>;
}

const FIRMNESSES = ['needed', 'needed-unless-reversed', 'either-way'];

/** The wanted checks of one kind, by the ID of their rule. */
export function checksOf<C extends CompiledCheck>(
  rules: readonly Rule[],
  kind: (hazard: Hazard) => readonly C[],
  { only = () => true }: PlanOptions,
): C[] {
  return sortedBy(rules, ({ id }) => id)
    .map(hazardOf)
    .flatMap(kind)
    .filter(only);
}

/** The firmest edges come first, so that every choice yields to them. */
export function ordersOf(rules: readonly Rule[], options: PlanOptions): OrderCheck[] {
  const checks = checksOf(rules, ({ orders }) => orders, options);
  return sortedBy(checks, ({ firmness }) => String(FIRMNESSES.indexOf(firmness)));
}

/** Finds the hazards in one stack, and the fewest edits that repair them. */
export function plan(
  inventory: Inventory,
  rules: readonly Rule[],
  options: PlanOptions = {},
): Plan {
  return new Planner(inventory, options).plan(rules);
}

class Planner {
  private readonly order: Order;
  private readonly anchors: Anchors;
  private readonly findings: Findings;
  private readonly queues: Queues;
  private readonly timeouts = new Map<string, TimeoutEdit>();

  constructor(
    private readonly inventory: Inventory,
    private readonly options: PlanOptions,
  ) {
    const { after = [], canEdit } = options;
    const earlier = after.flatMap(({ waits }) => waits).filter(({ added }) => added);
    this.order = Order.of(inventory.estate, { earlier, canEdit });
    this.anchors = new Anchors(
      inventory,
      this.order,
      after.flatMap(({ anchors }) => anchors),
    );
    this.queues = new Queues(this.order, this.anchors, options);
    this.findings = new Findings([inventory.name], options);
  }

  plan(rules: readonly Rule[]): Plan {
    const { order, findings, options } = this;
    const cycle = order.cycle();
    if (cycle) {
      const problem = `These wait for each other in a cycle: ${cycle.join(' -> ')}.`;
      const resources = cycle.slice(1);
      findings.add(dependencyCycle, {
        resources,
        problem,
        repairable: false,
        state: 'contradiction',
      });
    } else this.runChecks(rules);

    const waits = options.findingsOnly ? [] : order.waits();
    this.warnOfUnreadModules(waits);
    const harmfulAnchors = cycle ? [] : this.reportObservedAnchors();
    return {
      ...findings.verdicts(),
      queues: options.findingsOnly ? [] : this.queues.all,
      waits,
      anchors: this.anchors.edits,
      harmfulAnchors,
      timeouts: sortedBy(this.timeouts.values(), ({ resource }) => resource),
      locks: sortedBy(this.queues.locks.values(), ({ resource }) => resource),
    };
  }

  private runChecks(rules: readonly Rule[]): void {
    const { inventory, options } = this;
    const run = <C extends CompiledCheck>(
      checks: readonly C[],
      review: (check: C, matcher: Matcher) => Observation[],
    ) => {
      for (const check of checks) {
        const matcher = new Matcher([inventory], check.rule, options);
        for (const observation of review(check, matcher))
          this.findings.add(
            check.rule,
            check.isAdvice && !matcher.enforcing ? asAdvice(observation, check) : observation,
          );
      }
    };
    const of = <C extends CompiledCheck>(kind: (hazard: Hazard) => readonly C[]) =>
      checksOf(rules, kind, options);

    const orders = groupBy(ordersOf(rules, options), ({ firmness }) => firmness === 'either-way');
    run(orders.get(false) ?? [], this.orderSides.bind(this));
    this.order.reserve(options.reserved ?? []);
    run(orders.get(true) ?? [], this.orderSides.bind(this));
    run(
      of(({ queues }) => queues),
      (check, matcher) => this.queues.plan(matcher, check),
    );
    run(
      of(({ timeouts }) => timeouts),
      this.setTimeouts.bind(this),
    );
    run(
      of(({ twoStep }) => twoStep),
      needSecondStep,
    );
    run(
      of(({ unique }) => unique),
      duplicates,
    );
  }

  private setTimeouts(check: TimeoutCheck, matcher: Matcher): Observation[] {
    const { observations, edits } = reviewTimeouts(
      check,
      matcher.select(check.resources).map(({ resource }) => resource),
      (block) => this.order.canEdit(block),
    );
    for (const edit of edits) this.timeouts.set(`${edit.resource} ${edit.operation}`, edit);
    return observations;
  }

  private orderSides(check: OrderCheck, matcher: Matcher): Observation[] {
    const { order, options } = this;
    const groups = meetings(matcher, check);
    const byGate = groupBy(groups, ({ matches }) => isSeenByGate(matcher, check, matches));
    const observations = [...byGate].flatMap(([gateHelps, some]) => {
      if (options.onlyReported && options.gate && gateHelps) return [];
      const { findingsOnly, concerning } = options;
      const how = {
        ...check,
        order,
        findingsOnly,
        concerning,
        gateHelps,
      };
      return requirements(some, partyOf).flatMap((requirement) => follow(requirement, how));
    });
    const doubts =
      check.shareLock || (check.isAdvice && !matcher.enforcing)
        ? []
        : reviewDoubts(groups, order.given, (a, b) => a.waits !== b.waits);
    return [...observations, ...doubts];
  }

  private isSuppressed({ id }: Rule, block: string): boolean {
    const marks = this.inventory.estate.blocks.get(block)?.suppressions;
    return marks?.has(id) === true || this.options.ignores?.(id, block) === true;
  }

  private warnOfUnreadModules(waits: readonly Wait[]): void {
    for (const { resource, waitsFor, added } of waits) {
      if (!added || isAnchor(waitsFor)) continue;
      const module = this.order.watchers.riskedBy(resource, waitsFor);
      const resources = [resource, waitsFor];
      if (!module || resources.some((at) => this.isSuppressed(edgeIntoUnreadModule, at))) continue;
      const problem = `${resource} now waits for ${waitsFor}, and is used by ${module.address}, which could not be read.`;
      this.findings.add(edgeIntoUnreadModule, {
        resources,
        problem,
        repairable: false,
        state: 'advice',
        severity: 'warning',
      });
    }
  }

  private reportObservedAnchors(): string[] {
    const harmful = this.anchors
      .harmful()
      .filter((address) => !this.isSuppressed(observedAnchor, address));
    for (const address of harmful) {
      const observer = this.order.watchers.observerOf(address)?.address ?? '';
      const problem = `${observer} waits for ${address}.`;
      this.findings.add(observedAnchor, { resources: [address], problem, repairable: true });
    }
    return harmful;
  }
}

function asAdvice(observation: Observation, { note }: CompiledCheck): Observation {
  const problem = note ? `${observation.problem} ${note}` : observation.problem;
  return { ...observation, problem, state: 'advice', severity: undefined };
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
