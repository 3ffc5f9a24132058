// What the gate cures. With `"gate": true` these findings fail nothing, so in doubt it cures nothing.
import type { CompiledCheck, Hazard, OrderCheck, Selection } from '../hazards/hazard';
import type { Match } from '../hazards/parents';
import { Resource } from '../hazards/resource';
import type { Rule } from '../hazards/rule';
import { safeguardsOf } from '../hazards/safeguards';
import { hasAzapiTimeouts } from '../providers/azure/azapi/timeouts';
import type { DependencyGraph } from '../terraform/dependency-graph';
import type { Gap } from './gaps';
import type { Shortfall } from './timeouts';

export interface GateOptions {
  /**
   * Whether the gate has a rule. It has none that is written in an app's code.
   * @default it has every one
   */
  readonly gateKnows?: (rule: Rule) => boolean;
}

/** Their work is done by provisioners, which run after the provider's call has left the gate. */
const passesGate = (type: string) => type !== 'null_resource' && type !== 'terraform_data';

/** Within one apply the gate has the plan, and finds every parent that the rule does. */
export function gateHolds(
  { rule }: CompiledCheck,
  matches: readonly Pick<Match, 'resource'>[],
  { gateKnows }: GateOptions,
): boolean {
  return gateKnows?.(rule) !== false && matches.every(({ resource }) => passesGate(resource.type));
}

/** Another apply knows only its own plan, so the parent must show in the resource itself. */
export function namesParentItself({ resource, parent }: Match, selection: Selection): boolean {
  const alone = Resource.alone(resource.instance, resource.inventory.providers);
  return alone
    .outcomes((each) => selection.parentsOf(each))
    .some(({ result }) => result.includes(parent));
}

/** The user's own order wins in the gate, even where it is the wrong way round. */
export function isReversed(
  { dependents, missing }: Gap,
  { firmness }: OrderCheck,
  given: DependencyGraph,
): boolean {
  if (firmness !== 'needed' || missing.length === 0) return false;
  const upstream = new Set(given.closure(missing.map(({ node }) => node)));
  return dependents.some(({ node }) => upstream.has(node));
}

/** The gate keeps a timeout that the user has set. */
export function gateLengthens(
  check: CompiledCheck,
  shortfall: Shortfall,
  options: GateOptions,
): boolean {
  const { unset, resource } = shortfall;
  const isInReach =
    !safeguardsOf(resource) || hasAzapiTimeouts(resource.inventory.estate.providerVersions);
  return unset.length > 0 && isInReach && gateHolds(check, [shortfall], options);
}

/** What the gate does about a hazard, each as the rest of a sentence. */
export function meansOfGate({ queues, orders, timeouts, errors }: Hazard): string[] {
  const reaches = (...sides: Selection[]) => sides.every(({ types }) => types.some(passesGate));
  const reached = orders.filter((check) => reaches(check.dependents, check.prerequisites));
  const means = {
    'makes the changes take turns':
      queues.some(({ members }) => reaches(members)) || reached.some((each) => !each.isDirected),
    'holds a change until what it needs is there': reached.some((each) => each.isDirected),
    'lengthens the timeouts that are unset': timeouts.some(({ resources }) => reaches(resources)),
    'sends a refused change again where that is safe': errors.transient.length > 0,
  };
  return Object.entries(means).flatMap(([text, applies]) => (applies ? text : []));
}
