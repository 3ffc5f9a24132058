import { isAtLeast, SEVERITIES } from '../../analysis/findings';
import { writeFile } from '../../sources/editing/write-file';
import { openInput } from '../open-input';
import { jsonReport } from '../report/json';
import { sarifReport } from '../report/sarif';
import { textReport } from '../report/text';
import { review } from '../../review/review';
import { parseIgnore } from '../../review/ignores';
import { printable } from '../terminal';
import {
  type Command,
  EXIT,
  INPUT_HELP,
  INPUT_OPTIONS,
  oneOf,
  PATH_HELP,
  reportFile,
  required,
} from './command';

const REPORTS = { text: textReport, json: jsonReport, sarif: sarifReport };

export const check: Command = {
  usage: 'check PATH',
  summary: 'Report the ordering hazards in source, an app or a plan',
  details: `${PATH_HELP}

Options:
  --format FORMAT      text (the default), json or sarif
  --out FILE           write the report to a file, and print it as text as well
  --fail-on SEVERITY   error lets warnings pass; info also fails on what is undecided
${INPUT_HELP}

Exits 0 when clean, 1 with findings, and 2 when the input cannot be read.`,
  options: ['format', 'out', 'fail-on', ...INPUT_OPTIONS],

  run(operand, options, terminal) {
    const path = required(operand, 'what to check', 'check .');
    const format = oneOf('format', options.format ?? 'text', ['text', 'json', 'sarif']);
    const least = oneOf('fail-on', options['fail-on'] ?? 'info', SEVERITIES);
    const ignores = options.ignore?.map(parseIgnore) ?? [];
    const file = reportFile(path, options);

    const found = review(openInput(path, options), ignores, 'findings');
    const result =
      options['fail-on'] === undefined
        ? found
        : { ...found, findings: [...found.findings, ...found.undecided] };
    if (file) writeFile(file, Buffer.from(REPORTS[format](result)));
    terminal.out(REPORTS[file ? 'text' : format](result, terminal.columns));

    const { errors = [] } = result.input;
    for (const error of errors) terminal.error(`safe-order: ${printable(error)}\n`);
    if (errors.length > 0) return EXIT.failure;
    const fails = result.findings.some(({ severity }) => isAtLeast(severity, least));
    return fails ? EXIT.findings : EXIT.clean;
  },
};
