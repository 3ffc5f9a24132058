// The units below a folder, as `terragrunt run --all` would take them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listed } from '../../analysis/findings';
import { append } from '../../terraform/collections';
import { InputError } from '../../terraform/input-error';
import type { Stack } from '../input';
import { realPath } from '../module-reader';
import { isUnit, type Units } from './units';

export const STACK_FILE = 'terragrunt.stack.hcl';
/** Where Terragrunt writes the units of a stack file. */
export const STACK_FOLDER = '.terragrunt-stack';

export interface Run {
  readonly stacks: readonly Stack[];
  /** The real paths of the folders that these stacks apply, which are no root modules of their own. */
  readonly applied: ReadonlySet<string>;
  readonly unreadUnits: number;
  readonly notes: readonly string[];
}

/** One unit that cannot be read hides none of the others. */
export function readUnits(folders: readonly string[], units: Units): Run {
  const results = folders.filter(isUnit).map((folder) => {
    try {
      return { folder, stack: units.stackOf(folder) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { folder, why: error.message };
    }
  });
  const own = results.filter(({ folder }) => !units.isIncluded(folder));
  const read = own.flatMap(({ stack }) => stack ?? []);
  const names = new Set(read.map(({ estate }) => estate.name));

  const unread = new Map<string, string[]>();
  for (const { folder, why } of own) if (why !== undefined) append(unread, why, folder);
  for (const folder of folders)
    if (existsSync(join(folder, STACK_FILE)) && !existsSync(join(folder, STACK_FOLDER)))
      append(unread, 'Its units are not generated. Run `terragrunt stack generate` there.', folder);

  const sources = read.flatMap(({ folder }) => [folder, units.sourceOf(folder).folder]);
  return {
    stacks: read.map((stack) => withDependencies(stack, names, units)),
    applied: new Set(sources.map(realPath)),
    unreadUnits: [...unread.values()].flat().length,
    notes: Array.from(
      unread,
      ([why, some]) => `Terragrunt's configuration in ${listed(some)} was not checked. ${why}`,
    ),
  };
}

/** Order also passes through units that were not read, such as those with a remote source. */
function withDependencies(stack: Stack, read: ReadonlySet<string>, units: Units): Stack {
  let isKnown = true;
  const dependenciesOf = (folder: string) => {
    const own = units.dependenciesOf(folder);
    isKnown &&= own !== undefined;
    return own ?? [];
  };
  const reached = new Set(dependenciesOf(stack.folder));
  for (const other of reached)
    if (!read.has(other)) for (const next of dependenciesOf(other)) reached.add(next);
  return {
    ...stack,
    dependencies: [...reached].filter((other) => read.has(other)),
    unit: stack.unit && { ...stack.unit, isPartlyKnown: stack.unit.isPartlyKnown || !isKnown },
  };
}
