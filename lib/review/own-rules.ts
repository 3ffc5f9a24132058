// What a review says about the user's own rules.
import type { Finding } from '../analysis/assessment';
import { mistypedRule } from '../hazards/structural-rules';
import { isSuppressed } from '../hazards/suppressions';
import { catalogue } from '../providers/index';
import { unmatchedIn } from '../sources/unmatched-rules';
import { groupBy } from '../terraform/collections';
import { resourcesOf, type Subject } from './subjects';

/** A typing error is a finding, since the rule then protects nothing. The rest are notes. */
export function unmatchedRulesOf(subjects: readonly Subject[]) {
  const findings: Finding[] = [];
  const notes: string[] = [];
  for (const [{ path, rules }, own] of groupBy(subjects, ({ settings }) => settings)) {
    const inventories = own.map(({ inventory }) => inventory);
    for (const { problem, meantFor } of unmatchedIn(rules, inventories, path)) {
      const message = `${path ?? ''}: ${problem}`;
      if (meantFor) findings.push(...typingError(message, meantFor, own));
      else notes.push(message);
    }
  }
  return { findings, notes };
}

/** The finding stands on the resources that the rule was meant for, in the first root module that has any. */
function typingError(message: string, type: string, subjects: readonly Subject[]): Finding[] {
  const { id: rule, severity, remedy } = mistypedRule;
  for (const { stack, ignores } of subjects) {
    const resources = resourcesOf(stack)
      .filter((block) => block.type === type)
      .filter((block) => !isSuppressed(rule, { address: block.address, block }, ignores))
      .map(({ address }) => address);
    const stacks = [stack.estate.name];
    if (resources.length > 0)
      return [{ rule, severity, resources, message, remedy, repairable: false, stacks }];
  }
  return [];
}

export function notesOnOwnIds(subjects: readonly Subject[]): string[] {
  return subjects.flatMap(({ settings: { path = '', rules } }) =>
    rules
      .filter(({ id }) => catalogue.find(id))
      .map(
        ({ id }) =>
          `${path}: The rule ${id} takes the place of the built-in one. To have both, rename it.`,
      ),
  );
}
