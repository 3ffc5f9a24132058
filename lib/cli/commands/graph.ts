import { extname } from 'node:path';
import { property } from '../../terraform/json';
import { panelsOf } from '../drawing/panels';
import { dot } from '../drawing/dot';
import { mermaid } from '../drawing/mermaid';
import { svg } from '../drawing/svg';
import { openInput } from '../open-input';
import { review } from '../../review/review';
import { parseIgnore } from '../../review/ignores';
import { paragraph } from '../terminal';
import { writeFile } from '../../sources/editing/write-file';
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

const DRAWINGS = { svg, mermaid, dot };
const FORMAT_BY_EXTENSION = {
  '.mmd': 'mermaid',
  '.mermaid': 'mermaid',
  '.dot': 'dot',
  '.gv': 'dot',
};

export const graph: Command = {
  usage: 'graph PATH',
  summary: 'Draw the queues: what runs side by side, what waits, and why',
  details: `${PATH_HELP}

Options:
  --format FORMAT      svg, mermaid or dot; by default what the name of --out says, or else svg
  --out FILE           write to a file instead of standard output
${INPUT_HELP}

A solid arrow is order that exists. A dashed red one is order that is missing.`,
  options: ['format', 'out', ...INPUT_OPTIONS],

  run(operand, options, terminal) {
    const path = required(operand, 'what to draw', 'graph cdktf.out --out queues.svg');
    const file = reportFile(path, options);
    const implied = property(FORMAT_BY_EXTENSION, extname(file ?? '').toLowerCase()) ?? 'svg';
    const format = oneOf('format', options.format ?? implied, ['svg', 'mermaid', 'dot']);
    const ignores = options.ignore?.map(parseIgnore) ?? [];

    const result = review(openInput(path, options), ignores);
    const drawing = DRAWINGS[format](panelsOf(result));
    if (file) writeFile(file, Buffer.from(drawing));
    else terminal.out(drawing);
    for (const note of [...(result.input.errors ?? []), ...result.notes])
      terminal.error(`${paragraph('note: ', note)}\n`);
    return EXIT.clean;
  },
};
