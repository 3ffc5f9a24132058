import { Anchors } from './anchors';
import { groupBy, sortedBy, sortedUnique } from '../terraform/collections';
import { contentions } from './contention';
import { Findings, listed, type Observation } from './findings';
import type { Inventory } from './inventory';
import { Matcher } from './matching';
import { Order } from './order';
import type { Plan, Queue, TimeoutEdit } from './plan';
import { follow, precedences, requirements } from './precedence';
import { reviewDoubts, reviewQueue } from './queue-review';
import { chainQueue } from './queues';
import type { Resource } from './resource';
import type { Check, MustBeUniqueProps, Rule, TakesTurnsProps } from './rule';
import { reviewTimeouts } from './timeouts';

export interface PlanOptions {
  /**
   * Marks the resources of constructs. Only their parents are then ordered, always, and whatever
   * is suppressed.
   */
  readonly isEnforced?: (resource: Resource, rule: Rule) => boolean;
  /** Leaves queues unchained, for a caller that makes no edits. The findings are the same. */
  readonly findingsOnly?: boolean;
}

/** Reported when the configuration has a cycle of its own, which leaves nothing to plan. */
export const dependencyCycle: Rule = {
  id: 'dependency-cycle',
  severity: 'error',
  cause: 'Terraform refuses a configuration in which a resource waits for itself.',
  error: 'Error: Cycle',
  remedy: 'Remove one of the references or depends_on entries on the path.',
  checks: [],
};

/** The checks of all rules. Required edges come first, so that chains yield to them. */
export function checksOf(rules: readonly Rule[]): { rule: Rule; check: Check }[] {
  const checks = rules.flatMap((rule) => rule.checks.map((check) => ({ rule, check })));
  return sortedBy(
    checks,
    ({ rule, check }) => `${check.shape === 'must-follow' ? 0 : 1}${rule.id}`,
  );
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
  private readonly queues: Queue[] = [];
  private readonly timeouts = new Map<string, TimeoutEdit>();

  constructor(
    private readonly inventory: Inventory,
    private readonly options: PlanOptions,
  ) {
    this.order = Order.of(inventory.configuration);
    this.anchors = new Anchors(inventory.configuration);
    this.findings = new Findings([inventory.name]);
  }

  plan(rules: readonly Rule[]): Plan {
    const cycle = this.order.given.cycle();
    if (cycle) {
      const problem = `These wait for each other in a cycle: ${cycle.join(' -> ')}.`;
      this.findings.add(dependencyCycle, { resources: cycle.slice(1), problem, repairable: false });
    } else {
      for (const { rule, check } of checksOf(rules)) {
        const matcher = new Matcher([this.inventory], rule, check, this.options.isEnforced);
        for (const observation of this.run(rule, check, matcher))
          this.findings.add(rule, observation);
      }
    }
    return {
      findings: this.findings.all(),
      queues: this.queues,
      waits: this.order.waits(),
      anchors: this.anchors.edits,
      timeouts: sortedBy(this.timeouts.values(), ({ resource }) => resource),
    };
  }

  private run(rule: Rule, check: Check, matcher: Matcher): Observation[] {
    switch (check.shape) {
      case 'must-follow':
        return requirements(precedences(matcher, check), ({ address }) => address).flatMap(
          ([dependent, prerequisites]) => follow(rule, check, dependent, prerequisites, this.order),
        );
      case 'takes-turns':
        return this.takeTurns(rule, check, matcher);
      case 'needs-timeout':
        return matcher.meeting(check.resources).flatMap((resource) => {
          const { observations, edits } = reviewTimeouts(check, resource);
          for (const edit of edits) this.timeouts.set(`${edit.resource} ${edit.operation}`, edit);
          return observations;
        });
      case 'after-create':
        return matcher.meeting(check.resources).map(({ address }) => ({
          resources: [address],
          problem: `${address} cannot be created this way in one step.`,
          repairable: false,
        }));
      case 'must-be-unique':
        return duplicates(check, matcher);
    }
  }

  private takeTurns(rule: Rule, check: TakesTurnsProps, matcher: Matcher): Observation[] {
    const { order, anchors } = this;
    const concurrency = check.concurrency ?? 1;
    const queues = contentions(matcher, check);
    const observations = queues.flatMap((queue) => {
      const found = reviewQueue(queue, concurrency, order.given);
      const lockSuffices =
        queue.lock && !matcher.enforcing && !found.some((each) => each.repairable);
      if (!lockSuffices && !this.options.findingsOnly) {
        this.queues.push(chainQueue(rule, queue, check, order, anchors));
      }
      return found;
    });
    return [...observations, ...reviewDoubts(queues, order.given)];
  }
}

function duplicates(check: MustBeUniqueProps, matcher: Matcher): Observation[] {
  // A block with count or for_each may have no instance at all.
  const certain = matcher.select(check.names).filter(({ resource }) => !resource.instance);
  // Two provider configurations may serve two subscriptions, even where neither says which.
  return [...groupBy(certain, ({ resource }) => resource.provider).values()]
    .flatMap((matches) => matcher.byParent(matches))
    .filter(({ matches }) => matches.length > 1)
    .map(({ name, matches }) => {
      const resources = sortedUnique(matches.map(({ resource }) => resource.address));
      return {
        resources,
        problem: `"${name}" is taken twice, by ${listed(resources)}.`,
        repairable: false,
      };
    });
}
