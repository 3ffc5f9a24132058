// What to tell the user where an edge cannot be written, or would do harm. No cure puts depends_on
// in a `module` block: that defers every read within it, and a later plan then replaces live resources.
import { callOf, parseAddress, withinModule } from '../terraform/addresses';
import { sortedUnique } from '../terraform/collections';
import { listed, type Observation } from '../analysis/findings';
import type { Harm } from './order';
import type { Party } from '../analysis/party';
import type { Watcher } from './watchers';

const GATE =
  'Apply with `safe-terraform`, which makes them take turns with no change to the source';
const ONE_AT_A_TIME = 'Apply with -parallelism=1';

export function cureForLoop(gateHelps: boolean): string {
  return (
    `Terraform cannot chain the instances of one block. ${gateHelps ? GATE : ONE_AT_A_TIME}; or ` +
    'declare one resource for each item, each with a `moved` block, so that they can wait for each other.'
  );
}

export function cureForModules(gateHelps: boolean): string {
  return `No harmless edge can order these across their modules. ${applyApart(gateHelps)}`;
}

export function cureForRemovals(gateHelps: boolean): string {
  return (
    'No depends_on reaches a resource that is already gone from the configuration: remove them one ' +
    `apply at a time. ${orApplyApart(gateHelps)}`
  );
}

/** The gate sees final values, so it needs nothing decided. */
export function orByGate(howToDecide = ''): string {
  return `${howToDecide} Or apply with \`safe-terraform\`, which makes those with one parent take turns.`;
}

/** For a missing edge or timeout. The gate is named only where no edit can be made for the user. */
export function withGateAsCure(observation: Observation, gateHelps: boolean): Observation {
  const { remedy, repairable, state } = observation;
  if (!gateHelps || state === 'contradiction') return observation;
  if (repairable || remedy === undefined) return { ...observation, gateHelps };
  const orGate = 'Or apply with `safe-terraform`, which cures it with no change to the source.';
  return { ...observation, gateHelps, remedy: `${remedy} ${orGate}` };
}

export function applyApart(gateHelps: boolean): string {
  return gateHelps ? `${GATE}. In a remote run, use -parallelism=1.` : `${ONE_AT_A_TIME}.`;
}

export function orApplyApart(gateHelps: boolean): string {
  return applyApart(gateHelps).replace('Apply', 'Or apply');
}

/** What to write so that some resources of one module wait for some of another, where no edit can say so. */
export function cureByHand(
  [later, ...alike]: readonly [Party, ...Party[]],
  [earlier, ...more]: readonly [Party, ...Party[]],
  isEditable: boolean,
): string {
  const local = ({ block }: Party) => withinModule(block);
  const home = ({ home }: Party) => callOf(home) || 'the root module';
  const blocks = sortedUnique([earlier, ...more].map(local));
  const late = listed(sortedUnique([later, ...alike].map(local)));
  if (later.home === earlier.home) {
    const where = isEditable ? '' : ' in the source of that module';
    return `Add depends_on = [${blocks.join(', ')}] to ${late}${where}.`;
  }
  const handOver =
    earlier.home === '' || later.home.startsWith(earlier.home)
      ? `Pass the ID of ${listed(blocks)}`
      : `Give ${home(earlier)} an output with depends_on = [${blocks.join(', ')}]. Pass it`;
  if (earlier.home.startsWith(later.home)) {
    return `${handOver.replace('Pass it', 'Then name')} that output in the depends_on of ${late}.`;
  }
  return `${handOver} to ${home(later)} in a new variable, and name that variable in the depends_on of ${late}.`;
}

/** Completes "that edge would …", and says what to do instead. */
export function describeHarm(
  harm: Harm,
  later: Party,
  earlier: string,
): Required<Pick<Observation, 'problem' | 'remedy' | 'severity'>> {
  if (harm.kind === 'cycle') {
    return {
      severity: 'error',
      problem: `close a cycle: ${harm.path.join(' -> ')}.`,
      remedy: `Remove the reference or depends_on that makes ${earlier} wait for ${later.name}.`,
    };
  }
  const inTwoSteps = `create ${earlier} in an earlier apply or stack`;
  return {
    severity: 'warning',
    problem: consequenceFor(harm, earlier),
    remedy:
      harm.kind === 'observer'
        ? `Let ${harm.address} ${stopObserving(harm)}, or ${inTwoSteps}.`
        : `Add the edge yourself if ${earlier} can exist twice during a replacement; otherwise ${inTwoSteps}.`,
  };
}

export function consequenceFor({ kind, address }: Watcher, earlier: string): string {
  return kind === 'observer'
    ? `have ${address} read late whenever ${earlier} changes, which can replace live resources.`
    : `spread create_before_destroy to ${earlier}.`;
}

export function stopObserving({ address }: Watcher): string {
  return parseAddress(address).kind === 'data'
    ? 'do without its conditions and name only resources in depends_on'
    : 'take what it needs as inputs, in place of its depends_on';
}
