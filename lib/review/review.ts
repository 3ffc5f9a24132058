import { SEVERITIES } from '../analysis/findings';
import type { Assessment } from '../analysis/assessment';
import type { Rule } from '../hazards/rule';
import { type Ignore, isSuppressed } from '../hazards/suppressions';
import { hasAnchors } from '../repair/anchors';
import type { StackProposal } from '../repair/between-stacks';
import type { Proposal } from '../repair/edits';
import type { Input, Stack } from '../sources/input';
import { sortedUnique } from '../terraform/collections';
import type { Estate } from '../terraform/estate';
import { appliedTogether, type Group } from './deployments';
import {
  type Deployment,
  namedIn,
  type Run,
  runBetween,
  runWithin,
  type Spared,
  sparedIn,
} from './driver';
import { type Ignored, refuseUnknownRules, summarizeIgnored } from './ignores';
import { adviceNotes, undecidedNotes } from './notes';
import { notesOnOwnIds, unmatchedRulesOf } from './own-rules';
import { placed, type PlacedFinding } from './places';
import { onceForEachEdit, onceForEachModule } from './shared-hazards';
import { notesOnStale } from './stale-suppressions';
import { rulesOf, type Subject, subjectsOf } from './subjects';
import { type SwitchedOn, switchedOn, withSwitchedOff } from './switched-off';
import { notesOnUnjudged, notesOnVersions } from './unjudged';

/** All that there is to say about an input. */
export interface Review {
  /** With any folder whose settings could not be read among its errors. */
  readonly input: Input;
  /** The built-in ones, and those of the settings. */
  readonly rules: readonly Rule[];
  readonly proposals: readonly { readonly estate: Estate; readonly proposal: Proposal }[];
  /** The order that whole stacks need. */
  readonly stackWaits: Proposal['waits'];
  readonly findings: readonly PlacedFinding[];
  /** What the gate cures. */
  readonly covered: readonly PlacedFinding[];
  /** Each of these is among the notes too. */
  readonly undecided: readonly PlacedFinding[];
  readonly ignored: readonly Ignored[];
  readonly notes: readonly string[];
  /** Whether a note names resources that no rule has judged. */
  readonly isPartial: boolean;
}

/**
 * Which edits are proposed.
 *
 * - `findings`: none.
 * - `reported`: those for what fails a check. Only anchors that are there are kept up to date.
 * - `anchored`: every queue is chained and anchored too.
 * - `all`: those for advice as well.
 */
export type Extent = 'findings' | 'reported' | 'anchored' | 'all';

interface Reviewed extends Subject {
  readonly run: Run;
  readonly proposal: Proposal;
  readonly switchedOn?: SwitchedOn;
}

export function review(input: Input, ignores: readonly Ignore[], extent: Extent = 'all'): Review {
  const subjects = subjectsOf(input, ignores);
  refuseUnknownRules(subjects);
  const byName = new Map(subjects.map((subject) => [subject.inventory.name, subject]));
  const ignoresIn = (stack: string) => byName.get(stack)?.ignores ?? [];

  const reviewed = subjects.map((subject): Reviewed => {
    const run = { ...runFor(subject, extent), ignoresIn };
    const other = switchedOn(subject.stack);
    const proposal = runWithin(subject.inventory, run);
    return {
      ...subject,
      run,
      switchedOn: other,
      proposal: other ? withSwitchedOff(proposal, other, run) : proposal,
    };
  });
  const groups = appliedTogether(input, reviewed);
  const between = groups.flatMap((group) => (group.members.length > 1 ? reviewBetween(group) : []));

  const estates = new Map(subjects.map(({ stack: { estate } }) => [estate.name, estate]));
  const unmatched = unmatchedRulesOf(subjects);
  const gather = (kind: keyof Assessment) => {
    const all = [
      ...(kind === 'findings' ? unmatched.findings : []),
      ...reviewed.flatMap((each) => assessed(each, kind)),
      ...between.flatMap((assessment) => assessment[kind]),
    ].map((finding) => placed(finding, estates));
    return (input.kind === 'repository' ? onceForEachModule(all) : all).sort(
      (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity),
    );
  };
  const [hazards, undecided] = [onceForEachEdit(gather('findings')), gather('undecided')];
  const rules = rulesOf(subjects);
  const unjudged = [...notesOnUnjudged(input, subjects), ...unmatched.notes];
  const errors = sortedUnique(subjects.flatMap(({ error }) => error ?? []));

  return {
    input: errors.length > 0 ? { ...input, errors: [...(input.errors ?? []), ...errors] } : input,
    rules,
    proposals: reviewed.map(({ stack: { estate }, proposal }) => ({ estate, proposal })),
    stackWaits: between.flatMap(({ waits }) => waits),
    findings: hazards.filter(({ covered }) => !covered),
    covered: hazards.filter(({ covered }) => covered),
    undecided,
    ignored: summarizeIgnored(subjects),
    notes: [
      ...new Set([
        ...undecidedNotes(undecided, rules),
        ...adviceNotes(
          gather('advice').filter(({ covered }) => !covered),
          rules,
        ),
        ...input.stacks.flatMap(({ notes }) => notes),
        ...(input.notes ?? []),
        ...unjudged,
        ...notesOnVersions(subjects),
        ...notesOnOwnIds(subjects),
        // In a plan, most hazards are at rest.
        ...notesOnStale(subjects, (ids) =>
          input.kind === 'plan' ? () => undefined : sparedAmong(groups, ids),
        ),
      ]),
    ],
    isPartial:
      unjudged.length > 0 || Boolean(input.unreadUnits) || input.stacks.some(hasUnreadModule),
  };
}

function hasUnreadModule({ estate }: Stack): boolean {
  return [...estate.blocks.values()].some(({ isUnread }) => isUnread);
}

function runFor({ stack, inventory, settings, rules }: Subject, extent: Extent): Run {
  const onlyReported = extent === 'reported';
  return {
    rules,
    gate: settings.gate,
    // CDKTF copies a stack's local modules, and SafeOrdering edits none.
    canEdit: ({ module }) => !stack.isSynthesized || module === '',
    only: ({ isAdvice }) => !isAdvice || extent === 'findings' || extent === 'all',
    findingsOnly: extent === 'findings',
    onlyReported,
    withoutAnchors: onlyReported && !hasAnchors(inventory),
  };
}

/** The members may have different settings. The gate covers nothing unless all of them use it. */
function reviewBetween(group: Group<Reviewed>): StackProposal | [] {
  const { members, only } = group;
  const run = members[0]?.run;
  if (!run) return [];
  const proposal = runBetween(deploymentOf(group), {
    ...run,
    rules: rulesBetween(members),
    gate: members.every(({ settings }) => settings.gate),
    only: only ?? run.only,
  });
  // Nothing orders plain root modules, so there is no order to draw.
  return only ? { ...proposal, waits: [] } : proposal;
}

/** One rule for each ID, though the members' settings may each have their own. */
function rulesBetween(members: readonly Subject[]): Rule[] {
  return [...new Map(rulesOf(members).map((rule) => [rule.id, rule])).values()];
}

function deploymentOf({ members: group, wording }: Group<Subject>): Deployment {
  return {
    wording,
    inventories: () => group.map(({ inventory }) => inventory),
    dependencies: () => new Map(group.map(({ stack }) => [stack.estate.name, stack.dependencies])),
  };
}

/** What the rules found, and what the input shows by itself. */
function assessed({ stack, inventory, ignores, proposal }: Reviewed, kind: keyof Assessment) {
  const own = (stack.assessment?.[kind] ?? []).filter((finding) => {
    const [first] = namedIn(finding, () => inventory);
    return !first || !isSuppressed(finding.rule, first, ignores);
  });
  return [...proposal[kind], ...own].map(
    (finding) => stack.reword?.(finding, kind === 'undecided') ?? finding,
  );
}

/** A suppression is in use too if it spares a block that other inputs switch on. */
function sparedAmong(groups: readonly Group<Reviewed>[], ids: ReadonlySet<string>): Spared {
  const all = groups.flatMap((group) => {
    const rules = rulesBetween(group.members).filter(({ id }) => ids.has(id));
    const deployment = deploymentOf(group);
    const others = group.members.flatMap((each) => each.switchedOn?.inventory ?? []);
    return [deployment, { ...deployment, inventories: () => others }].map((each) =>
      sparedIn(each, rules),
    );
  });
  return (rule) => all[0]?.(rule) && all.flatMap((spared) => spared(rule) ?? []);
}
