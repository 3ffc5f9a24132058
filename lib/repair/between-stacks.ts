import { analyseStacks, type SharedOrder, type SharedQueue } from '../analysis/between-stacks';
import { Findings, listed, type Observation } from '../analysis/findings';
import { gapsIn } from '../analysis/gaps';
import { namesOf, stackParty } from '../analysis/party';
import type { Assessment } from '../analysis/assessment';
import { requirements } from '../analysis/requirements';
import { stackOf } from '../analysis/stack-namesakes';
import type { Inventory } from '../hazards/inventory';
import type { Match } from '../hazards/parents';
import type { Rule } from '../hazards/rule';
import { append, groupBy, sortedUnique } from '../terraform/collections';
import type { Proposal, Wait } from './edits';
import { Order } from './order';
import type { ProposalOptions } from './propose';
import { closeGaps } from './precedence';

/** `depends_on` cannot cross stacks, so these waits are between whole stacks. */
export type StackProposal = Assessment & Pick<Proposal, 'waits'>;

type Words = Pick<Observation, 'problem' | 'remedy' | 'repairable' | 'state'>;

/** What is said of root modules that collide, which depends on the tool that applies them. */
export interface StackWording {
  /** @param pair two of them that do not wait for each other, in an order that they could take */
  overlap(
    stacks: readonly string[],
    parent: string,
    pair: readonly [string, string],
    gateHelps: boolean,
  ): Words;
  /**
   * @param observation its first resource is the stack that does not wait for the others
   * @param isSettled whether that is also the order that they should take
   */
  gap(observation: Observation, parent: string, isSettled: boolean): Words;
}

const APP_STACKS: StackWording = {
  overlap: (stacks, parent) => ({
    problem: `Stacks ${listed(stacks)} can be deployed at the same time, and all write to ${parent}.`,
    remedy: 'Order the stacks with addDependency.',
    repairable: true,
  }),
  gap({ resources: stacks, problem, repairable, state }, _, isSettled) {
    const [stack = '', ...earlier] = stacks;
    const order = isSettled
      ? `Deploy ${stack} after ${listed(earlier)}, with addDependency.`
      : `Order ${listed(stacks)} with addDependency.`;
    const remedy = repairable
      ? order
      : `Move the resources so that ${listed(stacks)} need each other in one direction only.`;
    return { problem: `Stack ${problem}`, remedy, repairable, state };
  },
};

/** Finds the hazards between stacks. */
export function proposeForStacks(
  inventories: readonly Inventory[],
  dependencies: ReadonlyMap<string, readonly string[]>,
  rules: readonly Rule[],
  options: ProposalOptions = {},
  wording = APP_STACKS,
): StackProposal {
  return new StackProposer(inventories, dependencies, options, wording).propose(rules);
}

const namesIn = (matches: readonly Match[]) => namesOf(matches.map(({ resource }) => resource));

/** Staging and prod can look just like two teams on one cluster, so their wait says how to tell us. */
function withWayOut(parents: readonly (SharedOrder | SharedQueue)[]): (wait: Wait) => Wait {
  const byStack = new Map<string, { isByNameOnly?: boolean; stacks: Set<string> }[]>();
  for (const { isByNameOnly, matches } of parents) {
    const stacks = new Set(matches.map(stackOf));
    for (const stack of stacks) append(byStack, stack, { isByNameOnly, stacks });
  }
  return (wait) => {
    const shared = byStack.get(wait.resource)?.filter(({ stacks }) => stacks.has(wait.waitsFor));
    // One parent that they surely share keeps the wait, whatever the providers say.
    if (!shared?.length || !shared.every(({ isByNameOnly }) => isByNameOnly)) return wait;
    const wayOut = 'If each has its own, state the subscription or account on both providers.';
    return { ...wait, reason: `${wait.reason} ${wayOut}` };
  };
}

class StackProposer {
  private readonly order: Order;
  private readonly findings: Findings;

  constructor(
    private readonly inventories: readonly Inventory[],
    dependencies: ReadonlyMap<string, readonly string[]>,
    private readonly options: ProposalOptions,
    private readonly wording: StackWording,
  ) {
    this.order = Order.ofStacks(dependencies);
    this.findings = new Findings([], options);
  }

  propose(rules: readonly Rule[]): StackProposal {
    const { order, options } = this;
    const { orders, queues } = analyseStacks(this.inventories, rules, order.given, options);
    const isChoice = ({ check }: SharedOrder) => check.firmness === 'either-way';

    // Whatever else is decided, a stack can use a parent only once it exists.
    for (const parent of [...orders, ...queues]) this.reserveCreator(parent);
    for (const parent of orders) if (!isChoice(parent)) this.orderSides(parent);
    order.reserve(options.reserved ?? []);
    for (const parent of orders) if (isChoice(parent)) this.orderSides(parent);
    for (const parent of queues) this.chain(parent);
    // Only the stacks of an app are deployed with the same variables.
    if (this.wording === APP_STACKS) this.noteUndecided([...queues, ...orders]);
    return {
      ...this.findings.assessment(),
      waits: order.waits().map(withWayOut([...queues, ...orders])),
    };
  }

  /** One note speaks for all the rules that meet the same doubt. */
  private noteUndecided(parents: readonly (SharedOrder | SharedQueue)[]): void {
    const noted = new Set<string>();
    // The parts of one parent share their list.
    for (const [parent] of groupBy(parents, ({ undecidedAmong }) => undecidedAmong).values()) {
      if (!parent?.undecidedAmong) continue;
      const { undecidedAmong, name, check } = parent;
      const stacks = sortedUnique(undecidedAmong.map(stackOf));
      const problem = `${listed(stacks)} each name ${name}. There may be several of that name, and nothing shows which of them share one, so they do not wait for each other.`;
      if (stacks.length < 2 || noted.has(problem)) continue;
      noted.add(problem);
      this.findings.add(check.rule, {
        stacks,
        resources: namesIn(undecidedAmong),
        problem,
        remedy:
          'State the subscription or account on their providers, or make those that share it depend on each other.',
        repairable: false,
        state: 'undecided',
      });
    }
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
    // Where one prerequisite is enough, a stack that has its own waits for no other stack.
    const providers = new Set(parent.matches.filter(({ waits }) => !waits).map(stackOf));
    const matches = parent.matches.filter(
      (match) => !(check.oneIsEnough && match.waits && providers.has(stackOf(match))),
    );
    const observations = requirements([{ ...parent, matches }], ({ inventory }) =>
      stackParty(inventory.name),
    ).flatMap((requirement) => closeGaps(gapsIn(requirement, how, this.order.given), how));

    for (const observation of observations) {
      const stacks = observation.resources;
      const [stack = '', ...earlier] = stacks;
      const side = (waits: boolean, names: readonly string[]) =>
        namesIn(parent.matches.filter((m) => m.waits === waits && names.includes(stackOf(m))));
      const isSettled = earlier.every((other) => this.order.willWait(stack, other));
      this.findings.add(rule, {
        ...observation,
        stacks,
        resources: [...side(true, [stack]), ...side(false, earlier)],
        ...this.wording.gap(observation, parent.name, isSettled),
      });
    }
  }

  private chain({ name, matches, check: { rule }, gateHelps }: SharedQueue): void {
    const { order } = this;
    const stacks = sortedUnique(matches.map(stackOf));
    if (stacks.length < 2) return;

    const arranged = order.possible.arrange(stacks);
    const waves = order.given.waves(stacks);
    const crowded = waves.findIndex(({ length }) => length > 1);
    if (crowded >= 0) {
      const together = new Set(waves[crowded]);
      const [first = '', second = ''] = arranged.filter((stack) => together.has(stack));
      // Those that all the others follow overlap with none.
      const leaders = new Set(waves.slice(0, crowded).flat());
      const loose = stacks.filter((stack) => !leaders.has(stack));
      this.findings.add(rule, {
        stacks: loose,
        resources: namesIn(matches.filter((match) => !leaders.has(stackOf(match)))),
        gateHelps,
        ...this.wording.overlap(loose, name, [first, second], gateHelps),
      });
    }
    arranged.reduce((waitsFor, resource) => {
      order.request({ resource, waitsFor, rule: rule.id, reason: `They take turns on ${name}.` });
      return resource;
    });
  }
}
