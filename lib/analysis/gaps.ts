import type { OrderCheck } from '../hazards/hazard';
import { groupBy } from '../terraform/collections';
import type { DependencyGraph } from '../terraform/dependency-graph';
import { canCoexist, type Party } from './party';
import type { Requirement } from './requirements';

/** Which of their prerequisites some dependents wait for. */
export interface Gap {
  /** One, or in a large estate all that wait for the same things. */
  readonly dependents: readonly Party[];
  readonly met: readonly Party[];
  readonly missing: readonly Party[];
}

export interface GapOptions {
  /** Only the pairs that include one of these blocks are wanted. */
  readonly concerning?: ReadonlySet<string>;
}

/** Above this many pairs, dependents that are alike are judged once and share a finding. */
const MANY_PAIRS = 10_000;

export function gapsIn(
  { dependents, prerequisites }: Requirement,
  { firmness, oneIsEnough }: Pick<OrderCheck, 'firmness' | 'oneIsEnough'>,
  given: DependencyGraph,
  { concerning }: GapOptions = {},
): Gap[] {
  const gapOf = (dependent: Party) => {
    const others = prerequisites.filter(
      (party) => party.block !== dependent.block && canCoexist(party, dependent),
    );
    const unreached = given.unreached([dependent.node], others.map(nodeOf));
    const met = others.filter(({ node }) => !unreached.has(node));
    const isMissing = (party: Party) =>
      unreached.has(party.node) &&
      // A prerequisite can stand in for another only where both exist.
      !(oneIsEnough && met.some((other) => canCoexist(other, party))) &&
      (firmness === 'needed' || !given.path(party.node, dependent.node));
    const isWanted = ({ block }: Party) =>
      !concerning || concerning.has(block) || concerning.has(dependent.block);
    return { met: met.filter(isWanted), missing: others.filter(isWanted).filter(isMissing) };
  };

  const isLarge = dependents.length * prerequisites.length > MANY_PAIRS;
  const upstream = new Set(isLarge ? given.closure(prerequisites.map(nodeOf)) : []);
  const likeness = (party: Party) => {
    const { node, block, home, conditions = [] } = party;
    if (!isLarge || upstream.has(node)) return party;
    const cases = conditions.map((each) => [...each]);
    return String([home, concerning?.has(block), cases, ...given.dependenciesOf(node)]);
  };
  return [...groupBy(dependents, likeness).values()].flatMap((alike) =>
    alike[0] ? { dependents: alike, ...gapOf(alike[0]) } : [],
  );
}

const nodeOf = ({ node }: Party) => node;
