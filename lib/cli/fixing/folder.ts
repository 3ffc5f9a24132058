import { sep } from 'node:path';
import { listed } from '../../analysis/findings';
import { repair } from '../../repair/source/repair';
import { versionsOf } from '../../repair/source/saving';
import { realPathOf } from '../../repair/source/sites';
import { writeFiles } from '../../repair/source/write-file';
import { isInCache } from '../../sources/module-calls';
import { ModuleReader, realPath } from '../../sources/module-reader';
import { InputError } from '../../terraform/input-error';
import type { Options } from '../commands/command';
import { openInput } from '../open-input';
import { unifiedDiff } from '../report/diff';
import { review } from '../review';
import { parseIgnore } from '../suppressions';
import { counted, type Terminal } from '../terminal';
import { bystandersOf, holdsAll } from './bystanders';
import { describeEdits, outcomeOf, refuseUneditable } from './outcome';

/** Prints a diff of the repair, or with `--write` makes it. */
export function fixFolder(path: string, options: Options, terminal: Terminal): number {
  const ignores = options.ignore?.map(parseIgnore) ?? [];
  const reader = new ModuleReader();
  const input = openInput(path, options, reader);
  refuseUneditable(input);
  if (options.out !== undefined)
    throw new InputError(
      `--out is for one file, and ${path} is a folder. Use --write, or redirect the diff.`,
    );

  const addsAnchors = options.anchors === true;
  const synthesized = input.stacks.flatMap(({ isSynthesized, folder }) =>
    isSynthesized ? realPath(folder) + sep : [],
  );
  const result = repair({
    addsAnchors,
    mayEdit: (file) => {
      const real = realPathOf(file);
      return !isInCache(real) && !synthesized.some((folder) => real.startsWith(folder));
    },
    survey: (texts) =>
      review(
        texts.size > 0 ? openInput(path, options, reader.withTexts(texts)) : input,
        ignores,
        addsAnchors ? 'anchored' : 'reported',
      ),
    bystanders: (paths, texts) => bystandersOf(input, paths, reader.withTexts(texts)),
  });
  const files = new Map(
    result.changes.map(({ path: real, file, text }) => [real, versionsOf(file, text)]),
  );
  const what = `${describeEdits(result.edits)} to ${counted(files.size, 'file')}`;

  let done = 'Nothing to add.';
  if (files.size > 0 && options.write) {
    writeFiles(new Map(Array.from(files, ([real, { after }]) => [real, after])));
    done = `Wrote ${what}.`;
  } else if (files.size > 0) {
    terminal.out(unifiedDiff(files, baseFor([...files.keys()], path)));
    done = `With --write, this adds ${what}.`;
  }
  const notes =
    result.elsewhere.length > 0
      ? [
          `Left alone, since \`init\` or \`cdktf synth\` would write it again: ${listed(result.elsewhere)}. Repair its source.`,
        ]
      : [];
  const { text, code } = outcomeOf(result, done, notes, terminal.columns);
  (options.write ? terminal.out : terminal.error)(text);
  return code;
}

/** The diff applies in the working folder if that holds all its files, and else in the one that was named. */
function baseFor(files: readonly string[], folder: string): string {
  const here = realPath('.');
  return holdsAll(here, files) ? here : realPath(folder);
}
