// A module that is checked alone has its defaults, which switch most of it off. Its callers will not.
import { Inventory } from '../planner/inventory';
import type { Finding, Verdicts } from '../planner/plan';
import { plan, type PlanOptions } from '../planner/planner';
import { providers } from '../providers/index';
import { blockAddressOf } from '../terraform/addresses';
import type { Estate } from '../terraform/estate';
import { unlessRefused } from '../terraform/input-error';
import type { Ruled } from './suppressions';

const TO_DECIDE = 'To decide it, check a caller, or set the inputs with --var-file.';

/** The hazards of blocks that have no instance by default, as undecided. */
export function switchedOffHazards(
  { stack, rules }: Ruled,
  reported: Verdicts,
  options: PlanOptions,
): Finding[] {
  const identify = ({ rule, resources }: Finding) =>
    `${rule} ${blockAddressOf(resources[0] ?? '')}`;
  const known = new Set([...reported.findings, ...reported.undecided].map(identify));
  // A limit that only other inputs would meet is no fault of these.
  const hazards = unlessRefused((): Finding[] => {
    const estate = stack.withOpenDefaults?.();
    const { findings = [] } = estate ? plan(new Inventory(estate, providers), rules, options) : {};
    const blocksOf = ({ resources }: Finding) => resources.map(blockAddressOf);
    const allOff = offAmong(findings.flatMap(blocksOf), stack.estate);
    return findings.flatMap((finding) => {
      const off = blocksOf(finding).find((block) => allOff.has(block));
      if (off === undefined || finding.covered || known.has(identify(finding))) return [];
      const message = `Where a caller switches ${off} on: ${finding.message}`;
      return {
        ...finding,
        message,
        severity: 'info',
        repairable: false,
        remedy: `${finding.remedy} ${TO_DECIDE}`,
      };
    });
  });
  return hazards ?? [];
}

/** Those of some blocks that have no instance. */
function offAmong(addresses: readonly string[], estate: Estate): Set<string> {
  const types = new Set(addresses.flatMap((address) => estate.blocks.get(address)?.type ?? []));
  const off = new Set(addresses.filter((address) => estate.blocks.has(address)));
  for (const type of types)
    for (const { block } of estate.instances(type)) off.delete(block.address);
  return off;
}
