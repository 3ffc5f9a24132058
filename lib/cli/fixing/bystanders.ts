// The other root modules that an edit to a shared module would reach.
import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Root } from '../../repair/source/callers';
import type { Input } from '../../sources/input';
import { type ModuleReader, realPath } from '../../sources/module-reader';
import { filesUnder, readRepository } from '../../sources/repository';
import { unlessRefused } from '../../terraform/input-error';
import { review } from '../review';

/** @param edited real paths */
export function bystandersOf(
  { stacks, path, file }: Input,
  edited: readonly string[],
  reader: ModuleReader,
): Root[] {
  const own = stacks.map(({ folder }) => realPath(folder));
  const top = topOf(realPath(file ? dirname(path) : path), [...own, ...edited]);
  const usesOne = (folder: string) => {
    const files = filesUnder(folder, reader);
    return !own.includes(realPath(folder)) && edited.some((file) => files.has(file));
  };
  const others = readRepository(relative('.', top) || '.', { reader, variables: [] }, usesOne);
  // Terraform would not apply one that is refused either.
  return others.stacks.flatMap(
    (stack) =>
      unlessRefused(() => review({ ...others, stacks: [stack] }, [], 'reported'))?.plans ?? [],
  );
}

export function holdsAll(folder: string, paths: readonly string[]): boolean {
  return paths.every((path) => relative(folder, path).split(sep)[0] !== '..');
}

/** The Git repository around a folder, or else the nearest folder that holds all the paths. */
function topOf(start: string, paths: readonly string[]): string {
  const ancestors = [resolve(start)];
  for (const folder of ancestors) if (dirname(folder) !== folder) ancestors.push(dirname(folder));
  return (
    ancestors.find((folder) => existsSync(join(folder, '.git')) && holdsAll(folder, paths)) ??
    ancestors.find((folder) => holdsAll(folder, paths)) ??
    start
  );
}
