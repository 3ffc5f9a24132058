import { appRules } from '../../hazards/own-rules';
import type { Rule } from '../../hazards/rule';
import type { Failure } from '../../sources/apply-log';
import { sortedUnique } from '../../terraform/collections';
import { repairOf, typesOf, urlOfReport, versionsOf } from '../catalogue';
import { counted, paragraph } from '../terminal';
import { commandsThatCure } from './commands-that-cure';
import type { Diagnosis } from './diagnosis';

const LABEL_WIDTH = 12;
const MAX_LISTED = 10;
const MAX_SUMMARY_LENGTH = 160;

type Fields = Readonly<Record<string, string | undefined | readonly string[]>>;

export function describeRule(rule: Rule, columns?: number): string {
  // No command finds or repairs these.
  if (appRules.includes(rule))
    return section(headingOf(rule), { Cause: rule.cause, Remedy: rule.remedy }, columns);
  const fields = {
    Cause: rule.cause,
    Error: rule.error,
    Remedy: rule.remedy,
    Repair: repairOf(rule),
    Run: commandsThatCure(rule, []),
    Versions: versionsOf(rule),
    Resources: typesOf(rule),
    Reports: rule.reports?.map(urlOfReport),
  };
  return section(headingOf(rule), fields, columns);
}

/** One section for each rule of a diagnosis that these failures share. */
export function describeDiagnosis(
  { rules, isTelling }: Diagnosis,
  failures: readonly Failure[],
  columns?: number,
): string[] {
  return rules.map((rule) => {
    const others = rules.filter((other) => other !== rule).map(({ id }) => id);
    const doubts = [
      ...(isTelling ? [] : ['Other causes give this error too.']),
      ...(others.length > 0 ? [`It also fits ${others.join(' and ')}.`] : []),
    ];
    const fields = {
      Failed: shortened(failures.map((each) => each.address ?? summaryOf(each))),
      Doubt:
        doubts.length > 0 ? `${doubts.join(' ')} A finding of \`check\` confirms it.` : undefined,
      Cause: rule.cause,
      Remedy: rule.remedy,
      Run: commandsThatCure(rule, failures),
      Versions: versionsOf(rule),
      Reports: rule.reports?.map(urlOfReport),
    };
    return section(headingOf(rule), fields, columns);
  });
}

export function describeUnknown(failures: readonly Failure[], columns?: number): string {
  const lines = failures.map((each) => [each.address ?? [], summaryOf(each)].flat().join(': '));
  const heading = `No rule matches ${counted(failures.length, 'error')}.`;
  return section(heading, { Failed: shortened(lines) }, columns);
}

function headingOf({ id, severity }: Rule): string {
  return `${id} (${severity})`;
}

function summaryOf({ message }: Failure): string {
  const [summary = ''] = message.replace(/^Error: /, '').split('\n', 1);
  return summary.length > MAX_SUMMARY_LENGTH ? `${summary.slice(0, MAX_SUMMARY_LENGTH)}…` : summary;
}

function shortened(lines: readonly string[]): string[] {
  const all = sortedUnique(lines);
  if (all.length <= MAX_LISTED + 1) return all;
  return [...all.slice(0, MAX_LISTED), `and ${all.length - MAX_LISTED} more`];
}

function section(heading: string, fields: Fields, columns?: number): string {
  const lines = Object.entries(fields).flatMap(([label, values = []]) =>
    [values]
      .flat()
      .map((value, at) =>
        paragraph((at === 0 ? `${label}:` : '').padEnd(LABEL_WIDTH), value, columns),
      ),
  );
  return [heading, '', ...lines].join('\n');
}
