import { sortedUnique } from '../terraform/collections';
import { type Contention, contentions } from './contention';
import { Findings, listed } from './findings';
import type { Inventory } from '../hazards/inventory';
import { Matcher } from '../hazards/matching';
import { Order } from './order';
import type { Match, ParentGroup } from '../hazards/parents';
import { namesOf, stackParty } from './party';
import type { Plan, Verdicts } from './plan';
import { checksOf, ordersOf, type PlanOptions } from './planner';
import { follow } from './precedence';
import { isSeenByGate, meetings, requirements, type SidedMatch } from './requirements';
import type { CompiledCheck, OrderCheck, QueueCheck } from '../hazards/hazard';
import type { Rule } from '../hazards/rule';
import { type SharedParent, splitByCreator, stackOf } from './stack-parents';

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

/** One check on one shared parent. A choice could go either way, so it yields to the rest. */
interface Step {
  readonly parent: SharedParent<ParentGroup>;
  readonly isChoice: boolean;
  readonly run: () => void;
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
    const { options } = this;
    const stepsOf = <C extends CompiledCheck, G extends ParentGroup>(
      check: C,
      find: (matcher: Matcher, check: C) => G[],
      review: (parent: SharedParent<G>, check: C, matcher: Matcher) => void,
      isChoice: boolean,
    ): Step[] => {
      const matcher = new Matcher(this.inventories, check.rule, options);
      if (check.isAdvice && !matcher.enforcing) return [];
      return this.shared(find(matcher, check)).map((parent) => ({
        parent,
        isChoice,
        run: () => {
          review(parent, check, matcher);
        },
      }));
    };
    const steps = [
      ...ordersOf(rules, options).flatMap((check) =>
        stepsOf(check, meetings, this.orderSides.bind(this), check.firmness === 'either-way'),
      ),
      ...checksOf(rules, ({ queues }) => queues, options).flatMap((check) =>
        stepsOf(check, contentions, this.chain.bind(this), true),
      ),
    ];

    // Whatever else is decided, a stack can use a parent only once it exists.
    for (const { parent } of steps) this.reserveCreator(parent);
    for (const { run, isChoice } of steps) if (!isChoice) run();
    this.order.reserve(this.options.reserved ?? []);
    for (const { run, isChoice } of steps) if (isChoice) run();
    return { ...this.findings.verdicts(), waits: this.order.waits() };
  }

  private shared<G extends ParentGroup>(groups: readonly G[]): SharedParent<G>[] {
    return groups.flatMap((group) => splitByCreator(group, this.inventories, this.order));
  }

  private reserveCreator({ creator, matches }: SharedParent<ParentGroup>): void {
    if (creator === undefined) return;
    const users = sortedUnique(matches.map(stackOf)).filter((stack) => stack !== creator);
    this.order.reserve(users.map((resource) => ({ resource, waitsFor: creator })));
  }

  private orderSides(
    parent: SharedParent<ParentGroup<SidedMatch>>,
    check: OrderCheck,
    matcher: Matcher,
  ): void {
    const { rule } = matcher;
    const gateHelps = isSeenByGate(matcher, check, parent.matches);
    // The stack that creates the parent cannot come second, so it takes the reverse if that is safe.
    const mustLead = parent.matches.some(
      (match) => match.waits && stackOf(match) === parent.creator,
    );
    const firmness = mustLead && check.firmness !== 'needed' ? 'either-way' : check.firmness;
    const how = { rule, firmness, order: this.order, gateHelps };
    const observations = requirements([parent], ({ inventory }) =>
      stackParty(inventory.name),
    ).flatMap((requirement) => follow(requirement, how));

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

  private chain({ name, matches }: Contention, check: QueueCheck, matcher: Matcher): void {
    const { order } = this;
    const { rule } = matcher;
    const stacks = sortedUnique(matches.map(stackOf));
    if (stacks.length < 2) return;

    if (order.given.waves(stacks).length < stacks.length) {
      this.findings.add(rule, {
        stacks,
        resources: namesIn(matches),
        problem: `Stacks ${listed(stacks)} can be deployed at the same time, and all write to ${name}.`,
        remedy: 'Order the stacks with addDependency.',
        repairable: true,
        gateHelps: matches.every((match) => matcher.isSeenByGate(match, check.members)),
      });
    }
    order.possible.arrange(stacks).reduce((waitsFor, resource) => {
      order.request({ resource, waitsFor, rule: rule.id, reason: `They take turns on ${name}.` });
      return resource;
    });
  }
}
