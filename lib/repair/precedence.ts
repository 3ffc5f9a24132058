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
  const byBlock = joined(lacks, ({ late, pairs }) =>
    String([late[0]?.block, pairs.slice(0, 1).map(reasonOf)]),
  );
  return joined(byBlock, (lack) => subjectOf(lack, how)).map(({ late, pairs }) =>
    describe(namesIn(late), pairs, how),
  );
}

function joined(lacks: readonly Lack[], keyOf: (lack: Lack) => unknown): Lack[] {
  return [...groupBy(lacks, keyOf).values()].map((same) => ({
    late: same.flatMap(({ late }) => late),
    pairs: same.flatMap(({ pairs }) => pairs),
  }));
}

/** Blocks share a finding if the same edges repair them all, or if they lack the same prerequisites. */
function subjectOf(lack: Lack, { sharesFinding = true }: Following): unknown {
  const { pairs } = lack;
  const [first] = pairs;
  if (pairs.every(({ edge, dependent }) => edge && !touches(edge, dependent)))
    return String(sortedUnique(pairs.map(({ edge }) => String([edge?.resource, edge?.waitsFor]))));
  if (!first || !sharesFinding) return lack;
  const awaited = sortedUnique(pairs.map(({ prerequisite }) => prerequisite.block));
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
    const pairs = judge(first, met, missing, how);
    if (!how.findingsOnly && !joinByList(late, pairs, how))
      for (const other of others) judge(other, met, missing, how);
    return [...groupBy(pairs, reasonOf).values()].map((same) => ({ late, pairs: same }));
  });
}

/** Returns whether all the dependents now wait, by way of one list, for what the first was given. */
function joinByList(late: readonly Party[], pairs: readonly Pair[], how: Following): boolean {
  const [first] = late;
  const targets = sortedUnique(pairs.flatMap(({ edge }) => edge?.waitsFor ?? []));
  const waiters = sortedUnique(late.map(blockOf));
  if (!first || Math.min(waiters.length, targets.length) < WORTH_A_LIST) return false;
  const isDirect = pairs.every(({ edge }) => edge?.resource === first.block);
  const list = isDirect ? how.order.listFor(first.block, targets) : undefined;
  if (list === undefined) return false;
  for (const waitsFor of targets) request({ resource: list, waitsFor }, how);
  for (const resource of waiters) request({ resource, waitsFor: list }, how);
  return true;
}

/** Dependents that are alike, and what they lack for one reason. */
interface Lack {
  readonly late: readonly Party[];
  readonly pairs: readonly Pair[];
}

interface Pair {
  readonly dependent: Party;
  readonly prerequisite: Party;
  /** The edge that repairs it, unless edges that were added for others do. */
  readonly edge?: Edge;
  /** Absent when it is repaired. */
  readonly obstacle?: Harm | { readonly kind: 'no-site' };
}

/** Equal for the prerequisites that one finding and one remedy can speak of. */
function reasonOf({ obstacle, prerequisite }: Pair): string {
  if (!obstacle) return '';
  if (obstacle.kind === 'no-site') return `no site for ${moduleOf(prerequisite)}`;
  if (obstacle.kind === 'creates-first') return obstacle.kind;
  return `${obstacle.kind} ${obstacle.kind === 'cycle' ? String(obstacle.path) : obstacle.address}`;
}

function describe(late: string[], pairs: readonly Pair[], how: Following): Observation {
  const { firmness, gateHelps = false } = how;
  const awaited = awaitedIn(pairs);
  const outcome = outcomeOf(pairs, awaited.length > 1 ? 'each of them' : listed(awaited), how);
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
): Pair[] {
  for (const { home, block } of met)
    if (home === dependent.home) request({ resource: dependent.block, waitsFor: block }, how);
  const pairs = missing.map((prerequisite) => ({
    dependent,
    prerequisite,
    ...repairPair(dependent, prerequisite, how),
  }));
  return (how.oneIsEnough ? leastTrouble(pairs, dependent) : pairs).map((pair) => {
    const { obstacle, prerequisite } = pair;
    const edge =
      obstacle?.kind === 'no-site' && how.order.edgeThroughVariable(dependent, prerequisite);
    if (!edge) return pair;
    request(edge, how, isPartial(edge, prerequisite, how));
    return { dependent, prerequisite, edge };
  });
}

function repairPair(
  dependent: Party,
  prerequisite: Party,
  how: Following,
): Pick<Pair, 'edge' | 'obstacle'> {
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
function leastTrouble(pairs: readonly Pair[], { home }: Party): Pair[] {
  const repaired = pairs.filter(({ obstacle }) => !obstacle);
  if (repaired.length > 0) return repaired;
  const nearness = ({ prerequisite }: Pair) =>
    home.startsWith(prerequisite.home) ? prerequisite.home.length : -1;
  const [nearest] = pairs.toSorted((a, b) => nearness(b) - nearness(a));
  return pairs.filter(({ prerequisite }) => prerequisite.home === nearest?.prerequisite.home);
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
  [first, ...others]: readonly Pair[],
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
const awaitedIn = (pairs: readonly Pair[]) =>
  namesIn(pairs.map(({ prerequisite }) => prerequisite));
const namesIn = (parties: readonly Party[]) => sortedUnique(parties.map(({ name }) => name));
