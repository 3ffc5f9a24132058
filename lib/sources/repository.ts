// Many root modules under one folder.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../terraform/input-error';
import { LOCK_FILE } from '../terraform/lock-file';
import { blocksIn, type Module } from '../terraform/modules/module';
import { Environments } from './environments';
import { onFile } from './file-errors';
import type { Input } from './input';
import { isPath, localFolderOf, sourceOf } from './module-calls';
import { realPath, terraformFilesIn } from './module-reader';
import type { Reading } from './source-stack';
import { readUnits } from './terragrunt/run';
import { STACK_FOLDER } from './terragrunt/stack-file';
import { Units } from './terragrunt/units';

/** One folder that cannot be read hides none of the others. */
export function readRepository(path: string, reading: Reading): Input {
  const errors = new Set<string>();
  const orNothing = <T>(read: () => T[]): T[] => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      errors.add(error.message);
      return [];
    }
  };

  const folders = [path];
  for (const folder of folders) folders.push(...orNothing(() => subfoldersOf(folder)));
  const modules = folders
    .sort()
    .flatMap((folder) =>
      orNothing(() =>
        terraformFilesIn(folder).length > 0
          ? [{ folder, module: reading.reader.moduleIn(folder) }]
          : [],
      ),
    );
  const called = new Set(
    modules.flatMap(({ folder, module }) => calleesOf(module, folder)).map(realPath),
  );
  const units = readUnits(folders, new Units(path, reading));
  const environments = new Environments(path, reading);
  const roots = modules
    .filter(({ folder }) => !units.applied.has(realPath(folder)))
    .filter(({ folder, module }) => !called.has(realPath(folder)) || hasState(module, folder))
    .flatMap(({ folder }) => orNothing(() => environments.stacksOf(folder)));
  return {
    kind: 'repository',
    path,
    stacks: [...roots, ...units.stacks],
    errors: [...errors],
    notes: [...units.notes, ...environments.notes()],
    unreadUnits: units.unreadUnits,
  };
}

function subfoldersOf(folder: string): string[] {
  return onFile('read', folder, () => readdirSync(folder, { withFileTypes: true }))
    .filter((entry) => entry.isDirectory())
    .filter(({ name }) => name === STACK_FOLDER || !/^(\.|node_modules$)/.test(name))
    .map(({ name }) => join(folder, name));
}

export function calleesOf({ calls }: Module, folder: string): string[] {
  return [...new Set(calls.map(sourceOf))]
    .filter(isPath)
    .map((source) => localFolderOf(source, folder));
}

/** A module that is called may be applied on its own too. */
function hasState({ files }: Module, folder: string): boolean {
  const settings = files
    .flatMap(({ body }) => blocksIn(body, 'terraform'))
    .flatMap(({ body }) => body.blocks);
  const hasValues =
    existsSync(join(folder, LOCK_FILE)) && existsSync(join(folder, 'terraform.tfvars'));
  return hasValues || settings.some(({ type }) => type === 'backend' || type === 'cloud');
}
