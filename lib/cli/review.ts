import { groupBy } from '../terraform/collections';
import type { Configuration } from '../terraform/configuration';
import { SEVERITIES } from '../planner/findings';
import { Inventory } from '../planner/inventory';
import type { Finding, Plan } from '../planner/plan';
import { plan } from '../planner/planner';
import { planStacks } from '../planner/stack-planner';
import { estatesOf } from '../terraform/estate-of';
import type { Estate } from '../terraform/estate';
import { builtInRules, providers } from '../providers/index';
import type { Input, Place, Stack } from '../sources/input';
import { covers, type Suppression, suppressionsIn, withSuppressions } from './suppressions';

export interface PlacedFinding extends Finding {
  /** Where its resources are declared. A plan does not say. */
  readonly places: readonly (Place & { readonly address: string })[];
}

/** The resources on which one rule is suppressed for one reason. */
export interface Ignored {
  readonly rule: string;
  readonly reason: string;
  readonly resourceCount: number;
}

/** All that the planner has to say about an input. */
export interface Review {
  readonly input: Input;
  readonly plans: readonly { readonly estate: Estate; readonly plan: Plan }[];
  /** The order that whole stacks need. */
  readonly stackWaits: Plan['waits'];
  readonly findings: readonly PlacedFinding[];
  readonly ignored: readonly Ignored[];
  readonly notes: readonly string[];
}

export function review(input: Input, ignores: readonly Suppression[]): Review {
  const configurations = input.stacks.map(({ configuration }) =>
    withSuppressions(configuration, ignores),
  );
  const inventories = Inventory.ofStacks(estatesOf(configurations), providers);
  const plans = inventories.map((inventory) => ({
    estate: inventory.estate,
    plan: plan(inventory, builtInRules),
  }));

  const stacks = new Map(input.stacks.map((stack) => [stack.configuration.name, stack]));
  const dependencies = new Map([...stacks].map(([name, stack]) => [name, stack.dependencies]));
  const between = planStacks(inventories, dependencies, stacks.size > 1 ? builtInRules : []);
  const findings = plans
    .flatMap(({ estate, plan }) => {
      const all = { ...plan, findings: [...plan.findings, ...plan.undecided] };
      return stacks.get(estate.name)?.advise?.(all) ?? all.findings;
    })
    .concat(between.findings)
    .map((finding) => placed(finding, stacks))
    .sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));

  return {
    input,
    plans,
    stackWaits: between.waits,
    findings,
    ignored: summarize(configurations.flatMap(suppressionsIn)),
    notes: [...input.stacks.flatMap(({ notes }) => notes), ...noteOnStale(ignores, configurations)],
  };
}

function placed(finding: Finding, stacks: ReadonlyMap<string, Stack>): PlacedFinding {
  const places = [...new Set(finding.resources)].flatMap((address) =>
    finding.stacks.flatMap((name) => {
      const place = stacks.get(name)?.placeOf(address);
      return place ? [{ address, ...place }] : [];
    }),
  );
  return { ...finding, places };
}

function summarize(suppressions: readonly Suppression[]): Ignored[] {
  const groups = groupBy(suppressions, ({ rule, reason }) => `${rule} ${reason}`);
  return [...groups.values()].flatMap(([first, ...others]) =>
    first ? [{ rule: first.rule, reason: first.reason, resourceCount: others.length + 1 }] : [],
  );
}

/** No error, since one CI command may serve several configurations. */
function noteOnStale(ignores: readonly Suppression[], configurations: readonly Configuration[]) {
  const blocks = configurations.flatMap((configuration) => [...configuration.blocks.values()]);
  return ignores.flatMap((ignore) =>
    ignore.address === undefined || blocks.some((block) => covers(ignore, block))
      ? []
      : [`--ignore ${ignore.rule}@${ignore.address} covers no resource.`],
  );
}
