import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';

export function holdsAll(folder: string, paths: readonly string[]): boolean {
  return paths
    .map((path) => relative(folder, path))
    .every((way) => way.split(sep)[0] !== '..' && !isAbsolute(way));
}

/** Finds the Git repository around a folder, or else the nearest folder that holds some roots and one more path. */
export function topFolderFinder(start: string, roots: readonly string[]): (path: string) => string {
  const ancestors = [resolve(start)];
  for (const folder of ancestors) if (dirname(folder) !== folder) ancestors.push(dirname(folder));
  const aboveRoots = ancestors.filter((folder) => holdsAll(folder, roots));
  return (path) => {
    const holders = aboveRoots.filter((folder) => holdsAll(folder, [path]));
    return holders.find((folder) => existsSync(join(folder, '.git'))) ?? holders[0] ?? start;
  };
}
