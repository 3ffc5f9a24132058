import { statSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { isCopyOf, type Repaired, repairInput } from '../../sources/editing/repair-input';
import { versionsOf } from '../../sources/editing/saving';
import { holdsAll, topFolderFinder } from '../../sources/editing/top-folder';
import { writeFile, writeFiles } from '../../sources/editing/write-file';
import type { Input } from '../../sources/input';
import { isFolder, ModuleReader, realPath } from '../../sources/module-reader';
import { STANDARD_STREAM } from '../../sources/read-file';
import { siblingsOf } from '../../sources/read-input';
import { InputError } from '../../terraform/input-error';
import type { FileSyntax } from '../../terraform/syntax/tree';
import { openInput, variablesIn } from '../open-input';
import { unifiedDiff } from '../report/diff';
import { describeEdits, repairReport } from '../report/repair';
import { type Review, review } from '../../review/review';
import { parseIgnore } from '../../review/ignores';
import { counted, shellWord, type Terminal } from '../terminal';
import { type Command, EXIT, INPUT_HELP, INPUT_OPTIONS, type Options, required } from './command';

export const fix: Command = {
  usage: 'fix PATH',
  summary: 'Add the missing depends_on and timeouts to source',
  details: `PATH is a folder or one file. It prints a unified diff. Nothing else in a file changes, and
a second run changes nothing.

Options:
  --write              apply the diff, to all files or none
  --anchors            give every queue an anchor, which keeps removals apart from additions
  --notes              also repair what check only notes, and what the gate covers
  --out FILE           for one file: write to FILE itself, another file, or - for standard output.
                       A .tf.json file always gets anchors.
${INPUT_HELP}

Exits 0 when nothing is left, 1 when something needs a change by hand, and 2 on an error, with
nothing written.`,
  options: ['out', 'write', 'anchors', 'notes', ...INPUT_OPTIONS],

  run(operand, options, terminal) {
    const path = required(operand, 'what to repair', 'fix .');
    const out = outputOf(path, options);
    const ignores = options.ignore?.map(parseIgnore) ?? [];
    const open = (reader: ModuleReader) => openInput(path, options, reader);
    const reader = new ModuleReader();
    const input = open(reader);

    // A JSON file is taken to be generated, and gets all that a synthesis would add.
    const isGenerated = input.file?.language === 'json';
    const extent = isGenerated || options.notes ? 'all' : options.anchors ? 'anchored' : 'reported';
    const repaired = repairInput(input, {
      reader,
      variables: variablesIn(options),
      addsAnchors: isGenerated || options.anchors === true,
      reopen: open,
      propose: (edited) => review(edited, ignores, extent),
    });

    let done: string;
    if (input.file && out !== undefined) done = writeCopy(repaired, input.file, out, terminal);
    else if (options.write) done = writeInPlace(repaired);
    else done = printDiff(repaired, input, terminal);
    const usesStandardOutput = out === undefined ? !options.write : out === STANDARD_STREAM;
    (usesStandardOutput ? terminal.error : terminal.out)(
      repairReport(repaired, done, terminal.columns),
    );

    const isClean = repaired.left.findings.length === 0 && !repaired.left.input.errors?.length;
    return isClean ? EXIT.clean : EXIT.findings;
  },
};

/** Where the whole of one file goes. Standard input can be neither patched nor replaced. */
function outputOf(path: string, { out, write }: Options): string | undefined {
  if (out === undefined) return path === STANDARD_STREAM ? path : undefined;
  if (isFolder(path))
    throw new InputError(
      `--out is for one file, and ${path} is a folder. Use --write, or redirect the diff.`,
    );
  if (write) throw new InputError('--write and --out both say where to write. Use one of them.');
  return out;
}

function writeInPlace({ files, edits }: Repaired<Review>): string {
  writeFiles(new Map(Array.from(files, ([path, { after }]) => [path, after])));
  return files.size > 0
    ? `Wrote ${describeEdits(edits)} to ${counted(files.size, 'file')}.`
    : 'Nothing to add.';
}

/**
 * The paths start at a folder that holds all the files. With `..` in them, `git apply` would refuse
 * the diff and `patch` would apply half of it. With `diff --git` lines, `git apply` would skip the
 * files outside the working folder in silence.
 */
function printDiff(
  { files, edits }: Repaired<Review>,
  { path, file }: Input,
  terminal: Terminal,
): string {
  if (files.size === 0) return 'Nothing to add.';
  const paths = [...files.keys()];
  const [here, named] = [realPath('.'), realPath(file ? dirname(path) : path)];
  const base =
    [here, named].find((folder) => holdsAll(folder, paths)) ?? topFolderFinder(named, paths)(named);
  terminal.out(unifiedDiff(files, base));
  const done = `With --write, this adds ${describeEdits(edits)} to ${counted(files.size, 'file')}.`;
  if (base === here) return done;
  const folder = shellWord(relative(here, base));
  return `${done} To apply the diff from here, pipe it to \`git -C ${folder} apply -p1\` or \`patch -d ${folder} -p1\`.`;
}

function writeCopy(
  { files, edits }: Repaired<Review>,
  file: FileSyntax,
  out: string,
  terminal: Terminal,
): string {
  const { path, text } = file.source;
  const [{ after } = versionsOf(file, text)] = files.values();
  if (out === STANDARD_STREAM) terminal.out(after);
  else writeFile(out, after, permissionsOf(path));

  const [what, where] = [describeEdits(edits), out === STANDARD_STREAM ? 'stdout' : out];
  const twins = (siblingsOf(file, new ModuleReader()) ?? []).filter((other) =>
    isCopyOf(file, other),
  );
  return [
    what ? `Wrote ${what} to ${where}.` : `Nothing to add to ${where}.`,
    ...twins.map(
      ({ source }) =>
        `Terraform loads both ${path} and ${source.path}. Keep only one of them in the folder.`,
    ),
  ].join(' ');
}

/** A copy may hold the same secrets as the original, so it is no easier to read. */
function permissionsOf(path: string): number | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? stats.mode | 0o200 : undefined;
}
