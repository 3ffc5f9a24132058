import { isUtf8 } from 'node:buffer';
import { relative, sep } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Versions } from '../../sources/editing/saving';
import { sortedBy } from '../../terraform/collections';
import { InputError } from '../../terraform/input-error';

const OPTIONS = { context: 3, headerOptions: FILE_HEADERS_ONLY };

/** A unified diff for `git apply` or `patch -p1` in the folder `base`. */
export function unifiedDiff(files: ReadonlyMap<string, Versions>, base: string): string {
  const patches = sortedBy(files, ([path]) => path).map(([path, { before, after }]) => {
    const name = relative(base, path).split(sep).join('/');
    if (!isUtf8(before))
      throw new InputError(`${name} is not UTF-8, so Terraform cannot read it. Save it as UTF-8.`);
    // Without a tab, `patch` ends a name at its first space.
    const header = name.includes(' ') ? ' ' : undefined;
    const [old, next] = [String(before), String(after)];
    return createTwoFilesPatch(`a/${name}`, `b/${name}`, old, next, header, header, OPTIONS);
  });
  return patches.join('');
}
