import { listed, type Observation } from '../analysis/findings';
import type { Gap } from '../analysis/gaps';
import type { Party } from '../analysis/party';
import type { OrderCheck } from '../hazards/hazard';
import { moduleInstanceOf } from '../terraform/addresses';
import { groupBy, sortedUnique } from '../terraform/collections';
import { cureByHand, describeHarm, withGateAsCure } from './cures';
import type { Edge } from './edits';
import type { Harm, Order } from './order';

export interface Following extends Pick<
  OrderCheck,
  'rule' | 'firmness' | 'oneIsEnough' | 'remedyIfCreatesFirst' | 'sharesFinding'
> {
  readonly order: Order;
  /** No edit will be made, so one dependent can be judged for all that are like it. */
  readonly findingsOnly?: boolean;
  readonly gateHelps?: boolean;
}

/** With fewer blocks on either side, direct edges are easier to read. */
const WORTH_A_LIST = 10;

/** Adds the edges that are safe to add, and reports each that the estate lacked. */
export function follow(gaps: readonly Gap[], how: Following): Observation[] {
  const lacks = gaps.flatMap((gap) => close(gap, how));
  const byBlock = joined(lacks, ({ late, verdicts }) =>
    String([late[0]?.block, verdicts.slice(0, 1).map(reasonOf)]),
  );
  return joined(byBlock, (lack) => subjectOf(lack, how)).map(({ late, verdicts }) =>
    describe(namesIn(late), verdicts, how),
  );
}

function joined(lacks: readonly Lack[], keyOf: (lack: Lack) => unknown): Lack[] {
  return [...groupBy(lacks, keyOf).values()].map((same) => ({
    late: same.flatMap(({ late }) => late),
    verdicts: same.flatMap(({ verdicts }) => verdicts),
  }));
}

/** Blocks share a finding if the same edges repair them all, or if they lack the same prerequisites. */
function subjectOf(lack: Lack, { sharesFinding = true }: Following): unknown {
  const { verdicts } = lack;
  const [first] = verdicts;
  if (verdicts.every(({ edge, dependent }) => edge && !touches(edge, dependent)))
    return String(
      sortedUnique(verdicts.map(({ edge }) => String([edge?.resource, edge?.waitsFor]))),
    );
  if (!first || !sharesFinding) return lack;
  const awaited = sortedUnique(verdicts.map(({ prerequisite }) => prerequisite.block));
  return String([moduleOf(first.dependent), reasonOf(first), ...awaited]);
}

function close({ dependents, met, missing }: Gap, how: Following): Lack[] {
  const { order } = how;
  const upstream = new Set(
    dependents.length > 1 ? order.possible.closure(missing.map(blockOf)) : [],
  );
  const kindOf = ({ block }: Party) =>
    dependents.length === 1 || upstream.has(block) ? block : order.watchers.classOf(block);

  return [...groupBy(dependents, kindOf).values()].flatMap((late) => {
    const [first, ...others] = late as [Party, ...Party[]];
    const verdicts = judge(first, met, missing, how);
    if (!how.findingsOnly && !joinByList(late, verdicts, how))
      for (const other of others) judge(other, met, missing, how);
    return [...groupBy(verdicts, reasonOf).values()].map((same) => ({ late, verdicts: same }));
  });
}

/** Returns whether all the dependents now wait, by way of one list, for what the first was given. */
function joinByList(late: readonly Party[], verdicts: readonly Verdict[], how: Following): boolean {
  const [first] = late;
  const targets = sortedUnique(verdicts.flatMap(({ edge }) => edge?.waitsFor ?? []));
  const waiters = sortedUnique(late.map(blockOf));
  if (!first || Math.min(waiters.length, targets.length) < WORTH_A_LIST) return false;
  const isDirect = verdicts.every(({ edge }) => edge?.resource === first.block);
  const list = isDirect ? how.order.listFor(first.block, targets) : undefined;
  if (list === undefined) return false;
  for (const waitsFor of targets) request({ resource: list, waitsFor }, how);
  for (const resource of waiters) request({ resource, waitsFor: list }, how);
  return true;
}

/** Dependents that are alike, and what they lack for one reason. */
interface Lack {
  readonly late: readonly Party[];
  readonly verdicts: readonly Verdict[];
}

interface Verdict {
  readonly dependent: Party;
  readonly prerequisite: Party;
  /** The edge that repairs it, unless edges that were added for others do. */
  readonly edge?: Edge;
  /** Absent when it is repaired. */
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
  const { firmness, gateHelps = false } = how;
  const awaited = awaitedIn(verdicts);
  const outcome = outcomeOf(verdicts, awaited.length > 1 ? 'each of them' : listed(awaited), how);
  const { problem, ...details } = outcome ?? {};
  const lack =
    firmness === 'either-way'
      ? `${listed(late)} can run at the same time as ${listed(awaited)}`
      : `${listed(late)} ${late.length > 1 ? 'do' : 'does'} not wait for ${listed(awaited)}`;
  const observation = {
    ...details,
    resources: [...late, ...awaited],
    problem: problem ? `${lack}, ${problem}` : `${lack}.`,
    repairable: !outcome,
  };
  return withGateAsCure(observation, gateHelps);
}

function judge(
  dependent: Party,
  met: readonly Party[],
  missing: readonly Party[],
  how: Following,
): Verdict[] {
  for (const { home, block } of met)
    if (home === dependent.home) request({ resource: dependent.block, waitsFor: block }, how);
  const verdicts = missing.map((prerequisite) => ({
    dependent,
    prerequisite,
    ...repairPair(dependent, prerequisite, how),
  }));
  return (how.oneIsEnough ? leastTrouble(verdicts, dependent) : verdicts).map((verdict) => {
    const { obstacle, prerequisite } = verdict;
    const edge =
      obstacle?.kind === 'no-site' && how.order.edgeThroughVariable(dependent, prerequisite);
    if (!edge) return verdict;
    request(edge, how, isPartial(edge, prerequisite, how));
    return { dependent, prerequisite, edge };
  });
}

function repairPair(
  dependent: Party,
  prerequisite: Party,
  how: Following,
): Pick<Verdict, 'edge' | 'obstacle'> {
  const { order, firmness } = how;
  const isReversed = firmness !== 'needed' && order.willWait(prerequisite.block, dependent.block);
  // A path that the estate has between the blocks missed these instances, so they need an edge of their own.
  if (isReversed && !order.hasPath(prerequisite.block, dependent.block)) return {};
  const edge =
    (isReversed ? join(prerequisite, dependent, how) : undefined) ??
    join(dependent, prerequisite, how) ??
    (firmness === 'either-way' ? join(prerequisite, dependent, how) : undefined);
  if (edge) return { edge };
  return { obstacle: order.harmOf(dependent.block, prerequisite.block) ?? { kind: 'no-site' } };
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

function join(later: Party, earlier: Party, how: Following): Edge | undefined {
  const edge = how.order.edgeFor(later, earlier);
  if (edge) request(edge, how, isPartial(edge, earlier, how));
  return edge;
}

/** The blocks have a path between them already, which misses this instance. */
function isPartial({ resource }: Edge, earlier: Party, { order }: Following): boolean {
  return earlier.node !== earlier.block && order.hasPath(resource, earlier.block);
}

function request(
  { resource, waitsFor }: Edge,
  { order, rule }: Following,
  isPartial = false,
): void {
  order.request({ resource, waitsFor, isPartial, rule: rule.id, reason: rule.cause });
}

function outcomeOf(
  [first, ...others]: readonly Verdict[],
  awaited: string,
  { order, firmness, remedyIfCreatesFirst }: Following,
): Pick<Observation, 'problem' | 'remedy' | 'severity' | 'state'> | undefined {
  if (!first?.obstacle) return undefined;
  const { dependent, prerequisite, obstacle } = first;
  if (obstacle.kind === 'no-site') {
    const late = [dependent, ...others.map((other) => other.dependent)] as const;
    const all = [prerequisite, ...others.map((other) => other.prerequisite)] as const;
    return {
      problem: 'and no edge can be added for you.',
      remedy: cureByHand(late, all, order.canEdit(dependent.block)),
    };
  }
  const { problem, remedy, severity } = describeHarm(obstacle, dependent, awaited);
  const ownRemedy = obstacle.kind === 'creates-first' ? remedyIfCreatesFirst : undefined;
  const isContradiction = obstacle.kind === 'cycle' && firmness === 'needed';
  return {
    problem: `but that edge would ${problem}`,
    remedy: ownRemedy ?? remedy,
    severity: isContradiction ? severity : 'warning',
    state: isContradiction ? 'contradiction' : undefined,
  };
}

const blockOf = ({ block }: Party) => block;
const moduleOf = ({ block }: Party) => moduleInstanceOf(block);
const touches = ({ resource, waitsFor }: Edge, { block }: Party) =>
  resource === block || waitsFor === block;
const awaitedIn = (verdicts: readonly Verdict[]) =>
  namesIn(verdicts.map(({ prerequisite }) => prerequisite));
const namesIn = (parties: readonly Party[]) => sortedUnique(parties.map(({ name }) => name));
