import { analyse, type AnalysisOptions } from '../analysis/analyse';
import { Findings, type Observation, type WordingOptions } from '../analysis/findings';
import { type Analysis, asReported, type OrderNeed, type Origin } from '../analysis/needs';
import type { Inventory } from '../hazards/inventory';
import { dependencyCycle, edgeIntoUnreadModule } from '../hazards/structural-rules';
import type { Rule } from '../hazards/rule';
import { isSuppressed } from '../hazards/suppressions';
import { sortedBy } from '../terraform/collections';
import { isAnchor } from '../hazards/anchor-shapes';
import { Anchors } from './anchors';
import type { Proposal, TimeoutEdit, Wait } from './edits';
import { withGateAsCure } from './cures';
import { Order, type OrderOptions } from './order';
import { closeGaps } from './precedence';
import { type QueueOptions, Queues } from './queues';
import { setTimeouts } from './timeouts';

export interface ProposalOptions
  extends AnalysisOptions, QueueOptions, WordingOptions, Pick<OrderOptions, 'canEdit'> {
  /** The proposals whose edits are made already. */
  readonly after?: readonly Pick<Proposal, 'waits' | 'anchors'>[];
  /** The edges that a later run needs. No choice of this run stands in their way. */
  readonly reserved?: readonly Wait[];
}

/** Finds the hazards in one root module, and the fewest edits that repair them. */
export function propose(
  inventory: Inventory,
  rules: readonly Rule[],
  options: ProposalOptions = {},
): Proposal {
  return new Proposer(inventory, options).propose(rules);
}

class Proposer {
  private readonly order: Order;
  private readonly anchors: Anchors;
  private readonly findings: Findings;
  private readonly queues: Queues;
  private readonly timeouts = new Map<string, TimeoutEdit>();

  constructor(
    private readonly inventory: Inventory,
    private readonly options: ProposalOptions,
  ) {
    const { after = [], canEdit } = options;
    const earlier = after.flatMap(({ waits }) => waits).filter(({ added }) => added);
    this.order = Order.of(inventory.estate, { earlier, canEdit, inventory });
    this.anchors = new Anchors(
      inventory,
      this.order,
      after.flatMap(({ anchors }) => anchors),
    );
    this.queues = new Queues(this.order, this.anchors, options);
    this.findings = new Findings([inventory.name], options);
  }

  propose(rules: readonly Rule[]): Proposal {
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
    } else this.repair(analyse(this.inventory, rules, order.given, options));

    const waits = options.findingsOnly ? [] : order.waits();
    this.warnOfUnreadModules(waits);
    const harmfulAnchors = cycle ? [] : this.reportHarmfulAnchors();
    return {
      ...findings.assessment(),
      queues: options.findingsOnly ? [] : this.queues.all,
      waits,
      anchors: this.anchors.edits,
      harmfulAnchors,
      timeouts: sortedBy(this.timeouts.values(), ({ resource }) => resource),
      locks: sortedBy(this.queues.locks.values(), ({ resource }) => resource),
    };
  }

  private repair(analysis: Analysis): void {
    const { timeouts, observations } = analysis;
    // A finding counts as repairable if `fix` repairs it, which it does without the edges of notes.
    const comesLast = ({ isAdvice }: Origin) => isAdvice && this.options.findingsOnly === true;
    this.addEdges(analysis, (need) => !comesLast(need), this.options.reserved);
    this.addEdges(analysis, comesLast);
    for (const need of timeouts) {
      if (this.isLeftToGate(need)) continue;
      const { edits, observations } = setTimeouts(need.shortfalls, this.order);
      for (const edit of edits) this.timeouts.set(`${edit.resource} ${edit.operation}`, edit);
      this.report(
        need,
        observations.map((each) => withGateAsCure(each, need.gateHelps)),
      );
    }
    for (const [origin, observation] of observations) this.report(origin, [observation]);
  }

  /** Edges that must point one way come first, so that those which could point either way yield. */
  private addEdges(
    { orders, queues }: Analysis,
    isDue: (need: Origin) => boolean,
    reserved: readonly Wait[] = [],
  ): void {
    const isChoice = ({ check }: OrderNeed) => check.firmness === 'either-way';
    for (const need of orders) if (isDue(need) && !isChoice(need)) this.repairOrder(need);
    this.order.reserve(reserved);
    for (const need of orders) if (isDue(need) && isChoice(need)) this.repairOrder(need);
    for (const need of queues) if (isDue(need)) this.report(need, this.queues.repair(need));
  }

  private repairOrder(need: OrderNeed): void {
    const { check, gateHelps } = need;
    const { onlyReported, findingsOnly } = this.options;
    if (this.isLeftToGate(need)) return;
    // The edges that are there already matter only to those who list the whole order.
    const gaps =
      findingsOnly || onlyReported ? need.gaps.map((gap) => ({ ...gap, met: [] })) : need.gaps;
    this.report(need, closeGaps(gaps, { ...check, order: this.order, findingsOnly, gateHelps }));
  }

  private isLeftToGate({ gateHelps }: Pick<OrderNeed, 'gateHelps'>): boolean {
    const { onlyReported = false, gate = false } = this.options;
    return onlyReported && gate && gateHelps;
  }

  private report(origin: Origin, observations: readonly Observation[]): void {
    for (const observation of observations)
      this.findings.add(origin.check.rule, asReported(origin, observation));
  }

  private isSuppressed({ id }: Rule, address: string): boolean {
    const { name, estate } = this.inventory;
    const block = estate.blocks.get(address);
    return isSuppressed(id, { address, block }, this.options.ignoresIn?.(name));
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

  private reportHarmfulAnchors(): string[] {
    return this.anchors.harmful().flatMap(({ address, rule, problem }) => {
      if (this.isSuppressed(rule, address)) return [];
      this.findings.add(rule, { resources: [address], problem, repairable: true });
      return address;
    });
  }
}
