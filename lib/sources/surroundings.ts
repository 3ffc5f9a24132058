// What the folder of a root module tells besides its source.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { providers } from '../providers/index';
import { unlessRefused } from '../terraform/input-error';
import { LOCK_FILE, locksIn } from '../terraform/lock-file';
import type { Context } from '../terraform/modules/context';
import { onFile } from './file-errors';
import { HCL_LIMIT } from './limits';
import { parseFile } from './parse-file';
import { readFile } from './read-file';

const MAX_LISTED = 20_000;

export function surroundingsOf(
  folder: string,
): Pick<Context, 'computed' | 'lockedVersions' | 'files'> {
  const contents = new Map<string, string | undefined>();
  return {
    computed: providers.computed,
    lockedVersions: lockedVersionsIn(folder),
    files: {
      read(path) {
        if (!contents.has(path)) contents.set(path, contentOf(resolve(folder, path)));
        return contents.get(path);
      },
      list: (path, depth) => filesIn(resolve(folder, path), depth),
    },
  };
}

function lockedVersionsIn(folder: string): Map<string, string> {
  const path = join(folder, LOCK_FILE);
  const locks = existsSync(path) ? locksIn(parseFile(readFile(path, HCL_LIMIT))) : [];
  return new Map(locks.map(({ name, version }) => [name, version]));
}

/** What cannot be had here may still be there for the apply. */
function contentOf(path: string): string | undefined {
  return unlessRefused(() =>
    existsSync(path) && statSync(path).isFile() ? readFile(path, HCL_LIMIT).text : undefined,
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
