// Which changes of a plan must wait for which, by the same rules as `check`.
import type { Hazard, Link } from '../../hazards/hazard';
import type { Inventory } from '../../hazards/inventory';
import type { Resource } from '../../hazards/resource';
import { append, groupBy } from '../../terraform/collections';
import type { DependencyGraph } from '../../terraform/dependency-graph';
import type { Instance } from '../../terraform/estate';
import { areApart } from '../locks/claim';

/** A replacement is two steps, a removal and a write. */
export type Step = `${'removal' | 'write'} of ${string}`;

/** Steps that others wait for under one rule. Many may share one such list. */
export interface Prerequisites {
  readonly hazard: Hazard;
  readonly steps: readonly Step[];
}

export const removalOf = ({ address }: Instance): Step => `removal of ${address}`;
export const writeOf = ({ address }: Instance): Step => `write of ${address}`;

/** The requests that the engine sends for a planned instance. */
export function stepsOf(instance: Instance, { isReplaced }: Pick<PlanFacts, 'isReplaced'>): Step[] {
  if (instance.action === 'none') return [];
  if (instance.action === 'delete') return [removalOf(instance)];
  return isReplaced(instance) ? [removalOf(instance), writeOf(instance)] : [writeOf(instance)];
}

export interface PlanFacts {
  readonly inventory: Inventory;
  readonly hazards: readonly Hazard[];
  /** Whether the change passes through the gate. */
  readonly isPending: (instance: Instance) => boolean;
  readonly isReplaced: (instance: Instance) => boolean;
}

/** The resources that need one parent, and those that provide it. */
interface Meeting {
  readonly link: Link;
  readonly dependents: Instance[];
  readonly providers: Instance[];
}

const isDeleted = ({ action }: Instance) => action === 'delete';
const isWritten = (instance: Instance) => !isDeleted(instance);

export function prerequisitesIn(facts: PlanFacts): Map<Step, Prerequisites[]> {
  const waits = new Map<Step, Prerequisites[]>();
  const given = facts.inventory.estate.order;
  let order: Order | undefined;
  const deletesFirst = (instance: Instance) =>
    facts.isReplaced(instance) && !instance.block.createsBeforeDestroy;
  // Where two rules contradict each other, the first to come wins.
  const hazards = facts.hazards.toSorted(
    (a, b) => Number(b.rule.severity === 'error') - Number(a.rule.severity === 'error'),
  );

  for (const hazard of hazards) {
    const wait = (waiting: readonly Step[], steps: readonly Step[]) => {
      const shared = { hazard, steps };
      if (steps.length > 0) for (const step of waiting) append(waits, step, shared);
    };
    for (const { link, dependents, providers } of meetingsOf(hazard, facts)) {
      order ??= new Order(given);
      const written = providers.filter(isWritten);
      const lacking = dependents.filter(
        (dependent) =>
          isWritten(dependent) &&
          !(link.check.oneIsEnough && waitsForOne(given, dependent, written)),
      );
      for (const [later, earlier] of order.add(lacking, written)) {
        wait(later.map(writeOf), earlier.map(writeOf));
        wait(
          earlier.filter(deletesFirst).map(removalOf),
          later.filter(deletesFirst).map(removalOf),
        );
      }

      // What needs something goes before that does. Two replacements have been dealt with above.
      const [gone, replaced] = [dependents.filter(isDeleted), dependents.filter(deletesFirst)];
      const removals = [
        ...order.add(providers.filter(isDeleted), [...gone, ...replaced]),
        ...order.add(providers.filter(deletesFirst), gone),
      ];
      for (const [later, earlier] of removals) wait(later.map(removalOf), earlier.map(removalOf));
    }
  }
  return waits;
}

function meetingsOf(hazard: Hazard, { inventory, isPending }: PlanFacts): Meeting[] {
  const directed = hazard.orders.filter(({ isDirected }) => isDirected);
  const linksOf = (side: 'dependents' | 'prerequisites', read: (resource: Resource) => Link[]) =>
    [...new Set(directed.flatMap((check) => check[side].types))]
      .flatMap((type) => inventory.resources(type))
      .filter(({ instance }) => isPending(instance))
      .flatMap((resource) => read(resource).map((link) => ({ link, instance: resource.instance })));

  const needs = linksOf('dependents', (resource) => hazard.needs(resource));
  if (needs.length === 0) return [];
  const offers = groupBy(
    linksOf('prerequisites', (resource) => hazard.provides(resource)),
    ({ link }) => link.key,
  );
  const alike = groupBy(needs, ({ link }) => JSON.stringify([link.key, link.parent.realm]));
  return [...alike.values()].flatMap((same): Meeting[] => {
    const link = same[0]?.link;
    if (!link) return [];
    const providers = (offers.get(link.key) ?? [])
      .filter((offer) => !areApart(offer.link.parent.realm, link.parent.realm))
      .map(({ instance }) => instance);
    if (providers.length === 0) return [];
    return [{ link, dependents: same.map(({ instance }) => instance), providers }];
  });
}

function waitsForOne(graph: DependencyGraph, dependent: Instance, providers: readonly Instance[]) {
  const nodes = new Set(providers.map(({ node }) => node));
  return graph.unreached([dependent.node], nodes).size < nodes.size;
}

/** The user's order with the waits that we have added, which must never close a circle. */
class Order {
  private readonly graph: DependencyGraph;
  private junctions = 0;

  constructor(given: DependencyGraph) {
    this.graph = given.with([]);
  }

  /** Makes some wait for others as far as that can be, and returns who waits for whom. */
  add(later: readonly Instance[], earlier: readonly Instance[]): [Instance[], Instance[]][] {
    const { graph } = this;
    if (later.length === 0 || earlier.length === 0) return [];
    const upstream = new Set(graph.closure(earlier.map(({ node }) => node)));
    const blocks = new Set(earlier.map(({ block }) => block.address));
    const isEntangled = ({ node, block }: Instance) =>
      upstream.has(node) || blocks.has(block.address);

    const free = later.filter((instance) => !isEntangled(instance));
    return [
      this.join(free, [...earlier]),
      ...later.filter(isEntangled).map((one) => {
        const possible = earlier.filter(
          ({ node, block }) => block.address !== one.block.address && !graph.path(node, one.node),
        );
        return this.join([one], possible);
      }),
    ];
  }

  /** Through a junction, so that n waiting for m cost n + m edges. */
  private join(later: Instance[], earlier: Instance[]): [Instance[], Instance[]] {
    const junction = `hold ${++this.junctions}`;
    for (const { node } of earlier) this.graph.add(junction, node);
    for (const { node } of later) this.graph.add(node, junction);
    return [later, earlier];
  }
}
