// Defaults switch many blocks off. Where the real inputs are not seen, those may switch them on.
import { Inventory } from '../hazards/inventory';
import type { Finding, Plan } from '../analysis/plan';
import { directedIn, plan, type PlanOptions } from '../analysis/planner';
import { isTwoSided } from '../analysis/requirements';
import type { Rule } from '../hazards/rule';
import { providers } from '../providers/index';
import type { Stack } from '../sources/input';
import { blockAddressOf } from '../terraform/addresses';
import { unlessRefused } from '../terraform/input-error';

const TO_DECIDE = 'To check it with the real inputs, use --var-file, or check a caller.';

/** A stack as it is once its inputs switch on the blocks that have no instance by default. */
export interface SwitchedOn {
  readonly inventory: Inventory;
  readonly off: ReadonlySet<string>;
}

export function switchedOn(stack: Stack): SwitchedOn | undefined {
  // A limit that only other inputs would meet is no fault of these.
  const reading = unlessRefused(() => stack.withOtherInputs?.());
  return reading && { inventory: new Inventory(reading.estate, providers), off: reading.off };
}

/**
 * Adds the hazards of those blocks to a plan. A missing edge is a fault for whoever switches the
 * block on, so it is a warning with a repair. The rest turn on the values too, and are undecided.
 */
export function withSwitchedOff(
  planned: Plan,
  { inventory, off }: SwitchedOn,
  rules: readonly Rule[],
  options: PlanOptions,
): Plan {
  const planOf = (some: readonly Rule[]) =>
    unlessRefused(() => plan(inventory, some, { ...options, after: [planned], concerning: off }));
  const conditional = (other: Plan | undefined) =>
    (other?.findings ?? []).flatMap((finding) => {
      const block = finding.resources.map(blockAddressOf).find((each) => off.has(each));
      if (block === undefined) return [];
      const message = `Where the inputs switch ${block} on: ${finding.message}`;
      return { ...finding, message, remedy: `${finding.remedy} ${TO_DECIDE}` };
    });
  const known = new Set([...planned.findings, ...planned.undecided].map(subjectOf));

  const directed = planOf(directedIn(rules));
  const others = options.findingsOnly ? planOf(rules.map(withoutDirected)) : undefined;
  return {
    ...planned,
    waits: [...planned.waits, ...(directed?.waits ?? [])],
    findings: [
      ...planned.findings,
      ...conditional(directed).map((each) => ({ ...each, ...WARNING })),
    ],
    undecided: [
      ...planned.undecided,
      ...conditional(others)
        .filter((finding) => !finding.covered && !known.has(subjectOf(finding)))
        .map((each) => ({ ...each, ...NOTE })),
    ],
  };
}

const WARNING = { severity: 'warning' } as const;
const NOTE = { severity: 'info', repairable: false } as const;

const subjectOf = ({ rule, resources }: Finding) => `${rule} ${blockAddressOf(resources[0] ?? '')}`;

function withoutDirected(rule: Rule): Rule {
  return { ...rule, checks: rule.checks.filter((check) => !isTwoSided(check)) };
}
