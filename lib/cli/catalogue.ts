import { sortedBy } from '../terraform/collections';
import { plannerRules } from '../hazards/own-rules';
import type { Check, Rule } from '../hazards/rule';
import { mergedRanges, type VersionRange } from '../hazards/versions';
import { builtInRules } from '../providers/index';
import { didYouMean } from '../sources/suggestions';
import { InputError } from '../terraform/input-error';

/** Every rule that `check` can report, by ID. */
export const reportedRules = sortedBy([...builtInRules, ...plannerRules], ({ id }) => id);

const REPAIRS: Readonly<Record<Check['shape'], string | undefined>> = {
  'takes-turns': 'chains the resources of each parent',
  'must-follow': 'adds the missing depends_on',
  'keeps-apart': 'adds the missing depends_on',
  'needs-timeout': 'sets the timeouts that are unset',
  'after-create': undefined,
  'must-be-unique': undefined,
};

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
export function typesOf({ checks }: Rule): string[] {
  const types = new Set(checks.flatMap((check) => Object.keys(byTypeOf(check))));
  const others = types.delete('*') ? ['any other'] : [];
  return [...[...types].sort(), ...others];
}

function byTypeOf(check: Check): object {
  switch (check.shape) {
    case 'takes-turns':
      return check.members;
    case 'must-follow':
      return { ...check.dependents, ...check.prerequisites };
    case 'keeps-apart':
      return { ...check.later, ...check.earlier };
    case 'must-be-unique':
      return check.names;
    default:
      return check.resources;
  }
}

/** What `fix` does about a rule's findings, as a sentence. */
export function repairOf({ checks }: Rule): string {
  const repairs = new Set(checks.flatMap(({ shape }) => REPAIRS[shape] ?? []));
  return repairs.size > 0 ? `Automatic: ${[...repairs].join(', and ')}.` : 'By hand only.';
}

/** The provider versions that have the hazard; nothing when all do. */
export function versionsOf({ checks }: Rule): string | undefined {
  const ranges = mergedRanges(checks.map(({ versions = {} }) => versions));
  return ranges.map(describeRange).join('; ') || undefined;
}

function describeRange({ from, before }: VersionRange): string {
  return [from && `from ${from}`, before && `before ${before}`].filter(Boolean).join(', ');
}
