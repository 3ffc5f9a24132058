import { type Failure, nameInLog } from '../../analysis/failures/apply-log';
import { gistOf } from '../../analysis/failures/gist';
import { appRules } from '../../hazards/structural-rules';
import type { Rule } from '../../hazards/rule';
import { sortedUnique } from '../../terraform/collections';
import { gateCureOf, repairOf, typesOf, urlOfReport, versionsOf } from '../catalogue';
import { counted, paragraph } from '../terminal';
import { commandsThatCure } from './commands-that-cure';
import type { Diagnosis } from '../../analysis/failures/diagnosis';
import type { Advice } from './guesses';

const LABEL_WIDTH = 12;
const MAX_LISTED = 10;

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
    Gate: gateCureOf(rule),
    Run: commandsThatCure(rule, []),
    Versions: versionsOf(rule),
    Resources: typesOf(rule),
    Reports: rule.reports?.map(urlOfReport),
  };
  return section(headingOf(rule), fields, columns);
}

/** One section for each rule that these failures share. A guess takes the place of its remedy. */
export function describeDiagnosis(
  { rules, isTelling }: Diagnosis,
  failures: readonly Failure[],
  { seen, title, steps }: Partial<Advice>,
  columns?: number,
): string[] {
  return rules.map((rule) => {
    const others = rules.filter((other) => other !== rule).map(({ id }) => id);
    const doubts = [
      ...(isTelling ? [] : ['Other causes give this error too.']),
      ...(others.length > 0 ? [`It also fits ${others.join(' and ')}.`] : []),
    ];
    const fields = {
      Failed: shortened(failures.map((each) => (each.address ? nameInLog(each) : lineOf(each)))),
      Seen: seen,
      Doubt:
        doubts.length > 0 ? `${doubts.join(' ')} A finding of \`check\` confirms it.` : undefined,
      Cause: rule.cause,
      ...(title === undefined
        ? { Remedy: rule.remedy, Run: commandsThatCure(rule, failures) }
        : { Guess: `Here, ${title}.`, Try: steps }),
      Versions: versionsOf(rule),
      Reports: rule.reports?.map(urlOfReport),
    };
    return section(headingOf(rule), fields, columns);
  });
}

export function describeGuess(
  { title, seen, steps, isOpen }: Advice,
  failures: readonly Failure[],
  columns?: number,
): string {
  const fields = { Failed: shortened(failures.map(lineOf)), Seen: seen, Try: steps };
  const heading = isOpen
    ? `The log does not tell whether this is a race. If so, a guess: ${title}.`
    : `A guess, from the log alone: ${title}.`;
  return section(heading, fields, columns);
}

export function describeUnknown(
  failures: readonly Failure[],
  mayPass: boolean,
  columns?: number,
): string {
  const heading = `No rule matches ${counted(failures.length, 'error')}, and the log shows no sign of a race.`;
  const steps = mayPass
    ? ['To be sure, apply again. If it fails in the same way, it is no race.']
    : [];
  return section(heading, { Failed: shortened(failures.map(lineOf)), Try: steps }, columns);
}

/** For errors that say nothing of their cause, in a log that does not show what ran beside them. */
export function describeUnjudged(failures: readonly Failure[], columns?: number): string {
  const heading = `The log is too short to tell whether ${counted(failures.length, 'error')} came from a race.`;
  const steps = [
    'Pass the whole log, with its progress lines.',
    'Or apply again with -parallelism=1. If it fails in the same way, it is no race.',
  ];
  return section(heading, { Failed: shortened(failures.map(lineOf)), Try: steps }, columns);
}

function headingOf({ id, severity }: Rule): string {
  return `${id} (${severity})`;
}

function lineOf(failure: Failure): string {
  if (failure.isPrivate) return 'the text that you passed';
  const gist = `${failure.isCut ? '… ' : ''}${gistOf(failure.message)}`;
  return [nameInLog(failure), gist].filter(Boolean).join(': ');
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
