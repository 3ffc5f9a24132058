import { sortedBy } from '../terraform/collections';
import type { Finding, Assessment } from './assessment';
import type { Rule, Severity } from '../hazards/rule';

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
  /** @default a hazard. A contradiction is one that no order and no gate can get past. */
  readonly state?: 'contradiction' | 'undecided' | 'advice';
  /** Whether the gate keeps these resources apart. */
  readonly gateHelps?: boolean;
}

export interface WordingOptions {
  /** Applies go through the gate, so what it cures is marked as covered. */
  readonly gate?: boolean;
  /** A sentence that ends the remedy of what is repairable, naming the tool that fits the input. */
  readonly repairedBy?: string;
}

interface Entry extends Pick<Observation, 'state'> {
  readonly finding: Finding;
  readonly isPrecaution?: boolean;
}

/** Collects findings, once each, in an order that does not depend on how they were found. */
export class Findings {
  private readonly entries = new Map<string, Entry>();

  constructor(
    private readonly stacks: readonly string[],
    private readonly options: WordingOptions = {},
  ) {}

  add(rule: Rule, { resources, problem, repairable, state, ...details }: Observation): void {
    const { gate, repairedBy } = this.options;
    const stacks = details.stacks ?? this.stacks;
    const key = `${rule.id} ${stacks.join()} ${resources.join()} ${String(repairable)} ${state ?? ''}`;
    if (this.entries.has(key)) return;
    const isHazard = state !== 'undecided' && state !== 'advice';
    const remedy = details.remedy ?? rule.remedy;
    const finding: Finding = {
      rule: rule.id,
      severity: details.severity ?? (isHazard ? rule.severity : 'info'),
      resources,
      message: `${problem} ${rule.cause}`,
      remedy: repairable && isHazard && repairedBy ? `${remedy} ${repairedBy}` : remedy,
      repairable,
      stacks,
      ...(gate && details.gateHelps && { covered: true }),
    };
    this.entries.set(key, { finding, state, isPrecaution: rule.precaution });
  }

  assessment(): Assessment {
    const entries = sortedBy(this.entries, ([key]) => key).map(([, entry]) => entry);
    // A precaution adds nothing to what another rule says of the same queue.
    const explained = new Set(
      entries.flatMap(({ finding, isPrecaution }) =>
        isPrecaution ? [] : finding.resources.join(),
      ),
    );
    const wanted = entries.filter(
      ({ finding: { resources }, isPrecaution }) =>
        !isPrecaution || resources.length < 2 || !explained.has(resources.join()),
    );
    const those = (...states: Observation['state'][]) =>
      wanted.filter(({ state }) => states.includes(state)).map(({ finding }) => finding);
    return {
      findings: those(undefined, 'contradiction'),
      contradictions: those('contradiction'),
      undecided: those('undecided').filter(({ covered }) => !covered),
      advice: those('advice'),
    };
  }
}
