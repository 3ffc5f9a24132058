import { isAnchor } from '../repair/anchor-shapes';
import { SEVERITIES } from '../analysis/findings';
import { Inventory } from '../hazards/inventory';
import type { Verdicts } from '../analysis/verdicts';
import type { Plan } from '../repair/edits';
import { plan, type PlanOptions } from '../repair/plan';
import type { Rule } from '../hazards/rule';
import { planStacks } from '../repair/between-stacks';
import { findingsDespiteSuppressions } from './driver';
import { builtInRules, catalogue, providers } from '../providers/index';
import type { Input, Stack } from '../sources/input';
import { findSettings, type Ignore, NO_SETTINGS, type Settings } from '../sources/settings';
import { blockAddressOf } from '../terraform/addresses';
import type { Estate } from '../terraform/estate';
import { adviceNotes, noteOnProviders, undecidedNotes } from './notes';
import { placed, type PlacedFinding } from './places';
import { onceForEachModule } from './shared-hazards';
import { notesOnStale } from './stale-suppressions';
import { covers, type Ignored, refuseUnknownRules, type Ruled, summarizeIgnored } from './ignores';
import { type SwitchedOn, switchedOn, withSwitchedOff } from './switched-off';

/** All that the planner has to say about an input. */
export interface Review {
  readonly input: Input;
  /** The built-in ones, and those of the settings. */
  readonly rules: readonly Rule[];
  readonly plans: readonly { readonly estate: Estate; readonly plan: Plan }[];
  /** The order that whole stacks need. */
  readonly stackWaits: Plan['waits'];
  readonly findings: readonly PlacedFinding[];
  /** What the gate cures. */
  readonly covered: readonly PlacedFinding[];
  /** Each of these is among the notes too. */
  readonly undecided: readonly PlacedFinding[];
  readonly ignored: readonly Ignored[];
  readonly notes: readonly string[];
}

/**
 * - `findings`: no edit is planned.
 * - `reported`: the edits for what fails a check. Only anchors that are there are planned.
 * - `anchored`: every queue is chained and anchored too.
 * - `all`: precautions as well.
 */
export type Extent = 'findings' | 'reported' | 'anchored' | 'all';

interface Subject extends Ruled {
  readonly settings: Settings;
  readonly inventory: Inventory;
  readonly switchedOn?: SwitchedOn;
}

export function review(input: Input, ignores: readonly Ignore[], extent: Extent = 'all'): Review {
  const subjects = subjectsOf(input, ignores);
  refuseUnknownRules(subjects);
  const plans = subjects.map((subject) => {
    const { stack, inventory, rules, switchedOn } = subject;
    const options = optionsFor(subject, extent);
    const planned = plan(inventory, rules, options);
    return {
      estate: stack.estate,
      plan: switchedOn ? withSwitchedOff(planned, switchedOn, rules, options) : planned,
    };
  });

  // Only the stacks of an app are deployed together.
  const together = input.kind === 'app' ? [subjects] : subjects.map((subject) => [subject]);
  const between = together.flatMap((group) =>
    group[0] && group.length > 1
      ? planStacks(...stacksOf(group), group[0].rules, optionsFor(group[0], extent))
      : [],
  );
  const spared = (ids: ReadonlySet<string>) =>
    together.flatMap((group) => {
      const rules = group[0]?.rules.filter(({ id }) => ids.has(id)) ?? [];
      const [inventories, dependencies] = stacksOf(group);
      const others = group.flatMap(({ switchedOn }) => switchedOn?.inventory ?? []);
      return [inventories, others].flatMap((some) =>
        findingsDespiteSuppressions(some, dependencies, rules),
      );
    });

  const estates = new Map(plans.map(({ estate }) => [estate.name, estate]));
  const gather = (kind: keyof Verdicts) => {
    const within = subjects.flatMap(({ stack, ignores: own }, at) =>
      [...(plans[at]?.plan[kind] ?? []), ...unsuppressed(stack, own, kind)].map(
        (finding) => stack.reword?.(finding, kind === 'undecided') ?? finding,
      ),
    );
    const all = [...within, ...between.flatMap((verdicts) => verdicts[kind])].map((finding) =>
      placed(finding, estates),
    );
    return (
      input.kind === 'repository' || input.kind === 'folder' ? onceForEachModule(all) : all
    ).sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  };
  const [hazards, undecided] = [gather('findings'), gather('undecided')];

  return {
    input,
    rules: [...new Set([...builtInRules, ...subjects.flatMap(({ settings }) => settings.rules)])],
    plans,
    stackWaits: between.flatMap(({ waits }) => waits),
    findings: hazards.filter(({ covered }) => !covered),
    covered: hazards.filter(({ covered }) => covered),
    undecided,
    ignored: summarizeIgnored(subjects),
    notes: [
      ...new Set([
        ...undecidedNotes(undecided),
        ...adviceNotes(gather('advice').filter(({ covered }) => !covered)),
        ...input.stacks.flatMap(({ notes }) => notes),
        ...noteOnProviders(
          subjects.map(({ stack, settings }) => ({
            estate: stack.estate,
            ownRules: settings.rules,
          })),
        ),
        ...notesOnStale(subjects, input.kind === 'plan' ? undefined : spared),
      ]),
    ],
  };
}

function subjectsOf({ stacks }: Input, ignores: readonly Ignore[]): Subject[] {
  const inventories = Inventory.ofStacks(
    stacks.map(({ estate }) => estate),
    providers,
  );
  const byPath = new Map<string | undefined, Settings>();
  return stacks.flatMap((stack, at) => {
    const own = findSettings(stack.folder);
    const found = own === NO_SETTINGS ? findSettings('.') : own;
    const settings = byPath.get(found.path) ?? found;
    byPath.set(found.path, settings);
    const inventory = inventories[at];
    const rules = catalogue.with(settings.rules).rules;
    const all = [...ignores, ...settings.ignore];
    return inventory
      ? { stack, inventory, settings, rules, ignores: all, switchedOn: switchedOn(stack) }
      : [];
  });
}

function optionsFor({ stack, settings, ignores }: Subject, extent: Extent): PlanOptions {
  const onlyReported = extent === 'reported';
  return {
    gate: settings.gate,
    ignores: (rule, address) =>
      ignores.some((ignore) => ignore.rule === rule && covers(ignore, address)),
    // CDKTF copies a stack's local modules, and SafeOrdering edits none.
    canEdit: ({ module }) => !stack.isSynthesized || module === '',
    only: ({ isAdvice }) => !isAdvice || extent === 'findings' || extent === 'all',
    findingsOnly: extent === 'findings',
    onlyReported,
    withoutAnchors: onlyReported && ![...stack.estate.blocks.keys()].some(isAnchor),
  };
}

function stacksOf(group: readonly Subject[]) {
  const dependencies = new Map(group.map(({ stack }) => [stack.estate.name, stack.dependencies]));
  return [group.map(({ inventory }) => inventory), dependencies] as const;
}

function unsuppressed(
  { verdicts, estate }: Stack,
  ignores: readonly Ignore[],
  kind: keyof Verdicts,
) {
  return (verdicts?.[kind] ?? []).filter(
    ({ rule, resources: [address = ''] }) =>
      !estate.blocks.get(blockAddressOf(address))?.suppressions?.has(rule) &&
      !ignores.some((ignore) => ignore.rule === rule && covers(ignore, address)),
  );
}
