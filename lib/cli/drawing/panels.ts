import { isAnchor, parentLedBy, REPLACED, UPDATED } from '../../hazards/anchor-shapes';
import { groupBy } from '../../terraform/collections';
import type { Estate } from '../../terraform/estate';
import type { DependencyGraph } from '../../terraform/dependency-graph';
import { isMap } from '../../terraform/values';
import { Order } from '../../repair/order';
import type { Proposal, Queue, Wait } from '../../repair/edits';
import { reportedRules } from '../catalogue';
import type { Review } from '../../review/review';

/** One queue, or one set of waits. Time runs down its rows, and a row's members run side by side. */
export interface Panel {
  readonly title: string;
  /** The rule's ID, and the stack when there are several. */
  readonly subtitle: string;
  readonly reason: string;
  readonly rows: readonly (readonly string[])[];
  readonly arrows: readonly Arrow[];
}

export interface Arrow {
  readonly earlier: string;
  readonly later: string;
  readonly isMissing: boolean;
}

export const NOTHING_WAITS = 'Nothing has to wait.';

export function panelsOf({ proposals, stackWaits }: Review): Panel[] {
  const withinStacks = proposals.flatMap(({ estate, proposal }) => {
    const given = Order.of(estate).possible;
    const panels = [
      ...troubles(proposal),
      ...toldApart(proposal.queues.flatMap((queue) => queuePanel(queue, given))),
      ...toldApart(declaredQueues(estate, proposal, given)),
      ...waitPanels(prerequisitesIn(proposal), 'Created in this order'),
    ];
    if (proposals.length === 1) return panels;
    return panels.map((panel) => ({
      ...panel,
      subtitle: `${panel.subtitle}, stack ${estate.name}`,
    }));
  });
  return [...waitPanels(stackWaits, 'Stacks, deployed in this order'), ...withinStacks];
}

/** A name is unique only within a resource group or the like, so namesakes are numbered. */
function toldApart(queues: readonly Panel[]): Panel[] {
  const groups = groupBy(queues, ({ title, subtitle }) => `${title}\n${subtitle}`);
  return [...groups.values()].flatMap((namesakes) =>
    namesakes.map((panel, at) =>
      namesakes.length === 1
        ? panel
        : { ...panel, title: `${panel.title} (${at + 1} of ${namesakes.length} by that name)` },
    ),
  );
}

function causeOf(rule: string): string {
  return reportedRules.find(({ id }) => id === rule)?.cause ?? '';
}

function queuePanel({ rule, parent, chains }: Queue, given: DependencyGraph): Panel[] {
  const [longest = []] = chains;
  if (longest.length < 2) return [];
  const arrows = chains.flatMap((chain) =>
    chain.slice(1).map((later, at) => {
      const earlier = chain[at] ?? '';
      return { earlier, later, isMissing: !given.path(later, earlier) };
    }),
  );
  const rows = longest.map((_, at) => chains.flatMap((chain) => chain[at] ?? []));
  return [{ title: `Queue on ${parent}`, subtitle: rule, reason: causeOf(rule), rows, arrows }];
}

/** The queues of constructs, `OperationQueue` and users' own rules, which only their anchors record. */
function declaredQueues(estate: Estate, proposal: Proposal, given: DependencyGraph): Panel[] {
  const drawn = new Set(proposal.queues.map(({ chains }) => chains.flat().sort().join()));
  return [REPLACED, UPDATED]
    .flatMap(({ type, argument }) =>
      estate.instances(type).map((instance) => ({ instance, argument })),
    )
    .flatMap(({ instance, argument }) => {
      const { address, module } = instance.block;
      const parent = parentLedBy(address);
      const triggers = parent === undefined ? undefined : instance.argument(argument);
      const listed = isMap(triggers) ? triggers.get('members') : undefined;
      const members = (typeof listed === 'string' ? listed.split(',') : [])
        .map((member) => module + member)
        .filter((member) => estate.blocks.has(member));
      if (parent === undefined || members.length < 2 || drawn.has(members.join())) return [];

      const rows = given.waves(members).map((wave) => wave.sort());
      const arrows = rows.slice(1).flatMap((row, at) =>
        row.flatMap((later) => {
          const before = rows[at] ?? [];
          const unrelated = given.unreached([later], before);
          return before
            .filter((earlier) => !unrelated.has(earlier))
            .map((earlier) => ({ earlier, later, isMissing: false }));
        }),
      );
      const reason = 'A construct, an OperationQueue or a rule of the app makes these take turns.';
      return [
        { title: `Queue on ${parent}`, subtitle: 'declared by the app', reason, rows, arrows },
      ];
    });
}

/** The waits that belong to no queue. */
function prerequisitesIn({ waits, queues }: Proposal): Wait[] {
  const chained = new Set(
    queues.flatMap(({ chains }) =>
      chains.flatMap((chain) => chain.map((later, at) => `${later} ${chain[at - 1] ?? ''}`)),
    ),
  );
  return waits.filter(
    ({ resource, waitsFor }) =>
      !isAnchor(resource) && !isAnchor(waitsFor) && !chained.has(`${resource} ${waitsFor}`),
  );
}

/** One panel for all that wait for the same things for the same reason. */
function waitPanels(waits: readonly Wait[], title: string): Panel[] {
  const byWaiter = groupBy(waits, ({ rule, reason, resource }) => `${rule} ${reason} ${resource}`);
  const groups = groupBy(byWaiter.values(), (own) =>
    own.map(({ rule, reason, waitsFor }) => `${rule} ${reason} ${waitsFor}`).join(),
  );
  return [...groups.values()].map((group) => {
    const all = group.flat();
    const [rule = '', reason = ''] = [all[0]?.rule, all[0]?.reason];
    const cause = causeOf(rule);
    return {
      title,
      subtitle: rule,
      reason: reason === cause ? cause : `${reason} ${cause}`.trim(),
      rows: [
        [...new Set(all.map(({ waitsFor }) => waitsFor))],
        [...new Set(all.map(({ resource }) => resource))],
      ],
      arrows: all.map(({ resource, waitsFor, added }) => ({
        earlier: waitsFor,
        later: resource,
        isMissing: added,
      })),
    };
  });
}

/** What no arrow can repair. Left out, it would make the picture look safe. */
function troubles({ findings, undecided }: Proposal): Panel[] {
  return [...findings, ...undecided]
    .filter(({ repairable }) => !repairable)
    .map(({ rule, message, resources, severity }) => ({
      title: severity === 'info' ? 'Undecided' : 'Needs a change by hand',
      subtitle: rule,
      reason: message,
      rows: [resources],
      arrows: [],
    }));
}
