import { analyseStacks, type SharedOrder, type SharedQueue } from '../analysis/between-stacks';
import { Findings, listed } from '../analysis/findings';
import { gapsIn } from '../analysis/gaps';
import { namesOf, stackParty } from '../analysis/party';
import type { Verdicts } from '../analysis/verdicts';
import { requirements } from '../analysis/requirements';
import { stackOf } from '../analysis/stack-parents';
import type { Inventory } from '../hazards/inventory';
import type { Match } from '../hazards/parents';
import type { Rule } from '../hazards/rule';
import { sortedUnique } from '../terraform/collections';
import type { Plan } from './edits';
import { Order } from './order';
import type { PlanOptions } from './plan';
import { follow } from './precedence';

/** `depends_on` cannot cross stacks, so these waits are between whole stacks. */
export type StackPlan = Verdicts & Pick<Plan, 'waits'>;

/** Finds the hazards between stacks. */
export function planStacks(
  inventories: readonly Inventory[],
  dependencies: ReadonlyMap<string, readonly string[]>,
  rules: readonly Rule[],
  options: PlanOptions = {},
): StackPlan {
  return new StackPlanner(inventories, dependencies, options).plan(rules);
}

const namesIn = (matches: readonly Match[]) => namesOf(matches.map(({ resource }) => resource));

class StackPlanner {
  private readonly order: Order;
  private readonly findings: Findings;

  constructor(
    private readonly inventories: readonly Inventory[],
    dependencies: ReadonlyMap<string, readonly string[]>,
    private readonly options: PlanOptions,
  ) {
    this.order = Order.ofStacks(dependencies);
    this.findings = new Findings([], options);
  }

  plan(rules: readonly Rule[]): StackPlan {
    const { order, options } = this;
    const { orders, queues } = analyseStacks(this.inventories, rules, order.given, options);
    const isChoice = ({ check }: SharedOrder) => check.firmness === 'either-way';

    // Whatever else is decided, a stack can use a parent only once it exists.
    for (const parent of [...orders, ...queues]) this.reserveCreator(parent);
    for (const parent of orders) if (!isChoice(parent)) this.orderSides(parent);
    order.reserve(options.reserved ?? []);
    for (const parent of orders) if (isChoice(parent)) this.orderSides(parent);
    for (const parent of queues) this.chain(parent);
    return { ...this.findings.verdicts(), waits: order.waits() };
  }

  private reserveCreator({ creator, matches }: SharedOrder | SharedQueue): void {
    if (creator === undefined) return;
    const users = sortedUnique(matches.map(stackOf)).filter((stack) => stack !== creator);
    this.order.reserve(users.map((resource) => ({ resource, waitsFor: creator })));
  }

  private orderSides(parent: SharedOrder): void {
    const { check, gateHelps } = parent;
    const { rule } = check;
    // The stack that creates the parent cannot come second, so it takes the reverse if that is safe.
    const mustLead = parent.matches.some(
      (match) => match.waits && stackOf(match) === parent.creator,
    );
    const firmness = mustLead && check.firmness !== 'needed' ? 'either-way' : check.firmness;
    const how = { rule, firmness, order: this.order, gateHelps };
    const observations = requirements([parent], ({ inventory }) =>
      stackParty(inventory.name),
    ).flatMap((requirement) => follow(gapsIn(requirement, how, this.order.given), how));

    for (const observation of observations) {
      const stacks = observation.resources;
      const [stack = '', ...earlier] = stacks;
      const side = (waits: boolean, names: readonly string[]) =>
        namesIn(parent.matches.filter((m) => m.waits === waits && names.includes(stackOf(m))));
      const order = earlier.every((other) => this.order.willWait(stack, other))
        ? `Deploy ${stack} after ${listed(earlier)}, with addDependency.`
        : `Order ${listed(stacks)} with addDependency.`;
      this.findings.add(rule, {
        ...observation,
        stacks,
        resources: [...side(true, [stack]), ...side(false, earlier)],
        problem: `Stack ${observation.problem}`,
        remedy: observation.repairable
          ? order
          : `Move the resources so that ${listed(stacks)} need each other in one direction only.`,
      });
    }
  }

  private chain({ name, matches, check: { rule }, gateHelps }: SharedQueue): void {
    const { order } = this;
    const stacks = sortedUnique(matches.map(stackOf));
    if (stacks.length < 2) return;

    if (order.given.waves(stacks).length < stacks.length) {
      this.findings.add(rule, {
        stacks,
        resources: namesIn(matches),
        problem: `Stacks ${listed(stacks)} can be deployed at the same time, and all write to ${name}.`,
        remedy: 'Order the stacks with addDependency.',
        repairable: true,
        gateHelps,
      });
    }
    order.possible.arrange(stacks).reduce((waitsFor, resource) => {
      order.request({ resource, waitsFor, rule: rule.id, reason: `They take turns on ${name}.` });
      return resource;
    });
  }
}
