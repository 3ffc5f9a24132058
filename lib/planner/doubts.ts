import { groupBy, sortedUnique } from '../terraform/collections';
import type { DependencyGraph } from '../terraform/dependency-graph';
import { couldEqual, isDoubtful, symbolsIn, withoutDoubt } from '../terraform/symbols';
import { listed, type Observation } from './findings';
import { creatorsOf, type Match, type ParentGroup } from './parents';
import { canCoexist, nameOf } from './party';

/** Past this many possible rivals, one more adds nothing to a note. */
const MAX_RIVALS = 50;

export function howToDecide(inputs: readonly string[]): string {
  const open = sortedUnique(inputs);
  if (open.length === 0)
    return 'Refer to the parent directly, or check a plan, where more is known.';
  const areVariables = open.every((input) => input.startsWith('var.'));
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
export function reviewDoubts<M extends Match>(
  groups: readonly ParentGroup<M>[],
  given: DependencyGraph,
  areRivals: (one: M, other: M) => boolean = () => true,
): Observation[] {
  if (groups.length < 2) return [];
  const candidates = groups.flatMap(({ key, matches }) =>
    matches.map((match) => ({ match, key, inputs: match.resource.inputsBehind(match.parent) })),
  );
  const open = candidates.filter(
    ({ match, inputs }) => inputs.length > 0 || isDoubtful(match.parent),
  );
  if (open.length === 0) return [];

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
    couldEqual(one.key, other.key) &&
    canCoexist(one.match.resource.instance, other.match.resource.instance) &&
    !areDeclaredApart(one.match, other.match) &&
    (nodeOf(one) === nodeOf(other) ||
      (!given.path(nodeOf(one), nodeOf(other)) && !given.path(nodeOf(other), nodeOf(one))));

  return [...groupBy(open, ({ inputs }) => sortedUnique(inputs).join()).values()].flatMap(
    (same) => {
      for (const one of same.slice(0, MAX_RIVALS)) {
        const rival = rivals.find((other) => couldMeet(one, other));
        if (!rival) continue;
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

const nodeOf = ({ match }: Candidate<Match>) => match.resource.instance.node;

/** Two resources that the estate declares are two things, whatever their names come to. */
function areDeclaredApart(...matches: Match[]): boolean {
  return matches.every(({ resource, parent }) =>
    creatorsOf({ resource, parent }, resource.inventory).some(({ id }) =>
      symbolsIn(withoutDoubt(parent)).every((symbol) => id.includes(symbol)),
    ),
  );
}
