import { groupBy } from '../terraform/collections';
import type { DependencyGraph } from '../terraform/dependency-graph';
import { isDoubtful } from '../terraform/symbols';
import { type Contention, waitAt } from './contention';
import { howToDecide } from './doubts';
import { listed, type Observation } from './findings';
import type { Match } from './parents';
import { nameOf, namesOf, worldsOf } from './party';
import type { Resource } from './resource';

/** A wait at a provider's lock that is shorter is not worth a word. */
const NOTABLE_MINUTES = 10;

const LANES =
  'With `"lanes"` in safe-order.json, `safe-terraform` runs them side by side; in a CDKTF app, ProviderLanes does.';

/** What is wrong with a queue as the estate stands. Whether it can be repaired is not yet known. */
export type Trouble = Omit<Observation, 'repairable'>;

export function reviewQueue(
  queue: Contention,
  concurrency: number,
  given: DependencyGraph,
): Trouble | undefined {
  const members = [...new Set(queue.matches.map(({ resource }) => resource))];
  const resources = namesOf(members);
  const crowds = crowdsAmong(members, concurrency, given);
  const { lock, name } = queue;

  if (lock) {
    const waits = crowds.map((crowd) => ({ crowd, ...waitAt(lock, crowd) }));
    const starved = waits.find(({ waitMinutes, timeoutMinutes }) => waitMinutes > timeoutMinutes);
    const worst = starved ?? waits.sort((a, b) => b.waitMinutes - a.waitMinutes)[0];
    if (!worst) return undefined;
    const { crowd, waitMinutes, timeoutMinutes } = worst;
    const work = `${who(crowd)} queue for the provider's lock on ${name}: about ${Math.ceil(waitMinutes)} minutes of work`;
    if (starved) {
      return {
        resources,
        problem: `${work} against a timeout of ${Number(timeoutMinutes.toPrecision(3))}.`,
      };
    }
    const lost = Math.round(waitMinutes - waitMinutes / crowd.length);
    if (!lock.onlyObstacle || lost < NOTABLE_MINUTES) return undefined;
    const problem = `${work}, of which ${lost} minutes are lost by waiting.`;
    return { resources, problem, remedy: LANES, state: 'advice' };
  }

  const crowd =
    crowds[0] ?? queue.matches.filter(isManyOnOneParent).map(({ resource }) => resource);
  if (crowd.length > 0)
    return { resources, problem: `${who(crowd)} can run at the same time on ${name}.` };
  return reviewUnknownLoops(queue.matches);
}

/** One stands for any number of instances, all of which name the same parent. */
export function isManyOnOneParent({ resource, parent }: Match): boolean {
  return resource.instance.repetition?.loops.some((loop) => !parent.includes(loop)) === true;
}

function crowdsAmong(members: readonly Resource[], concurrency: number, given: DependencyGraph) {
  if (members.length <= concurrency) return [];
  return worldsOf(members).flatMap((world) => {
    const byNode = groupBy(world, ({ instance }) => instance.node);
    return given
      .waves([...byNode.keys()].sort())
      .map((wave) => wave.flatMap((node) => byNode.get(node) ?? []))
      .filter((crowd) => crowd.length > concurrency);
  });
}

function who(crowd: readonly Resource[]): string {
  const [first] = crowd;
  const isOneBlock = first && crowd.every(({ block }) => block.address === first.address);
  return isOneBlock ? `The instances of ${first.address}` : listed(namesOf(crowd));
}

function reviewUnknownLoops(matches: readonly Match[]): Trouble | undefined {
  for (const { resource, parent } of matches) {
    const { repetition } = resource.instance;
    const inputs = resource.inputsBehind(parent);
    // A parent that follows the key alone, or a resource of the same key, is each instance's own.
    if (!repetition || (inputs.length === 0 && !isDoubtful(parent))) continue;
    return {
      resources: [nameOf(resource)],
      problem: `The instances of ${resource.address} may share a parent.`,
      remedy: howToDecide([...repetition.inputs, ...inputs]),
      state: 'undecided',
    };
  }
  return undefined;
}
