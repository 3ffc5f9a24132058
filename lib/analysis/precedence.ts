import { groupBy, sortedUnique } from '../terraform/collections';
import { applyApart, cureByHand, describeHarm } from './cures';
import { listed, type Observation } from './findings';
import type { Harm, Order } from './order';
import { canCoexist, type Party } from './party';
import type { Requirement } from './requirements';
import type { OrderCheck } from '../hazards/hazard';

export interface Following extends Pick<
  OrderCheck,
  'rule' | 'firmness' | 'oneIsEnough' | 'remedyIfCreatesFirst' | 'sharesFinding'
> {
  readonly order: Order;
  /** No edit will be made, so one dependent can be judged for all that are like it. */
  readonly findingsOnly?: boolean;
  readonly gateHelps?: boolean;
  /** Only the edges to or from these blocks are wanted. */
  readonly concerning?: ReadonlySet<string>;
}

/** Above this many pairs, like dependents share a finding, which would otherwise repeat the rest. */
const MANY_PAIRS = 10_000;

/** Adds the edges that are safe to add, and reports each that the estate lacked. */
export function follow({ dependents, prerequisites }: Requirement, how: Following): Observation[] {
  const { order } = how;
  const isLarge = dependents.length * prerequisites.length > MANY_PAIRS;
  const upstream = new Set(isLarge ? order.possible.closure(prerequisites.map(blockOf)) : []);
  const likeness = ({ name, node, block, home, conditions }: Party) => {
    if (!isLarge) return block;
    if (upstream.has(block)) return name;
    const edges = [...order.given.dependenciesOf(node)];
    return String([
      home,
      order.watchers.classOf(block),
      ...(conditions ?? []).map((each) => [...each]),
      ...edges,
    ]);
  };

  const lacks = [...groupBy(dependents, likeness).values()].flatMap((alike) => {
    const judged = isLarge && how.findingsOnly ? alike.slice(0, 1) : alike;
    const verdicts = judged.flatMap((dependent) => judge(dependent, prerequisites, how));
    return [...groupBy(verdicts, reasonOf).values()].map((same) => {
      const late = judged.length < alike.length ? alike : same.map(({ dependent }) => dependent);
      return { late, verdicts: same };
    });
  });
  const subjectOf = (lack: Lack) => {
    const [first] = lack.verdicts;
    return how.sharesFinding && first
      ? String([moduleOf(first.dependent), reasonOf(first), ...awaitedIn(lack.verdicts)])
      : lack;
  };
  return [...groupBy(lacks, subjectOf).values()].map((same) =>
    describe(
      namesIn(same.flatMap(({ late }) => late)),
      same.flatMap(({ verdicts }) => verdicts),
      how,
    ),
  );
}

/** Dependents that are alike, and what they lack for one reason. */
interface Lack {
  readonly late: readonly Party[];
  readonly verdicts: readonly Verdict[];
}

interface Verdict {
  readonly dependent: Party;
  readonly prerequisite: Party;
  /** Absent when an edge repairs it. */
  readonly obstacle?: Harm | { readonly kind: 'no-site' };
}

/** Equal for the prerequisites that one finding and one remedy can speak of. */
function reasonOf({ obstacle, prerequisite }: Verdict): string {
  if (!obstacle) return '';
  if (obstacle.kind === 'no-site') return `no site for ${moduleOf(prerequisite)}`;
  if (obstacle.kind === 'creates-first') return obstacle.kind;
  return `${obstacle.kind} ${obstacle.kind === 'cycle' ? String(obstacle.path) : obstacle.address}`;
}

function describe(late: string[], verdicts: readonly Verdict[], how: Following): Observation {
  const { firmness, gateHelps } = how;
  const awaited = awaitedIn(verdicts);
  const outcome = outcomeOf(verdicts, awaited.length > 1 ? 'each of them' : listed(awaited), how);
  const { problem, ...details } = outcome ?? {};
  const lack =
    firmness === 'either-way'
      ? `${listed(late)} can run at the same time as ${listed(awaited)}`
      : `${listed(late)} ${late.length > 1 ? 'do' : 'does'} not wait for ${listed(awaited)}`;
  return {
    ...details,
    resources: [...late, ...awaited],
    problem: problem ? `${lack}, ${problem}` : `${lack}.`,
    repairable: !outcome,
    gateHelps,
  };
}

function judge(dependent: Party, all: readonly Party[], how: Following): Verdict[] {
  const { order, firmness, concerning } = how;
  const prerequisites = all.filter(
    (party) => party.block !== dependent.block && canCoexist(party, dependent),
  );
  const missing = order.given.unreached([dependent.node], prerequisites.map(nodeOf));
  const sufficient = how.oneIsEnough ? prerequisites.filter(({ node }) => !missing.has(node)) : [];

  const verdicts = prerequisites.flatMap((prerequisite): Verdict[] => {
    if (concerning && ![dependent, prerequisite].some(({ block }) => concerning.has(block)))
      return [];
    if (!missing.has(prerequisite.node)) {
      if (dependent.home === prerequisite.home) order.request(edge(dependent, prerequisite, how));
      return [];
    }
    // One that exists only where this one does not cannot stand in for it.
    if (sufficient.some((other) => canCoexist(other, prerequisite))) return [];
    if (firmness !== 'needed') {
      if (order.given.path(prerequisite.node, dependent.node)) return [];
      if (
        order.willWait(prerequisite.block, dependent.block) &&
        isJoinable(prerequisite, dependent, how)
      )
        return [{ dependent, prerequisite }];
    }
    const isRepaired =
      join(dependent, prerequisite, how) ||
      (firmness === 'either-way' && join(prerequisite, dependent, how));
    if (isRepaired) return [{ dependent, prerequisite }];
    const harm = order.harmOf(dependent.block, prerequisite.block);
    return [{ dependent, prerequisite, obstacle: harm ?? { kind: 'no-site' } }];
  });
  return how.oneIsEnough ? leastTrouble(verdicts, dependent) : verdicts;
}

/** Where one edge will do: those that can be added, or else those of the nearest module around it. */
function leastTrouble(verdicts: readonly Verdict[], { home }: Party): Verdict[] {
  const repaired = verdicts.filter(({ obstacle }) => !obstacle);
  if (repaired.length > 0) return repaired;
  const nearness = ({ prerequisite }: Verdict) =>
    home.startsWith(prerequisite.home) ? prerequisite.home.length : -1;
  const [nearest] = verdicts.toSorted((a, b) => nearness(b) - nearness(a));
  return verdicts.filter(({ prerequisite }) => prerequisite.home === nearest?.prerequisite.home);
}

/** Where a path between the blocks misses these instances, only an edge of their own orders them. */
function isJoinable(later: Party, earlier: Party, how: Following): boolean {
  return !how.order.hasPath(later.block, earlier.block) || join(later, earlier, how);
}

function join(later: Party, earlier: Party, how: Following): boolean {
  const { order } = how;
  const site = order.siteOf(later, earlier);
  if (site === undefined || order.harmOf(site, earlier.block)) return false;
  const isPartial = earlier.node !== earlier.block && order.hasPath(site, earlier.block);
  order.request({ ...edge(later, earlier, how), resource: site, isPartial });
  return true;
}

function outcomeOf(
  [first, ...others]: readonly Verdict[],
  awaited: string,
  { order, firmness, gateHelps, remedyIfCreatesFirst }: Following,
): Pick<Observation, 'problem' | 'remedy' | 'severity' | 'state'> | undefined {
  if (!first?.obstacle) return undefined;
  const { dependent, prerequisite, obstacle } = first;
  if (obstacle.kind === 'no-site') {
    const late = [dependent, ...others.map((other) => other.dependent)] as const;
    const all = [prerequisite, ...others.map((other) => other.prerequisite)] as const;
    return {
      problem: 'and no edge can be added for you.',
      remedy: gateHelps ? applyApart(true) : cureByHand(late, all, order.canEdit(dependent.block)),
    };
  }
  const { problem, remedy, severity } = describeHarm(obstacle, dependent, awaited);
  const ownRemedy = obstacle.kind === 'creates-first' ? remedyIfCreatesFirst : undefined;
  const isContradiction = obstacle.kind === 'cycle' && firmness === 'needed';
  return {
    problem: `but that edge would ${problem}`,
    remedy: gateHelps ? applyApart(true) : (ownRemedy ?? remedy),
    severity: isContradiction ? severity : 'warning',
    state: isContradiction ? 'contradiction' : undefined,
  };
}

function edge(later: Party, earlier: Party, { rule }: Following) {
  return { resource: later.block, waitsFor: earlier.block, rule: rule.id, reason: rule.cause };
}

const blockOf = ({ block }: Party) => block;
const moduleOf = ({ block }: Party) => /^(module\.[^.]+\.)*/.exec(block)?.[0] ?? '';
const nodeOf = ({ node }: Party) => node;
const awaitedIn = (verdicts: readonly Verdict[]) =>
  namesIn(verdicts.map(({ prerequisite }) => prerequisite));
const namesIn = (parties: readonly Party[]) => sortedUnique(parties.map(({ name }) => name));
