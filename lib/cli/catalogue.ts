import { reportedIn } from '../analysis/failures/diagnosis';
import { meansOfGate } from '../analysis/gate-cures';
import { hazardOf } from '../hazards/compile';
import type { Rule } from '../hazards/rule';
import { mergedRanges, type VersionRange } from '../hazards/versions';
import { catalogue } from '../providers/index';
import { didYouMean } from '../sources/suggestions';
import { InputError } from '../terraform/input-error';

export const reportedRules = reportedIn(catalogue);

export function ruleWithId(id: string, rules: readonly Rule[]): Rule {
  const rule = rules.find((candidate) => candidate.id === id);
  if (rule) return rule;
  const suggestion = didYouMean(
    id,
    rules.map((other) => other.id),
  );
  throw new InputError(
    `There is no rule "${id}".${suggestion} \`safe-order explain\` lists them all.`,
  );
}

export function urlOfReport(report: string): string {
  // GitHub redirects to a pull request or a discussion of the same number.
  return `https://github.com/${report.replace('#', '/issues/')}`;
}

/** The resource types that a rule looks at. */
export function typesOf(rule: Rule): string[] {
  const { types } = hazardOf(rule);
  return [...types.filter((type) => type !== '*'), ...(types.includes('*') ? ['any other'] : [])];
}

/** What `fix` does about a rule's findings, as a sentence. */
export function repairOf(rule: Rule): string {
  const repairs = new Set(hazardOf(rule).checks.flatMap(({ repair }) => repair ?? []));
  return repairs.size > 0 ? `Automatic: ${[...repairs].join(', and ')}.` : 'By hand only.';
}

/** What the gate does about them, as a sentence. */
export function gateCureOf(rule: Rule): string {
  const means = meansOfGate(hazardOf(rule));
  return means.length > 0 ? `It ${means.join(', and ')}.` : 'It cannot cure this.';
}

/** The provider versions that have the hazard; nothing when all do. */
export function versionsOf(rule: Rule): string | undefined {
  const ranges = mergedRanges(hazardOf(rule).checks.map(({ versions = {} }) => versions));
  return ranges.map(describeRange).join('; ') || undefined;
}

function describeRange({ from, before }: VersionRange): string {
  return [from && `from ${from}`, before && `before ${before}`].filter(Boolean).join(', ');
}
