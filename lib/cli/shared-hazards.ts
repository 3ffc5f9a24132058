import { resolve } from 'node:path';
import { moduleInstanceOf } from '../terraform/addresses';
import { sortedUnique } from '../terraform/collections';
import type { PlacedFinding } from './places';

/** Reports a hazard within one module for the first call that has it, and adds the stacks of the rest. */
export function onceForEachModule(findings: readonly PlacedFinding[]): PlacedFinding[] {
  const owners = new Map<string, { caller: string; stacks: string[] }>();
  return findings.flatMap((finding) => {
    const { rule, resources, places, stacks, repairable, covered } = finding;
    const [first] = places;
    if (!first?.calls || new Set(resources.map(moduleInstanceOf)).size > 1) return finding;
    const hazard = [
      rule,
      repairable,
      covered,
      ...sortedUnique(places.map(({ file, line }) => `${resolve(file)}:${line}`)),
    ].join();
    const caller = `${stacks.join()} ${first.calls.at(-1)?.address ?? ''}`;
    const owner = owners.get(hazard) ?? { caller, stacks: [] };
    owners.set(hazard, owner);
    owner.stacks.push(...stacks.filter((stack) => !owner.stacks.includes(stack)));
    return owner.caller === caller ? { ...finding, stacks: owner.stacks } : [];
  });
}
