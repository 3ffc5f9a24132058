import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

export function holdsAll(folder: string, paths: readonly string[]): boolean {
  return paths
    .map((path) => relative(folder, path))
    .every((way) => way.split(sep)[0] !== '..' && !isAbsolute(way));
}

/** The Git repository around a folder, or else the nearest folder above it that holds all the paths. */
export function topFolderOf(start: string, paths: readonly string[]): string {
  const ancestors = [resolve(start)];
  for (const folder of ancestors) if (dirname(folder) !== folder) ancestors.push(dirname(folder));
  const holders = ancestors.filter((folder) => holdsAll(folder, paths));
  return holders.find((folder) => existsSync(join(folder, '.git'))) ?? holders[0] ?? start;
}
