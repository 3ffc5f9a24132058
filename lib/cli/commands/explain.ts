import { existsSync } from 'node:fs';
import { appRules } from '../../hazards/own-rules';
import type { Rule } from '../../hazards/rule';
import { isOutputOfRun, parseLog, readLogFile } from '../../sources/log/read-log';
import { STANDARD_STREAM } from '../../sources/read-file';
import { InputError } from '../../terraform/input-error';
import { reportedRules, ruleWithId } from '../catalogue';
import { type Answer, explainFailures, explainQueues } from '../explain/answer';
import { describeRule } from '../explain/describe';
import { rulesWithError } from '../explain/diagnosis';
import { printable } from '../terminal';
import { type Command, EXIT } from './command';

const LIKE_A_PATH = /^\S+\.(log|txt|out|json|jsonl)$/i;
const LIKE_AN_ID = /^\s*[a-z\d]+([-_][a-z\d]+)*\s*$/;

export const explain: Command = {
  usage: 'explain [RULE|LOG]',
  summary: 'Name the rule and the cure for each error of a failed apply, or show a rule',
  details: `  terraform apply -auto-approve 2>&1 | safe-order explain -
  safe-order explain apply.log                 a saved log, plain or from -json
  safe-order explain ServiceIsInMaintenance    an error, or words from one
  safe-order explain kusto-cluster-writes      a rule
  safe-order explain                           the list of rules

Where no rule matches, it guesses from what ran beside the failure, and says so.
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
  if (!found.isAtALoss || (found.hasGuess && !LIKE_AN_ID.test(operand))) return found;
  if (LIKE_AN_ID.test(operand)) return explainRules([ruleWithId(operand, reportedRules)], columns);
  throw new InputError(
    'No rule matches that error. Its resource may decide it: give the whole log, as in `safe-order explain apply.log`.',
  );
}

function explainLog(path: string, columns?: number): Answer {
  const { path: name, text } = readLogFile(path);
  const log = parseLog(text);
  if (log.failures.length > 0) return explainFailures(log, columns);
  const queues = explainQueues(log, columns);
  if (queues.length > 0) return { sections: queues };
  const isError = text.trim() !== '' && !isOutputOfRun(text);
  const found = isError ? explainText(text, columns, false) : undefined;
  if (found && (!found.isAtALoss || found.hasGuess)) return found;
  const advice = 'Errors go to standard error: keep them with 2>&1.';
  const sections = [`${printable(name)} holds no error of Terraform or OpenTofu. ${advice}`];
  return { sections, isAtALoss: found?.isAtALoss };
}

/** @param mayQuote is false for a file that could be anything, such as variables with secrets. */
function explainText(text: string, columns?: number, mayQuote = true): Answer {
  const rules = rulesWithError(text);
  if (rules.length > 0) return explainRules(rules, columns);
  const log = parseLog(text);
  const isWhole = log.failures.length > 1 || log.failures[0]?.address !== undefined;
  const bare = { failures: [{ message: text.trim(), isPrivate: !mayQuote }], changes: [] };
  return explainFailures(isWhole ? log : bare, columns);
}

function explainRules(rules: readonly Rule[], columns?: number): Answer {
  return { sections: rules.map((rule) => describeRule(rule, columns)) };
}
