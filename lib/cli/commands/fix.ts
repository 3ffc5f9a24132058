import { isFolder } from '../../sources/module-reader';
import { InputError } from '../../terraform/input-error';
import { fixFile } from '../fixing/file';
import { fixFolder } from '../fixing/folder';
import { type Command, INPUT_HELP, INPUT_OPTIONS, required } from './command';

export const fix: Command = {
  usage: 'fix PATH',
  summary: 'Add the missing depends_on and timeouts to source',
  details: `For a folder it prints a unified diff. Nothing else in a file changes, and a second run
changes nothing.

Options:
  --write              apply the diff, to all files or none
  --anchors            give every queue an anchor, which keeps removals apart from additions
  --out FILE           for one file: write to FILE itself, another file, or - for standard output.
                       A .tf.json file always gets anchors.
${INPUT_HELP}

Exits 0 when no finding is left, 1 when some need a change by hand, and 2 when nothing was written.`,
  options: ['out', 'write', 'anchors', ...INPUT_OPTIONS],

  run(operand, options, terminal) {
    const path = required(operand, 'what to repair', 'fix .');
    if (options.write && options.out !== undefined && !isFolder(path))
      throw new InputError('--write and --out both say where to write. Use one of them.');
    return (isFolder(path) ? fixFolder : fixFile)(path, options, terminal);
  },
};
