import { isAtLeast, SEVERITIES } from '../../planner/findings';
import { readInput } from '../../sources/read-input';
import { jsonReport } from '../report/json';
import { sarifReport } from '../report/sarif';
import { textReport } from '../report/text';
import { review } from '../review';
import { parseIgnore } from '../suppressions';
import { writeFile } from '../../sources/edits/write-file';
import { type Command, EXIT, IGNORE_HELP, oneOf, PATH_HELP, reportFile, required } from './command';

const REPORTS = { text: textReport, json: jsonReport, sarif: sarifReport };

export const check: Command = {
  usage: 'check PATH',
  summary: 'Report the ordering hazards in an app, a configuration or a plan',
  details: `${PATH_HELP}

Options:
  --format FORMAT      text (the default), json or sarif
  --out FILE           write the report to a file, and print it as text as well
  --fail-on SEVERITY   the least severity that exits 1: error, warning or info (the default)
${IGNORE_HELP}

Exits 0 when clean, 1 with findings, and 2 when the input cannot be read.`,
  options: ['format', 'out', 'fail-on', 'ignore'],

  run(operand, options, terminal) {
    const path = required(operand, 'what to check', 'check cdktf.out');
    const format = oneOf('format', options.format ?? 'text', ['text', 'json', 'sarif']);
    const least = oneOf('fail-on', options['fail-on'] ?? 'info', SEVERITIES);
    const ignores = options.ignore?.map(parseIgnore) ?? [];
    const file = reportFile(path, options);

    const result = review(readInput(path), ignores);
    if (file) writeFile(file, Buffer.from(REPORTS[format](result)));
    terminal.out(REPORTS[file ? 'text' : format](result, terminal.columns));

    const fails = result.findings.some(({ severity }) => isAtLeast(severity, least));
    return fails ? EXIT.findings : EXIT.clean;
  },
};
