// Makes dependents wait for their prerequisites.
import type { Observation } from '../analysis/findings';
import type { Gap } from '../analysis/gaps';
import type { Party } from '../analysis/party';
import type { Rule } from '../hazards/rule';
import { groupBy, sortedUnique } from '../terraform/collections';
import type { Edge } from './edits';
import { describeLacks, type Lack, type LackWording, type Pair, reasonOf } from './lacks';

interface GapRepair extends LackWording {
  readonly rule: Rule;
  readonly oneIsEnough?: boolean;
  /** No edit will be made, so one dependent can be judged for all that are like it. */
  readonly findingsOnly?: boolean;
}

/** With fewer blocks on either side, direct edges are easier to read. */
const WORTH_A_LIST = 10;

/** Adds the edges that are safe to add, and reports each that the estate lacked. */
export function closeGaps(gaps: readonly Gap[], how: GapRepair): Observation[] {
  return describeLacks(
    gaps.flatMap((gap) => closeGap(gap, how)),
    how,
  );
}

/** Dependents to which an edge would do the same are judged once. */
function closeGap({ dependents, met, missing }: Gap, how: GapRepair): Lack[] {
  const { order } = how;
  const upstream = new Set(
    dependents.length > 1 ? order.possible.closure(missing.map(blockOf)) : [],
  );
  const kindOf = ({ block }: Party) =>
    dependents.length === 1 || upstream.has(block) ? block : order.watchers.classOf(block);

  return [...groupBy(dependents, kindOf).values()].flatMap((late) => {
    const [first, ...others] = late as [Party, ...Party[]];
    const pairs = requestEdgesOf(first, met, missing, how);
    if (!how.findingsOnly && !waitThroughList(late, pairs, how))
      for (const other of others) requestEdgesOf(other, met, missing, how);
    return [...groupBy(pairs, reasonOf).values()].map((same) => ({ late, pairs: same }));
  });
}

/** Returns whether all the dependents now wait, by way of one list, for what the first was given. */
function waitThroughList(late: readonly Party[], pairs: readonly Pair[], how: GapRepair): boolean {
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

/** Requests the edges of one dependent, and returns what became of each that it lacked. */
function requestEdgesOf(
  dependent: Party,
  met: readonly Party[],
  missing: readonly Party[],
  how: GapRepair,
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

/** Where either order is safe, the reverse edge will do. */
function repairPair(
  dependent: Party,
  prerequisite: Party,
  how: GapRepair,
): Pick<Pair, 'edge' | 'obstacle'> {
  const { order, firmness } = how;
  const isReversed = firmness !== 'needed' && order.willWait(prerequisite.block, dependent.block);
  // A path that the estate has between the blocks missed these instances, so they need an edge of their own.
  if (isReversed && !order.hasPath(prerequisite.block, dependent.block)) return {};
  const edge =
    (isReversed ? requestEdge(prerequisite, dependent, how) : undefined) ??
    requestEdge(dependent, prerequisite, how) ??
    (firmness === 'either-way' ? requestEdge(prerequisite, dependent, how) : undefined);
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

function requestEdge(later: Party, earlier: Party, how: GapRepair): Edge | undefined {
  const edge = how.order.edgeFor(later, earlier);
  if (edge) request(edge, how, isPartial(edge, earlier, how));
  return edge;
}

/** The blocks have a path between them already, which misses this instance. */
function isPartial({ resource }: Edge, earlier: Party, { order }: GapRepair): boolean {
  return earlier.node !== earlier.block && order.hasPath(resource, earlier.block);
}

function request(
  { resource, waitsFor }: Edge,
  { order, rule }: GapRepair,
  isPartial = false,
): void {
  order.request({ resource, waitsFor, isPartial, rule: rule.id, reason: rule.cause });
}

const blockOf = ({ block }: Party) => block;
