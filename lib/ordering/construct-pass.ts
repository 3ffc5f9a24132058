import type { TerraformResource } from 'cdktf';
import { operationQueue } from '../hazards/structural-rules';
import type { Finding, Assessment } from '../analysis/assessment';
import type { Resource } from '../hazards/resource';
import type { CompiledCheck } from '../hazards/hazard';
import type { Rule } from '../hazards/rule';
import { constructRules, isBuiltIn } from '../providers';
import { annotate, describeFinding, locate } from './annotations';
import type { Run } from '../review/driver';
import type { Pass, PassContext } from './pass';
import { type QueueDeclaration, queueRule } from './queue-rule';

/** Keeps the promise of the constructs and of `OperationQueue`: order with no further call. */
export class ConstructPass implements Pass {
  readonly repairs = true;
  readonly claimed = new Set<TerraformResource>();
  readonly queues: QueueDeclaration[] = [];

  request({ survey, betweenStacks, isGated }: PassContext): Run {
    const builtIn = this.claimed.size > 0 ? constructRules : [];
    const rules = this.queues.length > 0 ? [...builtIn, queueRule(this.queues, survey)] : builtIn;
    const isEnforced = (resource: Resource, rule: Rule) => {
      if (rule.id === operationQueue.id) return true;
      const construct = survey.constructOf(resource);
      return construct !== undefined && this.claimed.has(construct);
    };
    const overrulesSuppression = betweenStacks ? undefined : isPromised;
    return { rules, isEnforced, overrulesSuppression, gate: isGated, gateKnows: isBuiltIn };
  }

  report(
    { findings, contradictions, undecided, advice }: Assessment,
    context: PassContext,
    isRepaired: boolean,
  ): void {
    const isUnsuppressed = (finding: Finding) => !context.survey.isSuppressed(finding);
    const describe = (finding: Finding) => describeFinding(finding, locate(finding, context).paths);
    const errors =
      context.betweenStacks && !isRepaired ? [] : contradictions.filter(isUnsuppressed);
    if (errors.length > 0) {
      throw new Error(
        `${context.stack.node.path} cannot be ordered:\n${errors.map(describe).join('\n')}`,
      );
    }
    const left = findings.filter(
      ({ repairable, covered }) => !covered && !(repairable && isRepaired),
    );
    // Advice on a provider's lock is for resources that no construct has ordered.
    const warnings = advice.filter(({ severity }) => severity !== 'info');
    for (const finding of [...left, ...warnings, ...undecided].filter(isUnsuppressed)) {
      const level = finding.severity === 'info' ? 'info' : 'warning';
      annotate(locate(finding, context).scope, level, describe(finding));
    }
  }
}

function isPromised(check: CompiledCheck): boolean {
  return check.isPromised;
}
