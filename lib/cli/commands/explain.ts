import { existsSync } from 'node:fs';
import { reportedIn, rulesWithError } from '../../analysis/failures/diagnosis';
import { appRules } from '../../hazards/structural-rules';
import type { Rule } from '../../hazards/rule';
import { catalogue } from '../../providers';
import { isOutputOfRun, parseLog, readLogFile } from '../../sources/log/read-log';
import { STANDARD_STREAM } from '../../sources/read-file';
import { findSettings } from '../../sources/settings';
import { InputError } from '../../terraform/input-error';
import { ruleWithId } from '../catalogue';
import { type Answer, type Context, explainFailures, explainQueues } from '../explain/answer';
import { describeRule } from '../explain/describe';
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
    const own = findSettings('.').rules;
    const { sections, isAtALoss } = answer(operand, { catalogue: catalogue.with(own), columns });
    out(`${sections.join('\n\n')}\n`);
    return isAtALoss ? EXIT.findings : EXIT.clean;
  },
};

function answer(operand: string | undefined, context: Context): Answer {
  const rules = reportedIn(context.catalogue);
  if (operand === undefined) {
    const list = rules.map(({ id, severity }) => `${severity.padEnd(8)} ${id}`);
    return { sections: [list.join('\n')] };
  }
  const named = [...rules, ...appRules].find(
    ({ id }) => id.toLowerCase() === operand.trim().toLowerCase(),
  );
  if (named) return explainRules([named], context);
  if (operand === STANDARD_STREAM || LIKE_A_PATH.test(operand) || existsSync(operand))
    return explainLog(operand, context);

  const found = explainText(operand, context);
  if (!found.isAtALoss || (found.hasGuess && !LIKE_AN_ID.test(operand))) return found;
  if (LIKE_AN_ID.test(operand)) return explainRules([ruleWithId(operand, rules)], context);
  throw new InputError(
    'No rule matches that error. Its resource may decide it: give the whole log, as in `safe-order explain apply.log`.',
  );
}

function explainLog(path: string, context: Context): Answer {
  const { path: name, text } = readLogFile(path);
  const log = parseLog(text);
  if (log.failures.length > 0) return explainFailures(log, context);
  const queues = explainQueues(log, context);
  if (queues.length > 0) return { sections: queues };
  const isError = text.trim() !== '' && !isOutputOfRun(text);
  const found = isError ? explainText(text, context, false) : undefined;
  if (found && (!found.isAtALoss || found.hasGuess)) return found;
  const advice = 'Errors go to standard error: keep them with 2>&1.';
  const sections = [`${printable(name)} holds no error of Terraform or OpenTofu. ${advice}`];
  return { sections, isAtALoss: found?.isAtALoss };
}

/** @param mayQuote is false for a file that could be anything, such as variables with secrets. */
function explainText(text: string, context: Context, mayQuote = true): Answer {
  const rules = rulesWithError(text, context.catalogue);
  if (rules.length > 0) return explainRules(rules, context);
  const log = parseLog(text);
  const isWhole = log.failures.length > 1 || log.failures[0]?.address !== undefined;
  const bare = {
    failures: [{ message: text.trim(), isPrivate: !mayQuote }],
    changes: [],
    skippedUpdates: [],
  };
  return explainFailures(isWhole ? log : bare, context);
}

function explainRules(rules: readonly Rule[], context: Context): Answer {
  return { sections: rules.map((rule) => describeRule(rule, context.columns)) };
}
