import { sortedUnique } from '../../terraform/collections';
import { listed } from '../../planner/findings';
import type { Finding, Plan } from '../../planner/plan';
import { cureForLoop } from '../../planner/cures';
import type { ModuleInstance, PlannedResource } from './modules';
import { childOf, keyOf, referencesIn, type Step } from './traversal';

const REMOVE_APART =
  'No depends_on reaches a resource that is already gone from the configuration: ' +
  'remove them one apply at a time, or apply this plan with -parallelism=1.';
const REFER_DIRECTLY = 'Refer to the parent directly, not through a local or a computed key.';

/** Corrects the advice of findings where `depends_on` cannot follow it. */
export function advise(
  { findings, queues }: Plan,
  resources: readonly PlannedResource[],
): Finding[] {
  const byAddress = new Map(resources.map((resource) => [resource.address, resource]));
  const queued = new Set(queues.map(({ rule, chains }) => identify(rule, chains.flat())));

  return findings.map((finding) => {
    // The remedy of an undecided finding would send the user to a plan, which this already is.
    if (finding.severity === 'info') return { ...finding, remedy: REFER_DIRECTLY };
    const involved = finding.resources.flatMap((address) => byAddress.get(address) ?? []);
    if (!finding.repairable || involved.length < 2) return finding;

    const isQueue = queued.has(identify(finding.rule, finding.resources));
    const obstacles = isQueue ? obstaclesToChaining(involved) : [];
    if (obstacles.length > 0) return { ...finding, repairable: false, remedy: obstacles.join(' ') };
    const caveat = caveatOnLocals(isQueue ? involved : involved.slice(0, 1));
    return { ...finding, message: finding.message + caveat };
  });
}

function identify(rule: string, addresses: readonly string[]): string {
  return [rule, ...sortedUnique(addresses)].join('\n');
}

function obstaclesToChaining(members: readonly PlannedResource[]): string[] {
  const staying = members.filter(({ action }) => action !== 'delete');
  const blocks = new Set(staying.map(({ blockAddress }) => blockAddress));
  return [
    ...(blocks.size < staying.length ? [cureForLoop(true)] : []),
    ...(staying.length < members.length ? [REMOVE_APART] : []),
  ];
}

/** The missing edge may exist after all, behind a local. */
function caveatOnLocals(waiters: readonly PlannedResource[]): string {
  const locals = waiters
    .flatMap(({ block, module }) => [...referencesIn(block), ...argumentsOf(module)])
    .flatMap(([root, name = '']) => (root === 'local' ? [`local.${keyOf(name)}`] : []));
  if (locals.length === 0) return '';
  return ` A plan does not show order that passes through ${listed(sortedUnique(locals))}.`;
}

function argumentsOf({ call, parent }: ModuleInstance): Step[][] {
  return parent
    ? [...referencesIn(childOf(call?.block, 'expressions')), ...argumentsOf(parent)]
    : [];
}
