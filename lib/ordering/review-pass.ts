import type { TerraformStack } from 'cdktf';
import { isAtLeast } from '../analysis/findings';
import type { Finding, Assessment } from '../analysis/assessment';
import type { Rule, Severity } from '../hazards/rule';
import { isBuiltIn } from '../providers';
import { annotate, describeFinding, locate } from './annotations';
import { constructDependencies } from './construct-dependencies';
import { withdrawOutput } from './manifest';
import type { Run } from '../review/driver';
import type { Pass, PassContext } from './pass';
import { SuppressionList } from './suppression-list';

/** A finding of `SafeOrdering`. */
export interface OrderingFinding extends Finding {
  /** The construct paths of its resources. */
  readonly paths: readonly string[];
  /** Whether `fix` removed it from the output. */
  readonly repaired: boolean;
}

/** The run for one `SafeOrdering`, and what it found. */
export class ReviewPass implements Pass {
  /** Whether the rules also apply between stacks. `node.addDependency` always does. */
  spansStacks = false;
  readonly suppressions = new SuppressionList();
  private readonly reports = new Map<TerraformStack | undefined, OrderingFinding[]>();
  /** The stacks that were written before the findings between stacks were known. */
  private readonly written: TerraformStack[] = [];

  constructor(
    readonly rules: readonly Rule[],
    readonly repairs: boolean,
    readonly gate: boolean,
    private readonly failOn?: Severity,
  ) {}

  get findings(): OrderingFinding[] {
    return [...this.reports.values()].flat();
  }

  request(context: PassContext): Run {
    const { betweenStacks } = context;
    const rules = betweenStacks && !this.spansStacks ? [] : this.rules;
    const declared = constructDependencies(context);
    return {
      rules: declared ? [...rules, declared] : rules,
      findingsOnly: !this.repairs,
      gate: this.gate,
      gateKnows: isBuiltIn,
      repairedBy: betweenStacks
        ? 'SafeOrdering.applyTo(app, { fix: true }) does that.'
        : 'SafeOrdering does that with fix: true.',
    };
  }

  report(
    { findings, undecided, advice }: Assessment,
    context: PassContext,
    isRepaired: boolean,
  ): void {
    const announce = (finding: Finding): OrderingFinding => {
      const { scope, paths } = locate(finding, context);
      const repaired = isRepaired && finding.repairable;
      const cure = repaired
        ? 'SafeOrdering has repaired it.'
        : finding.covered && 'The gate covers it.';
      const level = cure || finding.severity === 'info' ? 'info' : 'warning';
      annotate(
        scope,
        level,
        describeFinding({ ...finding, remedy: cure ?? finding.remedy }, paths),
      );
      return { ...finding, paths, repaired };
    };
    const report = [...findings, ...undecided].map(announce);
    advice.forEach(announce);
    this.reports.set(context.betweenStacks ? undefined : context.stack, report);
  }

  /** Says that a stack is about to be written, and that the findings between stacks come later. */
  awaitOtherStacks(stack: TerraformStack): void {
    this.reports.delete(undefined);
    this.written.push(stack);
  }

  /** It throws, since `Testing.synth` would skip a validation. */
  enforce(stack: TerraformStack): void {
    const { failOn } = this;
    if (!failOn) return;
    const fails = (each: TerraformStack) => this.failures(each, failOn).length > 0;
    const unsafe = this.reports.has(undefined) ? this.written.splice(0).filter(fails) : [];
    unsafe.forEach(withdrawOutput);
    const culprit = unsafe[0] ?? stack;
    if (!fails(culprit)) return;
    throw new Error(
      `${culprit.node.path} has findings, and SafeOrdering has failOn: '${failOn}':\n` +
        this.failures(culprit, failOn).join('\n'),
    );
  }

  /** What is left in a stack, at or above a severity. */
  failures(stack: TerraformStack, least: Severity): string[] {
    return this.findings
      .filter(
        ({ stacks, repaired, covered }) =>
          !repaired && !covered && stacks.includes(stack.node.path),
      )
      .filter(({ severity }) => isAtLeast(severity, least))
      .map((finding) => describeFinding(finding, finding.paths));
  }
}
