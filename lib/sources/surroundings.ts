// What the folder of a root module tells besides its source.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { providers } from '../providers/index';
import type { Files } from '../terraform/evaluation/scope';
import { unlessRefused } from '../terraform/input-error';
import { LOCK_FILE, locksIn } from '../terraform/lock-file';
import type { Context } from '../terraform/modules/context';
import { onFile } from './file-errors';
import { HCL_LIMIT } from './limits';
import { parseFile } from './parse-file';
import { readFile } from './read-file';

const MAX_LISTED = 20_000;

/** @param folders are laid over each other, the first on top, as Terragrunt does with a unit and its module */
export function surroundingsOf(
  ...folders: string[]
): Pick<Context, 'computed' | 'lockedVersions' | 'files'> {
  return {
    computed: providers.computed,
    lockedVersions: lockedVersionsIn(folders),
    files: filesAround(folders),
  };
}

export function filesAround(folders: readonly string[]): Files {
  const contents = new Map<string, string | undefined>();
  return {
    read(path) {
      if (!contents.has(path)) contents.set(path, contentOf(pathsIn(folders, path)[0]));
      return contents.get(path);
    },
    list(path, depth) {
      const lists = pathsIn(folders, path).map((folder) => filesIn(folder, depth));
      return lists.length > 0 && lists.every((list) => list !== undefined)
        ? lists.flat()
        : undefined;
    },
  };
}

/** The places at which a relative path exists. */
export function pathsIn(folders: readonly string[], path: string): string[] {
  return folders.map((folder) => (isAbsolute(path) ? path : join(folder, path))).filter(existsSync);
}

function lockedVersionsIn(folders: readonly string[]): Map<string, string> {
  const [path] = pathsIn(folders, LOCK_FILE);
  const locks = path ? locksIn(parseFile(readFile(path, HCL_LIMIT))) : [];
  return new Map(locks.map(({ name, version }) => [name, version]));
}

/** What cannot be had here may still be there for the apply. */
function contentOf(path: string | undefined): string | undefined {
  return unlessRefused(() =>
    path && statSync(path).isFile() ? readFile(path, HCL_LIMIT).text : undefined,
  );
}

function filesIn(root: string, depth: number): string[] | undefined {
  const files: string[] = [];
  const folders = [''];
  for (const prefix of folders) {
    const entries = unlessRefused(() =>
      onFile('read', root, () => readdirSync(join(root, prefix), { withFileTypes: true })),
    );
    if (!entries || files.length + folders.length > MAX_LISTED) return undefined;
    for (const entry of entries) {
      if (!entry.isDirectory()) files.push(prefix + entry.name);
      else if (prefix.split('/').length < depth) folders.push(`${prefix}${entry.name}/`);
    }
  }
  return files;
}
