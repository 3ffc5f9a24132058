// Replacements that come only from a data source which the plan could not read yet.
import { type Findings, listed } from '../../analysis/findings';
import { lateRead } from '../../hazards/structural-rules';
import { parseAddress } from '../../terraform/addresses';
import { groupBy } from '../../terraform/collections';
import type { Block } from '../../terraform/estate';
import { referredToBy } from '../../terraform/modules/dependencies';
import type { Calls } from '../../terraform/modules/estate-builder';
import type { PlannedResource } from './modules';
import { childOf, holdsUnknown } from './traversal';

const WAITS = 'read_because_dependency_pending';

export function reportLateReads(
  calls: Calls,
  blocks: ReadonlyMap<string, Block>,
  resources: readonly PlannedResource[],
  findings: Findings,
): void {
  const late = groupBy(
    resources.filter(({ reason }) => reason === WAITS),
    ({ blockAddress }) => blockAddress,
  );
  const created = new Set(
    resources.filter(({ action }) => action === 'create').map(({ blockAddress }) => blockAddress),
  );
  const callsByPrefix = new Map(calls.map((call) => [call.prefix, call]));

  /** The late reads behind an argument; nothing if something new could be the cause as well. */
  const readsBehind = ({ name, module }: PlannedResource, argument: string) => {
    const call = callsByPrefix.get(module.call?.prefix ?? '');
    const body = call?.declarations.get(name)?.body;
    const reached = new Set(
      call && body ? [argument, 'for_each'].flatMap((name) => referredToBy(body, name, call)) : [],
    );
    const hidden: string[] = [];
    for (const address of reached) {
      const block = blocks.get(address);
      if (created.has(address)) return undefined;
      if (!block && parseAddress(address).kind === 'local') hidden.push(address);
      if (!block || late.has(address) || block.kind === 'resource' || block.kind === 'module-start')
        continue;
      for (const next of block.dependencies) if (!block.dependsOn.includes(next)) reached.add(next);
    }
    return { reads: [...reached].filter((address) => late.has(address)), hidden };
  };

  for (const resource of late.size > 0 ? resources : []) {
    const { address, forcedBy, unknown, module } = resource;
    const causes = forcedBy.map((argument) =>
      holdsUnknown(childOf(unknown, argument)) ? readsBehind(resource, argument) : undefined,
    );
    const lead = `${address} is replaced because its ${listed(forcedBy)} is not known yet`;
    if (
      causes.length === 0 ||
      causes.some((cause) => !cause || cause.reads.length + cause.hidden.length === 0)
    )
      continue;

    if (causes.every((cause) => cause?.reads.length)) {
      const instances = [...new Set(causes.flatMap((cause) => cause?.reads ?? []))].flatMap(
        (block) => late.get(block) ?? [],
      );
      const near = instances.filter((read) => read.module === module);
      const reads = (near.length > 0 ? near : instances).map((read) => read.address);
      const problem = `${lead}: it comes from ${listed(reads)}, which is read late.`;
      findings.add(lateRead, { resources: [address, ...reads], problem, repairable: false });
    } else {
      const locals = listed(causes.flatMap((cause) => cause?.hidden ?? []));
      const problem = `${lead}, and ${locals} may take it from ${listed([...late.keys()])}, which is read late.`;
      const remedy = 'Check the plan in its own folder, where the source decides it.';
      findings.add(lateRead, {
        resources: [address],
        problem,
        remedy,
        repairable: false,
        state: 'undecided',
      });
    }
  }
}
