import type { TerraformStack } from 'cdktf';
import { isAtLeast } from '../planner/findings';
import type { Finding } from '../planner/plan';
import type { Rule, Severity } from '../planner/rule';
import { annotate, describeFinding, locate } from './annotations';
import { constructDependencies } from './construct-dependencies';
import type { Pass, PlanRequest, Site } from './pass';

/** A finding of `SafeOrdering`. */
export interface OrderingFinding extends Finding {
  /** The construct paths of its resources. */
  readonly paths: readonly string[];
  /** Whether `fix` removed it from the output. */
  readonly repaired: boolean;
}

/** The planner's run for one `SafeOrdering`, and what it found. */
export class ReviewPass implements Pass {
  /** Whether the rules also apply between stacks. `node.addDependency` always does. */
  spansStacks = false;
  private readonly reports = new Map<TerraformStack | undefined, OrderingFinding[]>();

  constructor(
    private readonly rules: readonly Rule[],
    readonly repairs: boolean,
  ) {}

  get findings(): OrderingFinding[] {
    return [...this.reports.values()].flat();
  }

  request({ survey, stack, betweenStacks }: Site): PlanRequest {
    const rules = betweenStacks && !this.spansStacks ? [] : this.rules;
    const stacks = betweenStacks ? survey.stacks : [stack];
    return {
      rules: [...rules, ...constructDependencies(stacks, survey)],
      findingsOnly: !this.repairs,
    };
  }

  report(findings: readonly Finding[], site: Site): void {
    const report = findings.map((finding) => {
      const { scope, paths } = locate(finding, site);
      const repaired = this.repairs && finding.repairable;
      const remedy = repaired ? 'SafeOrdering has repaired it.' : finding.remedy;
      const level = repaired || finding.severity === 'info' ? 'info' : 'warning';
      annotate(scope, level, describeFinding({ ...finding, remedy }, paths));
      return { ...finding, paths, repaired };
    });
    this.reports.set(site.betweenStacks ? undefined : site.stack, report);
  }

  /** What is left in a stack, at or above a severity. */
  failures(stack: TerraformStack, least: Severity): string[] {
    return this.findings
      .filter(({ stacks, repaired }) => !repaired && stacks.includes(stack.node.path))
      .filter(({ severity }) => isAtLeast(severity, least))
      .map((finding) => describeFinding(finding, finding.paths));
  }
}
