import { groupBy, sortedUnique } from '../terraform/collections';
import type { DependencyGraph } from '../terraform/dependency-graph';
import {
  couldEqual,
  isDoubtful,
  isSymbolic,
  keyOfLoop,
  symbolsIn,
  withoutDoubt,
} from '../terraform/symbols';
import { listed, type Observation } from './findings';
import type { Match, ParentGroup } from '../hazards/parents';
import { creatorsOf } from './creators';
import { canCoexist, nameOf } from './party';
import type { Resource } from '../hazards/resource';
import { isRootVariable } from '../terraform/addresses';

/** Past this many possible rivals, one more adds nothing to a note. */
const MAX_RIVALS = 50;

export function howToDecide(inputs: readonly string[]): string {
  const open = sortedUnique(inputs);
  if (open.length === 0)
    return 'Refer to the parent directly, or check a plan, where more is known.';
  const areVariables = open.every(isRootVariable);
  const how = areVariables ? 'set it with --var or --var-file, or check a plan' : 'check a plan';
  return `The value of ${listed(open)} would decide it: ${how}.`;
}

interface Candidate<M> {
  readonly match: M;
  readonly key: string;
  readonly inputs: readonly string[];
}

/**
 * Finds resources whose parent is not known, and could turn out to be that of a rival with which
 * they have no order. One note stands for all that the same values would decide.
 */
export function findUndecided<M extends Match>(
  groups: readonly ParentGroup<M>[],
  given: DependencyGraph,
  areRivals: (one: M, other: M) => boolean = () => true,
): Observation[] {
  if (groups.length < 2 || !groups.some(({ matches }) => matches.some(isOpen))) return [];
  const candidates = groups.flatMap(({ key, matches }) =>
    matches.map((match) => ({ match, key, inputs: inputsBehind(match) })),
  );
  const open = candidates.filter(({ match }) => isOpen(match));

  const byNode = groupBy(candidates, nodeOf);
  const waves = given
    .waves([...byNode.keys()])
    .map((wave) => wave.flatMap((node) => byNode.get(node) ?? []));
  // Where each wave has one member, all of them are in one line.
  const loose = waves.filter((wave) => wave.length > 1).flat();
  if (loose.length === 0) return [];
  const rivals = [...new Set([...loose, ...candidates])].slice(0, MAX_RIVALS);

  const couldMeet = (one: Candidate<M>, other: Candidate<M>) =>
    one.key !== other.key &&
    one.match.resource !== other.match.resource &&
    areRivals(one.match, other.match) &&
    couldBeOne(one.key, other.key) &&
    !isInputBesideOwn(one.match, other.match) &&
    !isInputBesideOwn(other.match, one.match) &&
    canCoexist(one.match.resource.instance, other.match.resource.instance) &&
    !areDeclaredApart(one.match, other.match) &&
    (nodeOf(one) === nodeOf(other) ||
      (!given.path(nodeOf(one), nodeOf(other)) && !given.path(nodeOf(other), nodeOf(one))));

  const noted = new Set<Resource>();
  return [...groupBy(open, ({ inputs }) => sortedUnique(inputs).join()).values()].flatMap(
    (same) => {
      for (const one of same.slice(0, MAX_RIVALS)) {
        const rival = rivals.find((other) => couldMeet(one, other));
        if (!rival || noted.has(rival.match.resource)) continue;
        noted.add(one.match.resource);
        const name = nameOf(one.match.resource);
        const problem = `The parent of ${name} is not known, and could be that of ${nameOf(rival.match.resource)}.`;
        const remedy = howToDecide([...one.inputs, ...rival.inputs]);
        return [
          { resources: [name], problem, remedy, repairable: false, state: 'undecided' as const },
        ];
      }
      return [];
    },
  );
}

/** Whether the parent could still turn out to be another. Only a symbol in it leaves room for that. */
function isOpen(match: Match): boolean {
  return isSymbolic(match.parent) && (isDoubtful(match.parent) || inputsBehind(match).length > 0);
}

/** A parent that follows the key of an unknown loop is decided by what decides that loop. */
function inputsBehind({ resource, parent }: Match): string[] {
  const { loops = [], inputs = [] } = resource.instance.repetition ?? {};
  const followsKey = loops.some((loop) => parent.includes(keyOfLoop(loop)));
  return [...resource.inputsBehind(parent), ...(followsKey ? inputs : [])];
}

const nodeOf = ({ match }: Candidate<Match>) => match.resource.instance.node;

/** Only a symbol at the start can be several segments, so IDs of two types differ whatever their names. */
function couldBeOne(one: string, other: string): boolean {
  const [short = [], long = []] = [one, other]
    .map((key) => key.split('/'))
    .sort((a, b) => a.length - b.length);
  const surplus = long.length - short.length;
  if (surplus > 0 && !isSymbolic(short[0] ?? '')) return false;
  const aligned = [long.slice(0, surplus + 1).join('/'), ...long.slice(surplus + 1)];
  return short.every((own, at) => {
    const theirs = aligned[at] ?? '';
    return own === theirs || (isSymbolic(own + theirs) && couldEqual(own, theirs));
  });
}

/** An ID that comes in through a variable exists already, so this root module does not create it. It may create one that is only named. */
function isInputBesideOwn(handed: Match, own: Match): boolean {
  const { inventory } = own.resource;
  return (
    !isDoubtful(handed.parent) &&
    !endsInUnknownName(handed.parent) &&
    handed.resource.inputsBehind(handed.parent).some(isRootVariable) &&
    creatorsOf(handed, inventory).length === 0 &&
    creatorsOf(own, inventory).some(({ id }) => own.parent.toLowerCase() === id.toLowerCase())
  );
}

function endsInUnknownName(id: string): boolean {
  return id.includes('/') && isSymbolic(id.slice(id.lastIndexOf('/')));
}

/** Two resources that the estate declares are two things, whatever their names come to. */
function areDeclaredApart(...matches: Match[]): boolean {
  return matches.every(({ resource, parent }) =>
    creatorsOf({ resource, parent }, resource.inventory).some(({ id }) =>
      symbolsIn(withoutDoubt(parent)).every((symbol) => id.includes(symbol)),
    ),
  );
}
