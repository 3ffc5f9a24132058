// What the folder of a root module tells besides its source.
import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { providers } from '../providers/index';
import { InputError } from '../terraform/input-error';
import type { Context } from '../terraform/modules/context';
import { blocksIn, literalIn } from '../terraform/modules/module';
import { HCL_LIMIT } from './limits';
import { parseFile } from './parse-file';
import { readFile } from './read-file';

export const LOCK_FILE = '.terraform.lock.hcl';

export function surroundingsOf(
  folder: string,
): Pick<Context, 'computed' | 'lockedVersions' | 'readFile'> {
  const contents = new Map<string, string | undefined>();
  return {
    computed: providers.computed,
    lockedVersions: lockedVersionsIn(folder),
    readFile(path) {
      if (!contents.has(path)) contents.set(path, contentOf(resolve(folder, path)));
      return contents.get(path);
    },
  };
}

function lockedVersionsIn(folder: string): Map<string, string> {
  const path = join(folder, LOCK_FILE);
  const locks = existsSync(path)
    ? blocksIn(parseFile(readFile(path, HCL_LIMIT)).body, 'provider')
    : [];
  return new Map(
    locks.flatMap(({ labels: [source = ''], body }) => {
      const version = literalIn(body, 'version');
      return version ? [[source.slice(source.lastIndexOf('/') + 1), version] as const] : [];
    }),
  );
}

/** What `file()` cannot have here may still be there for the apply. */
function contentOf(path: string): string | undefined {
  try {
    return existsSync(path) && statSync(path).isFile() ? readFile(path, HCL_LIMIT).text : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
