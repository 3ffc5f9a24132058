import { groupBy, sortedBy } from '../terraform/collections';
import { listed, type Observation } from './findings';
import type { Matcher } from './matching';
import type { Order } from './order';
import type { Resource } from './resource';
import type { MustFollowProps, Rule } from './rule';

/** Resources that must all follow the same prerequisites. */
export interface Precedence {
  readonly dependents: readonly Resource[];
  readonly prerequisites: readonly Resource[];
}

export function precedences(matcher: Matcher, check: MustFollowProps): Precedence[] {
  const dependents = matcher.select(check.dependents).map((match) => ({ ...match, waits: true }));
  if (dependents.length === 0) return [];
  const prerequisites = matcher
    .select(check.prerequisites)
    .map((match) => ({ ...match, waits: false }));
  const groups = matcher.byParent([...dependents, ...prerequisites]).map(({ matches }) => ({
    dependents: matches.filter(({ waits }) => waits).map(({ resource }) => resource),
    prerequisites: matches.filter(({ waits }) => !waits).map(({ resource }) => resource),
  }));
  return check.shareLock ? groups.flatMap(acrossProcesses) : groups;
}

/** A lock lives in one process, and every alias in every stack is a process of its own. */
function acrossProcesses({ dependents, prerequisites }: Precedence): Precedence[] {
  const processOf = ({ inventory, provider }: Resource) => `${inventory.name} ${provider}`;
  return [...groupBy(dependents, processOf)].map(([process, together]) => ({
    dependents: together,
    prerequisites: prerequisites.filter((resource) => processOf(resource) !== process),
  }));
}

/** What each node must follow, sorted. A node is a resource's address, or its stack's name. */
export function requirements(
  groups: readonly Precedence[],
  nodeOf: (resource: Resource) => string,
): [string, string[]][] {
  const required = new Map<string, Set<string>>();
  for (const { dependents, prerequisites } of groups) {
    const earlier = new Set(prerequisites.map(nodeOf));
    for (const dependent of new Set(dependents.map(nodeOf))) {
      const known = required.get(dependent) ?? new Set();
      for (const node of earlier) if (node !== dependent) known.add(node);
      if (known.size > 0) required.set(dependent, known);
    }
  }
  return sortedBy(required, ([node]) => node).map(([node, earlier]) => [node, [...earlier].sort()]);
}

/** Adds the edges that are safe to add, and reports each that the configuration lacked. */
export function follow(
  rule: Rule,
  check: MustFollowProps,
  dependent: string,
  prerequisites: readonly string[],
  order: Order,
): Observation[] {
  const missing = order.given.unreached([dependent], prerequisites);
  const mayCycle = order.possible.unreached(missing, [dependent]).size === 0;
  const observations: Observation[] = [];
  const repaired: string[] = [];

  for (const prerequisite of prerequisites) {
    const about = { resources: [dependent, prerequisite], repairable: false };
    const mustFollow = `${dependent} must follow ${prerequisite}, but that edge would`;
    const isMissing = missing.has(prerequisite);
    const back = isMissing && mayCycle ? order.possible.path(prerequisite, dependent) : undefined;
    if (back) {
      if (check.reverseIsSafe && order.given.path(prerequisite, dependent)) continue;
      if (check.reverseIsSafe && order.willWait(prerequisite, dependent)) {
        repaired.push(prerequisite);
        continue;
      }
      observations.push({
        ...about,
        severity: 'error',
        problem: `${mustFollow} close a cycle: ${[dependent, ...back].join(' -> ')}.`,
        remedy: `Remove the reference or depends_on that makes ${prerequisite} wait for ${dependent}.`,
      });
    } else if (order.createsBeforeDestroy(dependent) && !order.createsBeforeDestroy(prerequisite)) {
      observations.push({
        ...about,
        severity: 'warning',
        problem: `${mustFollow} spread create_before_destroy to it.`,
        remedy:
          `Add the edge yourself if ${prerequisite} can exist twice during a replacement; ` +
          'otherwise create it in an earlier apply or stack.',
      });
    } else {
      order.request({
        resource: dependent,
        waitsFor: prerequisite,
        rule: rule.id,
        reason: rule.cause,
      });
      if (isMissing) repaired.push(prerequisite);
    }
  }

  if (repaired.length > 0) {
    const problem = `${dependent} does not wait for ${listed(repaired)}.`;
    observations.push({ resources: [dependent, ...repaired], problem, repairable: true });
  }
  return observations;
}
