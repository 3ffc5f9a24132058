import { sortedBy } from '../terraform/collections';
import type { Finding } from './plan';
import type { Rule, Severity } from './rule';

const MAX_LISTED = 4;

/** The gravest first. */
export const SEVERITIES: readonly Severity[] = ['error', 'warning', 'info'];

export function isAtLeast(severity: Severity, least: Severity): boolean {
  return SEVERITIES.indexOf(severity) <= SEVERITIES.indexOf(least);
}

/** `a, b and c`, cut short when the list is long. */
export function listed(names: readonly string[]): string {
  const shown =
    names.length > MAX_LISTED
      ? [...names.slice(0, MAX_LISTED - 1), `${names.length - MAX_LISTED + 1} more`]
      : [...names];
  const last = shown.pop() ?? '';
  return shown.length > 0 ? `${shown.join(', ')} and ${last}` : last;
}

export interface Observation extends Partial<Pick<Finding, 'severity' | 'remedy' | 'stacks'>> {
  readonly resources: readonly string[];
  /** What is wrong here. The rule's cause follows it. */
  readonly problem: string;
  readonly repairable: boolean;
}

/** Collects findings, once each, in an order that does not depend on how they were found. */
export class Findings {
  private readonly findings = new Map<string, Finding>();

  constructor(private readonly stacks: readonly string[]) {}

  add(rule: Rule, { resources, problem, repairable, ...details }: Observation): void {
    const stacks = details.stacks ?? this.stacks;
    const key = `${rule.id} ${stacks.join()} ${resources.join()} ${String(repairable)}`;
    if (this.findings.has(key)) return;
    this.findings.set(key, {
      rule: rule.id,
      severity: details.severity ?? rule.severity,
      resources,
      message: `${problem} ${rule.cause}`,
      remedy: details.remedy ?? rule.remedy,
      repairable,
      stacks,
    });
  }

  all(): Finding[] {
    return sortedBy(this.findings, ([key]) => key).map(([, finding]) => finding);
  }
}
