// Where the module is that a unit's `terraform { source }` names.
import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { choiceOf } from '../../terraform/evaluation/unknowns';
import { InputError, unlessRefused } from '../../terraform/input-error';
import { replaceSymbols } from '../../terraform/symbols';
import { Unknown, type Value } from '../../terraform/values';
import { isPath } from '../module-calls';
import type { ModuleReader } from '../module-reader';
import type { Source } from '../source-stack';

export const CACHE = '.terragrunt-cache';
/** With the slashes after it, which are no `//` before a subfolder: `tfr:///`, `git::https://`. */
const SCHEME = /^[^/]*:\/\/+/;
const REMOTE = /^\w[\w.-]*[:@.]/;

export function sourceOf(unit: string, given: Value | undefined, reader: ModuleReader): Source {
  // Teams switch between a release and the folder beside the unit, which is the one that we can read.
  const choice = choiceOf(given);
  if (choice)
    return (
      unlessRefused(() => sourceOf(unit, choice.whenTrue, reader)) ??
      sourceOf(unit, choice.whenFalse, reader)
    );
  if (given === undefined || given === null)
    return { folder: unit, isDownloaded: false, workingFolder: lastCopyIn(unit, '', reader) };
  // A remote address often takes a token or a version from the environment, and its copy serves all the same.
  const written = given instanceof Unknown ? replaceSymbols(given.spelling, () => '*') : given;
  if (typeof written !== 'string' || (given instanceof Unknown && !REMOTE.test(written)))
    throw new InputError('Its source is known only when Terragrunt runs.');

  const address = written.replace(/\?.*/s, '').replace(/^file:\/\//, '');
  const [, subfolder = ''] = /\/\/(.*)/s.exec(address.replace(SCHEME, '')) ?? [];
  const workingFolder = lastCopyIn(unit, subfolder, reader);
  const local = resolve(unit, address);
  if (reader.hasSource(local)) return { folder: local, isDownloaded: false, workingFolder };
  if (isPath(address))
    throw new InputError(
      'The folder that its source names is missing, or holds no Terraform file.',
    );
  // The address is not repeated, since it may hold a token.
  if (!workingFolder)
    throw new InputError(
      'Its source is not downloaded. Run `terragrunt init` there, or `terragrunt run --all init`.',
    );
  return { folder: workingFolder, isDownloaded: true, workingFolder };
}

/** The cache has two levels of folders that are named by digests, and then the downloaded tree. */
function lastCopyIn(unit: string, subfolder: string, reader: ModuleReader): string | undefined {
  const within = (folder: string) =>
    reader.isFolder(folder) ? reader.entriesOf(folder).map(({ name }) => join(folder, name)) : [];
  const downloadTime = (copy: string) => {
    const version = join(copy, '.terragrunt-source-version');
    return statSync(existsSync(version) ? version : copy).mtimeMs;
  };
  const [last] = within(join(unit, CACHE))
    .flatMap(within)
    .filter((copy) => reader.hasSource(join(copy, subfolder)))
    .sort((a, b) => downloadTime(b) - downloadTime(a));
  return last && join(last, subfolder);
}
