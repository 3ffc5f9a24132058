import { existsSync } from 'node:fs';
import { appRules } from '../../hazards/own-rules';
import type { Rule } from '../../hazards/rule';
import { type Failure, failuresIn, isOutputOfRun } from '../../sources/apply-log';
import { readFile, STANDARD_STREAM } from '../../sources/read-file';
import { groupBy } from '../../terraform/collections';
import { InputError } from '../../terraform/input-error';
import { reportedRules, ruleWithId } from '../catalogue';
import { describeDiagnosis, describeRule, describeUnknown } from '../explain/describe';
import { diagnose, rulesWithError } from '../explain/diagnosis';
import { printable } from '../terminal';
import { type Command, EXIT } from './command';

const LIKE_A_PATH = /^\S+\.(log|txt|out|json|jsonl)$/i;
const LIKE_AN_ID = /^\s*[a-z\d]+([-_][a-z\d]+)*\s*$/;

interface Answer {
  readonly sections: readonly string[];
  /** There are errors, and no rule for any of them. */
  readonly isAtALoss?: boolean;
}

export const explain: Command = {
  usage: 'explain [RULE|LOG]',
  summary: 'Name the rule and the cure for each error of a failed apply, or show a rule',
  details: `  terraform apply -auto-approve 2>&1 | safe-order explain -
  safe-order explain apply.log                 a saved log, plain or from -json
  safe-order explain ServiceIsInMaintenance    an error, or words from one
  safe-order explain kusto-cluster-writes      a rule
  safe-order explain                           the list of rules

A log exits with 1 if it has errors and no rule matches any of them.`,
  options: [],

  run(operand, _options, { out, columns }) {
    const { sections, isAtALoss } = answer(operand, columns);
    out(`${sections.join('\n\n')}\n`);
    return isAtALoss ? EXIT.findings : EXIT.clean;
  },
};

function answer(operand: string | undefined, columns?: number): Answer {
  if (operand === undefined) {
    const list = reportedRules.map(({ id, severity }) => `${severity.padEnd(8)} ${id}`);
    return { sections: [list.join('\n')] };
  }
  const named = [...reportedRules, ...appRules].find(
    ({ id }) => id === operand.trim().toLowerCase(),
  );
  if (named) return explainRules([named], columns);
  if (operand === STANDARD_STREAM || LIKE_A_PATH.test(operand) || existsSync(operand))
    return explainLog(operand, columns);

  const found = explainText(operand, columns);
  if (!found.isAtALoss) return found;
  if (LIKE_AN_ID.test(operand)) return explainRules([ruleWithId(operand, reportedRules)], columns);
  throw new InputError(
    'No rule matches that error. Its resource may decide it: give the whole log, as in `safe-order explain apply.log`.',
  );
}

function explainLog(path: string, columns?: number): Answer {
  const { path: name, text } = readFile(path);
  const failures = failuresIn(text);
  if (failures.length > 0) return explainFailures(failures, columns);
  if (text.trim() !== '' && !isOutputOfRun(text)) return explainText(text, columns);
  const advice = 'Errors go to standard error: keep them with 2>&1.';
  return { sections: [`${printable(name)} holds no error. ${advice}`] };
}

function explainText(text: string, columns?: number): Answer {
  const rules = rulesWithError(text);
  if (rules.length > 0) return explainRules(rules, columns);
  const failures = failuresIn(text);
  const isWhole = failures.length > 1 || failures[0]?.address !== undefined;
  return explainFailures(isWhole ? failures : [{ message: text.trim() }], columns);
}

function explainRules(rules: readonly Rule[], columns?: number): Answer {
  return { sections: rules.map((rule) => describeRule(rule, columns)) };
}

function explainFailures(failures: readonly Failure[], columns?: number): Answer {
  const diagnosed = failures.map((failure) => ({ failure, ...diagnose(failure) }));
  const known = groupBy(
    diagnosed.filter(({ rules }) => rules.length > 0),
    ({ rules, isTelling }) => String([isTelling, ...rules.map(({ id }) => id)]),
  );
  const sections = [...known.values()].flatMap((alike) => {
    const shared = alike.map(({ failure }) => failure);
    return alike[0] ? describeDiagnosis(alike[0], shared, columns) : [];
  });
  const unknown = diagnosed.flatMap(({ failure, rules }) => (rules.length > 0 ? [] : [failure]));
  if (unknown.length > 0) sections.push(describeUnknown(unknown, columns));
  return { sections, isAtALoss: known.size === 0 };
}
