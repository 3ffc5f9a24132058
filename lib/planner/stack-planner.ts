import { sortedUnique } from '../terraform/collections';
import { contentions } from './contention';
import { Findings, listed } from './findings';
import type { Inventory } from './inventory';
import { Matcher } from './matching';
import { Order } from './order';
import type { Plan } from './plan';
import { checksOf, type PlanOptions } from './planner';
import { follow, precedences, requirements } from './precedence';
import type { Resource } from './resource';
import type { MustFollowProps, Rule, TakesTurnsProps } from './rule';

const stackOf = (resource: Resource) => resource.inventory.name;
const addressesOf = (resources: readonly Resource[]) =>
  sortedUnique(resources.map(({ address }) => address));

/**
 * Finds the hazards between stacks. `depends_on` cannot cross them, so the waits that it returns
 * are between whole stacks.
 */
export function planStacks(
  inventories: readonly Inventory[],
  dependencies: ReadonlyMap<string, readonly string[]>,
  rules: readonly Rule[],
  options: PlanOptions = {},
): Pick<Plan, 'findings' | 'waits'> {
  const order = new Order();
  const findings = new Findings([]);
  for (const [stack, earlier] of dependencies)
    for (const other of earlier) order.assume(stack, other);

  for (const { rule, check } of checksOf(rules)) {
    const matcher = new Matcher(inventories, rule, check, options.isEnforced);
    if (check.shape === 'must-follow') followStacks(rule, check, matcher, order, findings);
    if (check.shape === 'takes-turns') chainStacks(rule, check, matcher, order, findings);
  }
  return { findings: findings.all(), waits: order.waits() };
}

function followStacks(
  rule: Rule,
  check: MustFollowProps,
  matcher: Matcher,
  order: Order,
  findings: Findings,
): void {
  for (const group of precedences(matcher, check)) {
    for (const [stack, earlier] of requirements([group], stackOf)) {
      for (const observation of follow(rule, check, stack, earlier, order)) {
        const stacks = observation.resources;
        const dependents = group.dependents.filter((resource) => stackOf(resource) === stack);
        const prerequisites = group.prerequisites.filter((resource) =>
          stacks.includes(stackOf(resource), 1),
        );
        findings.add(rule, {
          ...observation,
          stacks,
          resources: [...addressesOf(dependents), ...addressesOf(prerequisites)],
          problem: `Stack ${observation.problem}`,
          remedy: observation.repairable
            ? `Deploy ${stack} after ${listed(stacks.slice(1))}, with addDependency.`
            : `Move the resources so that ${listed(stacks)} need each other in one direction only.`,
        });
      }
    }
  }
}

function chainStacks(
  rule: Rule,
  check: TakesTurnsProps,
  matcher: Matcher,
  order: Order,
  findings: Findings,
): void {
  for (const { name, matches } of contentions(matcher, check)) {
    const resources = matches.map(({ resource }) => resource);
    const stacks = sortedUnique(resources.map(stackOf));
    if (stacks.length < 2) continue;

    if (order.given.waves(stacks).length < stacks.length) {
      findings.add(rule, {
        stacks,
        resources: addressesOf(resources),
        problem: `Stacks ${listed(stacks)} can be deployed at the same time, and all write to ${name}.`,
        remedy:
          'Order the stacks with addDependency, or let SafeOrdering.applyTo(app, { fix: true }) do it.',
        repairable: true,
      });
    }
    order.possible.arrange(stacks).reduce((waitsFor, resource) => {
      order.request({ resource, waitsFor, rule: rule.id, reason: `They take turns on ${name}.` });
      return resource;
    });
  }
}
