import type { TerraformResource } from 'cdktf';
import type { Finding } from '../planner/plan';
import type { Resource } from '../planner/resource';
import type { Rule } from '../planner/rule';
import { constructRules } from '../providers/construct-rules';
import { annotate, describeFinding, locate } from './annotations';
import type { Pass, PlanRequest, Site } from './pass';
import { OPERATION_QUEUE, type QueueDeclaration, queueRule } from './queue-rule';

/** Keeps the promise of the constructs and of `OperationQueue`: order with no further call. */
export class ConstructPass implements Pass {
  readonly repairs = true;
  readonly claimed = new Set<TerraformResource>();
  readonly queues: QueueDeclaration[] = [];

  request({ survey }: Site): PlanRequest {
    const rules: Rule[] = this.claimed.size > 0 ? [...constructRules] : [];
    if (this.queues.length > 0) rules.push(queueRule(this.queues, survey));
    const isEnforced = (resource: Resource, rule: Rule) => {
      if (rule.id === OPERATION_QUEUE) return true;
      const construct = survey.constructOf(resource);
      return construct !== undefined && this.claimed.has(construct);
    };
    return { rules, isEnforced };
  }

  report(findings: readonly Finding[], site: Site): void {
    const errors: string[] = [];
    for (const finding of findings) {
      if (finding.repairable) continue;
      const { scope, paths } = locate(finding, site);
      const message = describeFinding(finding, paths);
      // A lone resource is a hand-written count or for_each, which may have worked for years.
      if (finding.severity === 'error' && finding.resources.length > 1) errors.push(message);
      else annotate(scope, finding.severity === 'info' ? 'info' : 'warning', message);
    }
    if (errors.length > 0) {
      throw new Error(`${site.stack.node.path} cannot be ordered:\n${errors.join('\n')}`);
    }
  }
}
