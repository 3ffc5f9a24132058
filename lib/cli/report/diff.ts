import { isUtf8 } from 'node:buffer';
import { relative, sep } from 'node:path';
import { FILE_HEADERS_ONLY, formatPatch } from 'diff';
import type { Versions } from '../../sources/editing/saving';
import { sortedBy } from '../../terraform/collections';
import { InputError } from '../../terraform/input-error';
import { hunksBetween } from './hunks';

/** A unified diff for `git apply` or `patch -p1` in the folder `base`. */
export function unifiedDiff(files: ReadonlyMap<string, Versions>, base: string): string {
  const patches = sortedBy(files, ([path]) => path).map(([path, { before, after }]) => {
    const name = relative(base, path).split(sep).join('/');
    if (!isUtf8(before))
      throw new InputError(`${name} is not UTF-8, so Terraform cannot read it. Save it as UTF-8.`);
    // Without a tab, `patch` ends a name at its first space.
    const header = name.includes(' ') ? ' ' : undefined;
    const hunks = hunksBetween(String(before), String(after));
    const names = { oldFileName: `a/${name}`, newFileName: `b/${name}` };
    return formatPatch(
      { ...names, oldHeader: header, newHeader: header, hunks },
      FILE_HEADERS_ONLY,
    );
  });
  return patches.join('');
}
