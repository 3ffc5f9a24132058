import { blockAddressOf } from '../terraform/addresses';
import { groupBy, sortedBy } from '../terraform/collections';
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
import {
  firmnessOf,
  isSeenByGate,
  isTwoSided,
  meetings,
  requirements,
  type TwoSided,
} from './requirements';
import type { Check, MustBeUniqueProps, NeedsTimeoutProps, Rule } from '../hazards/rule';
import { reviewTimeouts } from './timeouts';

export interface PlanOptions
  extends MatchOptions, QueueOptions, WordingOptions, Pick<OrderOptions, 'canEdit'> {
  /** The plans whose edits are made already. */
  readonly after?: readonly Pick<Plan, 'waits' | 'anchors'>[];
  /** The edges that a later run needs. No choice of this run stands in their way. */
  readonly reserved?: readonly Wait[];
  /** Only the edges to or from these blocks are wanted. */
  readonly concerning?: ReadonlySet<string>;
}

const FIRMNESSES = ['needed', 'needed-unless-reversed', 'either-way'];

/** The checks of all rules. The firmest edges come first, so that every choice yields to them. */
export function checksOf(rules: readonly Rule[]): { rule: Rule; check: Check }[] {
  const checks = rules.flatMap((rule) => rule.checks.map((check) => ({ rule, check })));
  const rank = (check: Check) =>
    isTwoSided(check) ? FIRMNESSES.indexOf(firmnessOf(check)) : FIRMNESSES.length;
  return sortedBy(checks, ({ rule, check }) => `${rank(check)}${rule.id}`);
}

/** The rules with only those checks that have a direction, to which a chain should yield. */
export function directedIn(rules: readonly Rule[]): Rule[] {
  return rules.map((rule) => ({
    ...rule,
    checks: rule.checks.filter(isTwoSided),
  }));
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
    }
    const checks = cycle ? [] : checksOf(rules);
    const firstChoice = checks.find(({ check }) => check.shape !== 'must-follow');
    for (const { rule, check } of checks) {
      if (check === firstChoice?.check) order.reserve(options.reserved ?? []);
      const matcher = new Matcher([this.inventory], rule, check, options);
      for (const observation of this.run(check, matcher)) findings.add(rule, observation);
    }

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

  private run(check: Check, matcher: Matcher): Observation[] {
    switch (check.shape) {
      case 'must-follow':
      case 'keeps-apart':
        return this.orderSides(check, matcher);
      case 'takes-turns':
        return this.queues.plan(matcher, check);
      case 'needs-timeout':
        return this.setTimeouts(check, matcher);
      case 'after-create':
        return matcher.meeting(check.resources).map((resource) => ({
          resources: [nameOf(resource)],
          problem: `${nameOf(resource)} ${check.problem ?? 'cannot be created this way in one step'}.`,
          repairable: false,
        }));
      case 'must-be-unique':
        return duplicates(check, matcher);
    }
  }

  private setTimeouts(check: NeedsTimeoutProps, matcher: Matcher): Observation[] {
    const { observations, edits } = reviewTimeouts(
      check,
      matcher.meeting(check.resources),
      (block) => this.order.canEdit(block),
    );
    const isAdvice = matcher.rule.precaution === true;
    for (const edit of isAdvice && this.options.onlyReported ? [] : edits)
      this.timeouts.set(`${edit.resource} ${edit.operation}`, edit);
    return observations.map((each) => ({ ...each, state: isAdvice ? 'advice' : undefined }));
  }

  private orderSides(check: TwoSided, matcher: Matcher): Observation[] {
    const { order, options } = this;
    const groups = meetings(matcher, check);
    const byGate = groupBy(groups, ({ matches }) => isSeenByGate(matcher, check, matches));
    const observations = [...byGate].flatMap(([gateHelps, some]) => {
      if (options.onlyReported && options.gate && gateHelps) return [];
      const { findingsOnly, concerning } = options;
      const how = {
        ...(check.shape === 'must-follow' && check),
        rule: matcher.rule,
        firmness: firmnessOf(check),
        order,
        findingsOnly,
        concerning,
        gateHelps,
      };
      return requirements(some, partyOf).flatMap((requirement) => follow(requirement, how));
    });
    if (matcher.rule.precaution && !matcher.enforcing)
      return observations.map((each) => ({ ...each, state: 'advice', severity: undefined }));
    const doubts = check.shareLock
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

function duplicates(check: MustBeUniqueProps, matcher: Matcher): Observation[] {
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
