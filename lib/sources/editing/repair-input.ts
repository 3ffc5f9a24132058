// The repair of a folder, of a repository or of one file. It writes nothing.
import { dirname, sep } from 'node:path';
import { listed } from '../../analysis/findings';
import type { Edit } from '../../repair/source/edit';
import { type Proposed, repair } from '../../repair/source/repair';
import { groupBy, sortedUnique } from '../../terraform/collections';
import { InputError } from '../../terraform/input-error';
import { memoized, oncePer } from '../../terraform/memoized';
import { blocksIn } from '../../terraform/modules/module';
import type { FileSyntax } from '../../terraform/syntax/tree';
import type { Input } from '../input';
import { isInCache } from '../module-calls';
import { isOverrideFile, type ModuleReader, realPath } from '../module-reader';
import { fileInput, siblingsOf } from '../read-input';
import type { Reading } from '../source-stack';
import { isStackCopy } from '../terragrunt/stack-file';
import { OtherCallers } from './other-callers';
import { isDamagedByEdits, type Versions, versionsOf } from './saving';

export interface RepairOptions<T> extends Reading {
  readonly addsAnchors: boolean;
  /** Reads the folder again, as the input was read. */
  readonly reopen: (reader: ModuleReader) => Input;
  readonly propose: (input: Input) => T;
}

export interface Repaired<T> {
  /** The files that change, by their real paths. */
  readonly files: ReadonlyMap<string, Versions>;
  readonly edits: readonly Edit[];
  /** The source as it will be. */
  readonly left: T;
  /** Why some edits were not made. */
  readonly notes: readonly string[];
}

export function repairInput<T extends Proposed>(
  input: Input,
  options: RepairOptions<T>,
): Repaired<T> {
  refuseUneditable(input);
  const { file } = input;
  const { reader, variables } = options;
  const siblings = file && siblingsOf(file, reader)?.filter((other) => !isCopyOf(file, other));
  const isWhole = !file || siblings !== undefined;
  const roots = input.stacks.map(({ folder }) => realPath(folder));
  const others = new OtherCallers(realPath(file ? dirname(input.path) : input.path), roots, reader);
  const hasCallers = isWhole && !(file && input.stacks[0]?.isSynthesized);

  const realPathAt = memoized(realPath);
  const realPathOf = ({ source }: FileSyntax) => realPathAt(source.path);
  const ownRefusalOf = refusalsIn(input, realPathOf);
  const refusalOf = oncePer((each: FileSyntax) => {
    const refusal = ownRefusalOf(each);
    const doubt = refusal || !hasCallers ? undefined : others.doubtAbout(realPathOf(each));
    return doubt ? `An edit could break a caller that cannot be read. ${doubt}` : refusal;
  });

  const { changes, edits, left, obstacles, refused } = repair({
    addsAnchors: options.addsAnchors,
    realPathOf,
    mayEdit: (each) => refusalOf(each) === '',
    // A second `required_providers` block is an error.
    requiresProvider: (own) =>
      !!file && (requiresProviders(own) || !siblings?.some(requiresProviders)),
    filesOfModule: isWhole ? ({ source }) => reader.filesIn(dirname(source.path)) : undefined,
    otherCallers: (paths, texts) => (hasCallers ? others.of(paths, texts) : []),
    propose(texts) {
      const edited = reader.withTexts(texts);
      if (file) return options.propose(fileInput(file, { reader: edited, variables }, siblings));
      return options.propose(texts.size > 0 ? options.reopen(edited) : input);
    },
  });

  const refusals = Array.from(groupBy(refused, refusalOf), ([why, files]) => {
    const paths = sortedUnique(files.map(({ source }) => source.path));
    return `The repair also needs an edit to ${listed(paths)}. ${why}`;
  });
  const files = new Map(changes.map((each) => [each.realPath, versionsOf(each.file, each.text)]));
  return { files, edits, left, notes: [...obstacles, ...refusals] };
}

/** The output of an earlier run, beside its input. An override file repeats resources rightly. */
export function isCopyOf(file: FileSyntax, other: FileSyntax): boolean {
  const resourcesIn = ({ body }: FileSyntax) =>
    blocksIn(body, 'resource').map(({ labels }) => labels.join('.'));
  const own = new Set(resourcesIn(file));
  const isOverride = [file, other].some(({ source }) => isOverrideFile(source.path));
  return !isOverride && resourcesIn(other).some((address) => own.has(address));
}

/** Says why a file may not be edited, or gives an empty text. */
function refusalsIn(
  { kind, file: only, stacks }: Input,
  realPathOf: (file: FileSyntax) => string,
): (file: FileSyntax) => string {
  const generated = stacks.flatMap(({ isSynthesized, folder }) =>
    isSynthesized ? realPath(folder) + sep : [],
  );
  return (file) => {
    if (only)
      return file.source.path === only.source.path
        ? ''
        : 'Run `safe-order fix` on that, or on the folder.';
    const path = realPathOf(file);
    if (isStackCopy(path))
      return '`terragrunt stack generate` would write it again. Repair its source.';
    if (isInCache(path) || generated.some((folder) => path.startsWith(folder)))
      return '`init` or `cdktf synth` would write it again. Repair its source.';
    // One root module is repaired whole or not at all, but it holds up no other.
    return kind === 'repository' && isDamagedByEdits(file) ? 'Save it as UTF-8 first.' : '';
  };
}

function refuseUneditable({ kind, path, stacks, errors: [error] = [] }: Input): void {
  if (error && stacks.length === 0) throw new InputError(error);
  if (kind === 'plan')
    throw new InputError(
      `${path} is a plan, which cannot be edited. Run \`safe-order fix\` on the folder of its source.`,
    );
  if (kind === 'app')
    throw new InputError(
      `${path} is what \`cdktf synth\` writes. To repair an app, add \`SafeOrdering.applyTo(app, { fix: true })\` to it.`,
    );
}

function requiresProviders({ body }: FileSyntax): boolean {
  return blocksIn(body, 'terraform').some(
    (block) => blocksIn(block.body, 'required_providers').length > 0,
  );
}
