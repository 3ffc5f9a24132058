import type { Rule } from '../../planner/rule';
import {
  repairOf,
  reportedRules,
  ruleWithId,
  typesOf,
  urlOfReport,
  versionsOf,
} from '../catalogue';
import { paragraph } from '../terminal';
import { type Command, EXIT } from './command';

const LABEL_WIDTH = 12;

export const explain: Command = {
  usage: 'explain [RULE]',
  summary: "Show a rule's cause, error, remedy and public reports, or list the rules",
  details: `RULE is a rule's ID, or an error from a failed apply:
  safe-order explain kusto-cluster-writes
  safe-order explain ServiceIsInMaintenance`,
  options: [],

  run(query, _options, { out, columns }) {
    const sections =
      query === undefined
        ? [reportedRules.map(({ id, severity }) => `${severity.padEnd(8)} ${id}`).join('\n')]
        : rulesFor(query).map((rule) => describe(rule, columns));
    out(`${sections.join('\n\n')}\n`);
    return EXIT.clean;
  },
};

function rulesFor(query: string): Rule[] {
  const rules = reportedRules;
  const wanted = query.trim().toLowerCase();
  const byError = rules.filter(({ error }) => {
    const text = error?.toLowerCase();
    return text && wanted !== '' && (text.includes(wanted) || wanted.includes(text));
  });
  const isId = rules.some(({ id }) => id === wanted);
  return byError.length > 0 && !isId ? byError : [ruleWithId(isId ? wanted : query, rules)];
}

function describe(rule: Rule, columns?: number): string {
  const field = (label: string, ...values: (string | undefined)[]) =>
    values
      .filter((value) => value !== undefined)
      .map((value, at) =>
        paragraph((at === 0 ? `${label}:` : '').padEnd(LABEL_WIDTH), value, columns),
      );
  return [
    `${rule.id} (${rule.severity})`,
    '',
    ...field('Cause', rule.cause),
    ...field('Error', rule.error),
    ...field('Remedy', rule.remedy),
    ...field('Repair', repairOf(rule)),
    ...field('Versions', versionsOf(rule)),
    ...field('Resources', ...typesOf(rule)),
    ...field('Reports', ...(rule.reports ?? []).map(urlOfReport)),
  ].join('\n');
}
