import { comparableId } from '../providers/azure/ids';
import { groupBy, sortedUnique } from '../terraform/collections';
import { type Contention, starvedBy } from './contention';
import type { DependencyGraph } from '../terraform/dependency-graph';
import { listed, type Observation } from './findings';
import type { Match } from './matching';
import { couldEqual, INSTANCE_KEY, isDoubtful, variesByInstance } from '../terraform/symbols';

export const ONE_RESOURCE_EACH =
  'Terraform cannot chain the instances of one block. Declare one resource for each item, ' +
  'so that each can depend on the one before it.';
const CHECK_A_PLAN =
  'Refer to the parent directly, or run `safe-order check` on a plan, where the value is known.';

/** Says what is wrong with a queue as the configuration stands. */
export function reviewQueue(
  queue: Contention,
  concurrency: number,
  given: DependencyGraph,
): Observation[] {
  const instances = groupBy(queue.matches, ({ resource }) => resource.address);
  const members = sortedUnique(instances.keys());
  const matchesOf = (address: string) => instances.get(address) ?? [];
  const observations = members.flatMap((address) =>
    reviewInstances(queue, matchesOf(address), concurrency),
  );

  const crowds = given.waves(members).filter((wave) => wave.length > concurrency);
  const problem = crowds
    .map((wave) => describeCrowd(queue, listed(wave.sort()), wave.flatMap(matchesOf)))
    .find((text) => text !== undefined);
  if (problem !== undefined) observations.push({ resources: members, problem, repairable: true });
  return observations;
}

function describeCrowd(queue: Contention, who: string, crowd: Match[]): string | undefined {
  if (!queue.lock) return `${who} can run at the same time on ${queue.name}.`;
  const starved = starvedBy(queue.lock, [...new Set(crowd.map(({ resource }) => resource))]);
  return (
    starved &&
    `${who} queue for the provider's lock on ${queue.name}: about ` +
      `${Math.ceil(starved.waitMinutes)} minutes of work against a timeout of ` +
      `${Number(starved.timeoutMinutes.toPrecision(3))}.`
  );
}

/** Edges join whole blocks, so instances of one block that share a parent are beyond repair. */
function reviewInstances(queue: Contention, matches: Match[], concurrency: number): Observation[] {
  const [first] = matches;
  if (!first?.resource.instance) return [];
  const { resource, parent } = first;
  const who = `The instances of ${resource.address}`;
  const about = { resources: [resource.address], repairable: false, remedy: ONE_RESOURCE_EACH };

  if (resource.instance?.key !== INSTANCE_KEY) {
    const count = new Set(matches.map((match) => match.resource)).size;
    const problem = count > concurrency ? describeCrowd(queue, who, matches) : undefined;
    return problem === undefined ? [] : [{ ...about, problem }];
  }
  if (variesByInstance(parent) || queue.lock?.minutesEach === 0) return [];
  if (!queue.lock && !isDoubtful(parent)) {
    return [{ ...about, problem: `${who} can run at the same time on ${queue.name}.` }];
  }
  const problem = `${who} may contend for one parent; the configuration does not show how many share it.`;
  const remedy = `Run \`safe-order check\` on a plan, where the instances are known. ${ONE_RESOURCE_EACH}`;
  return [{ ...about, severity: 'info', problem, remedy }];
}

/** Reports members whose parent is computed, and could turn out to be another queue's. */
export function reviewDoubts(queues: readonly Contention[], given: DependencyGraph): Observation[] {
  const exclusive = queues.filter(({ lock }) => !lock);
  return exclusive.flatMap((queue) => {
    const doubtful = queue.matches.find(
      ({ resource, parent }) => isDoubtful(parent) && resource.instance?.key !== INSTANCE_KEY,
    );
    if (!doubtful) return [];
    const { address } = doubtful.resource;
    const parent = comparableId(doubtful.parent);
    const isUnordered = ({ resource }: Match) =>
      resource.address !== address && given.waves([address, resource.address]).length === 1;
    const rival = exclusive.find(
      (other) =>
        other !== queue && couldEqual(parent, other.key) && other.matches.some(isUnordered),
    );
    if (!rival) return [];
    const problem = `The parent of ${address} is computed, and could be that of another resource.`;
    return [
      { resources: [address], severity: 'info', problem, remedy: CHECK_A_PLAN, repairable: false },
    ];
  });
}
