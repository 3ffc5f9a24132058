// Follows a plan as it is applied: which changes have come, which have ended, and which never will.
import type { Catalogue } from '../../hazards/catalogue';
import type { Claim, Hazard } from '../../hazards/hazard';
import { Inventory } from '../../hazards/inventory';
import { providers } from '../../providers';
import { providerNameOf } from '../../terraform/addresses';
import type { Instance } from '../../terraform/estate';
import type { KnownPlan } from '../plan/known-plan';
import { backlogsIn } from './backlog';
import type { Delivery } from './delivery';
import { queuesIn } from './planned-claims';
import {
  type PlanFacts,
  type Prerequisites,
  prerequisitesIn,
  removalOf,
  type Step,
  stepsOf,
  writeOf,
} from './prerequisites';

/** One request that the plan leads us to expect. */
class Expected {
  /** The request that is taken to be it. */
  delivery?: Delivery;
  /** It has ended, or can no longer come. */
  hasEnded = false;
  /** With itself, the others that its request may really be for. */
  lookalikes: readonly Expected[] = [this];

  constructor(
    readonly step: Step,
    readonly instance: Instance,
  ) {}

  get isOver(): boolean {
    return this.hasEnded && this.lookalikes.every(({ hasEnded }) => hasEnded);
  }
}

/** What a change still waits for. */
export interface Awaited {
  readonly hazard: Hazard;
  readonly instance: Instance;
  readonly hasCome: boolean;
}

export function factsOf({ estate, isReplaced }: KnownPlan, catalogue: Catalogue): PlanFacts {
  return {
    inventory: new Inventory(estate, providers),
    hazards: catalogue.hazards,
    // The engine's own resources reach no provider.
    isPending: ({ action, type }) => action !== 'none' && providerNameOf(type) !== 'terraform',
    isReplaced,
  };
}

export class Progress {
  private readonly expected = new Map<Step, Expected>();
  private readonly matches = new Map<Delivery, Expected>();
  private readonly waits: ReadonlyMap<Step, readonly Prerequisites[]>;
  private readonly claims: ReadonlyMap<string, readonly Claim[]>;
  private readonly backlogs: ReadonlyMap<string, number>;
  /** The steps for which it matters that a request is not taken for a lookalike. */
  private readonly concerned: ReadonlySet<Step>;
  /** Each list without the steps at its end that are over. */
  private readonly left = new Map<Prerequisites, Expected[]>();
  private sorted?: readonly string[];

  /** @param onEnd is called whenever a change has ended. */
  constructor(
    private readonly plan: KnownPlan,
    catalogue: Catalogue,
    private readonly onEnd: () => void,
  ) {
    const facts = factsOf(plan, catalogue);
    for (const instance of plan.estate.instances('*').filter(facts.isPending))
      for (const step of stepsOf(instance, facts))
        this.expected.set(step, new Expected(step, instance));
    this.waits = prerequisitesIn(facts);
    const { claims, queueLengths } = queuesIn(facts);
    this.claims = claims;
    const { order } = plan.estate;
    this.backlogs = backlogsIn({ order, pending: this.expected, waits: this.waits, queueLengths });
    const lists = new Set([...this.waits.values()].flat());
    this.concerned = new Set([...this.waits.keys(), ...[...lists].flatMap(({ steps }) => steps)]);
  }

  /** Takes note of a request, which may have ended already. */
  track(delivery: Delivery): void {
    const stepOf = delivery.action === 'delete' ? removalOf : writeOf;
    const open = this.plan
      .candidatesFor(delivery.change)
      .flatMap((instance) => this.expected.get(stepOf(instance)) ?? [])
      .filter(({ hasEnded }) => !hasEnded);
    const matters = ({ step, instance }: Expected) =>
      this.concerned.has(step) || this.claims.has(instance.address);
    const lookalikes = open.length > 1 && open.some(matters) ? this.readyAmong(open) : open;
    const match = lookalikes.find((each) => !each.delivery);
    if (!match) return;

    Object.assign(match, { delivery, lookalikes: lookalikes.some(matters) ? lookalikes : [match] });
    this.matches.set(delivery, match);
    void delivery.ended.then(() => {
      if (!delivery.hasSucceeded) this.giveUpAfter(match);
      match.hasEnded = true;
      this.onEnd();
    });
  }

  claimsOf(delivery: Delivery): Claim[] {
    return this.possibilitiesOf(delivery).flatMap(
      ({ instance }) => this.claims.get(instance.address) ?? [],
    );
  }

  /** How many changes must run one after another once this one has ended. */
  backlogOf(delivery: Delivery): number {
    return this.backlogs.get(this.matches.get(delivery)?.instance.node ?? '') ?? 0;
  }

  /** One of a change's prerequisites that has not ended. */
  awaitedBy(delivery: Delivery): Awaited | undefined {
    for (const list of this.listsOf(delivery)) {
      const left =
        this.left.get(list) ?? list.steps.flatMap((step) => this.expected.get(step) ?? []);
      this.left.set(list, left);
      while (left.at(-1)?.isOver) left.pop();
      const next = left.at(-1);
      if (next) return { hazard: list.hazard, instance: next.instance, hasCome: !!next.delivery };
    }
    return undefined;
  }

  /** Whether one change comes after another: by a rule, which is then returned, or by the user's order. */
  follows(later: Delivery, earlier: Delivery): Hazard | boolean {
    const before = this.possibilitiesOf(earlier);
    const list = this.listsOf(later).find(({ steps }) =>
      before.some(({ step }) => steps.includes(step)),
    );
    if (list) return list.hazard;
    const nodesOf = (delivery: Delivery) =>
      this.plan.candidatesFor(delivery.change).map(({ node }) => node);
    const targets = nodesOf(earlier);
    return this.plan.estate.order.unreached(nodesOf(later), targets).size < targets.length;
  }

  /** Whether the engine can send a change before it has the answer to any that it has sent. */
  isMoreToCome(): boolean {
    return this.due().length > 0;
  }

  /** The engine skips what waits for a failure, and some are hidden from us, such as a provisioner's. */
  giveUpOnOverdue(): void {
    for (const each of this.due()) each.hasEnded = true;
  }

  private due(): Expected[] {
    const all = [...this.expected.values()].filter(({ hasEnded }) => !hasEnded);
    const open = all.filter(({ delivery }) => delivery);
    const blocked = this.after(open);
    const begun = new Set(open.map(({ instance }) => instance.node));
    return all.filter(({ instance: { node } }) => !begun.has(node) && !blocked.has(node));
  }

  private possibilitiesOf(delivery: Delivery): readonly Expected[] {
    return this.matches.get(delivery)?.lookalikes ?? [];
  }

  private listsOf(delivery: Delivery): Prerequisites[] {
    return this.possibilitiesOf(delivery).flatMap(({ step }) => this.waits.get(step) ?? []);
  }

  /** The engine sends nothing before all that it waits for has ended. */
  private readyAmong(candidates: Expected[]): Expected[] {
    const blocked = this.after([...this.expected.values()].filter(({ hasEnded }) => !hasEnded));
    const ready = candidates.filter(({ instance }) => !blocked.has(instance.node));
    return ready.some(({ delivery }) => !delivery) ? ready : candidates;
  }

  /** The engine skips all that waits for a change that has failed, and the other half of its replacement. */
  private giveUpAfter(failed: Expected): void {
    const skipped = this.after([failed]).add(failed.instance.node);
    for (const each of this.expected.values())
      if (!each.delivery && skipped.has(each.instance.node)) each.hasEnded = true;
  }

  /** The nodes that wait for any of these in the user's order. */
  private after(steps: readonly Expected[]): Set<string> {
    const { order } = this.plan.estate;
    const sources = new Set(steps.map(({ instance }) => instance.node));
    const found = new Set<string>();
    for (const node of (this.sorted ??= order.closure())) {
      for (const dependency of order.dependenciesOf(node))
        if (sources.has(dependency) || found.has(dependency)) found.add(node);
    }
    return found;
  }
}
