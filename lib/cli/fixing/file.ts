import { statSync } from 'node:fs';
import { listed } from '../../analysis/findings';
import { repair } from '../../repair/source/repair';
import { versionsOf } from '../../repair/source/saving';
import { writeFile } from '../../repair/source/write-file';
import { isOverrideFile, ModuleReader } from '../../sources/module-reader';
import { STANDARD_STREAM } from '../../sources/read-file';
import { fileInput, siblingsOf } from '../../sources/read-input';
import { blocksIn } from '../../terraform/modules/module';
import type { FileSyntax } from '../../terraform/syntax/tree';
import { type Options, required } from '../commands/command';
import { openInput, variablesIn } from '../open-input';
import { review } from '../review';
import { parseIgnore } from '../suppressions';
import type { Terminal } from '../terminal';
import { bystandersOf } from './bystanders';
import { describeEdits, outcomeOf, refuseUneditable } from './outcome';

/** Edits one file, in view of the whole module around it. */
export function fixFile(path: string, options: Options, terminal: Terminal): number {
  const ignores = options.ignore?.map(parseIgnore) ?? [];
  const reader = new ModuleReader();
  const input = openInput(path, { recursive: options.recursive }, reader);
  refuseUneditable(input);
  const { file } = input;
  if (!file) throw new Error(`${path} was read without its syntax.`);
  const out = required(
    options.write ? path : options.out,
    'where to write',
    `fix ${path} --out ${path}`,
  );

  const neighbours = siblingsOf(file, reader);
  const copies = neighbours?.filter((other) => isCopyOf(file, other)) ?? [];
  const siblings = neighbours?.filter((other) => !copies.includes(other));
  const addsAnchors = file.language === 'json' || options.anchors === true;
  const variables = variablesIn(options);
  const result = repair({
    addsAnchors,
    isPartial: !siblings,
    mayEdit: ({ source }) => source.path === file.source.path,
    // A second `required_providers` block is an error.
    requiresProvider: (own) => requiresProviders(own) || !siblings?.some(requiresProviders),
    survey: (texts) =>
      review(
        fileInput(file, { reader: reader.withTexts(texts), variables }, siblings),
        ignores,
        file.language === 'json' ? 'all' : addsAnchors ? 'anchored' : 'reported',
      ),
    bystanders: (paths, texts) =>
      siblings && !input.stacks[0]?.isSynthesized
        ? bystandersOf(input, paths, reader.withTexts(texts))
        : [],
  });

  const isStream = out === STANDARD_STREAM;
  const { after } = versionsOf(file, result.changes[0]?.text ?? file.source.text);
  if (isStream) terminal.out(after);
  else writeFile(out, after, permissionsOf(path));

  const [what, where] = [describeEdits(result.edits), isStream ? 'stdout' : out];
  const twins = isStream
    ? copies
    : (siblingsOf(file, new ModuleReader()) ?? []).filter((other) => isCopyOf(file, other));
  const notes = [
    ...(result.elsewhere.length > 0
      ? [
          `The repair also needs an edit to ${listed(result.elsewhere)}. Run \`safe-order fix\` on that, or on the folder.`,
        ]
      : []),
    ...twins.map(
      ({ source }) =>
        `Terraform loads both ${path} and ${source.path}. Keep only one of them in the folder.`,
    ),
  ];
  const { text, code } = outcomeOf(
    result,
    what ? `Wrote ${what} to ${where}.` : `Nothing to add to ${where}.`,
    notes,
    terminal.columns,
  );
  (isStream ? terminal.error : terminal.out)(text);
  return code;
}

/** The output of an earlier run, beside its input. An override file repeats resources rightly. */
function isCopyOf(file: FileSyntax, other: FileSyntax): boolean {
  const resourcesIn = ({ body }: FileSyntax) =>
    blocksIn(body, 'resource').map(({ labels }) => labels.join('.'));
  const own = new Set(resourcesIn(file));
  const isOverride = [file, other].some(({ source }) => isOverrideFile(source.path));
  return !isOverride && resourcesIn(other).some((address) => own.has(address));
}

function requiresProviders({ body }: FileSyntax): boolean {
  return blocksIn(body, 'terraform').some(
    (block) => blocksIn(block.body, 'required_providers').length > 0,
  );
}

/** A copy may hold the same secrets as the original, so it is no easier to read. */
function permissionsOf(path: string): number | undefined {
  const stats = path === STANDARD_STREAM ? undefined : statSync(path);
  return stats?.isFile() ? stats.mode | 0o200 : undefined;
}
