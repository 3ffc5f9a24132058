// Many root modules under one folder.
import { type Dirent, existsSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../terraform/input-error';
import { LOCK_FILE } from '../terraform/lock-file';
import { blocksIn, type Module } from '../terraform/modules/module';
import { Environments } from './environments';
import type { Input } from './input';
import { isPath, sourceOf } from './module-calls';
import { isSource, type ModuleReader } from './module-reader';
import type { Reading } from './source-stack';
import { readUnits } from './terragrunt/run';
import { STACK_FOLDER } from './terragrunt/stack-file';
import { Units } from './terragrunt/units';

/** One folder that cannot be read hides none of the others. */
export function readRepository(path: string, reading: Reading): Input {
  const { reader } = reading;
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
  const withSource: string[] = [];
  const withTerragrunt: string[] = [];
  for (const folder of folders) {
    const entries = orNothing(() => reader.entriesOf(folder));
    folders.push(...entries.filter(isSearched).map(({ name }) => join(folder, name)));
    if (entries.some(isSource)) withSource.push(folder);
    if (entries.some(({ name }) => /^terragrunt\./i.test(name))) withTerragrunt.push(folder);
  }
  const modules = withSource
    .sort()
    .flatMap((folder) => orNothing(() => [{ folder, module: reader.moduleIn(folder) }]));
  const { realFolder } = reader;
  const called = new Set(
    modules.flatMap(({ folder, module }) => calleesOf(module, folder, reader)).map(realFolder),
  );
  const units = readUnits(withTerragrunt.sort(), new Units(path, reading));
  const environments = new Environments(path, reading);
  const roots = modules
    .filter(({ folder }) => !units.applied.has(realFolder(folder)))
    .filter(({ folder, module }) => !called.has(realFolder(folder)) || hasState(module, folder))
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

function isSearched(entry: Dirent): boolean {
  const { name } = entry;
  return entry.isDirectory() && (name === STACK_FOLDER || !/^(\.|node_modules$)/.test(name));
}

function calleesOf({ calls }: Module, folder: string, reader: ModuleReader): string[] {
  return calls.map(sourceOf).filter(isPath).map(reader.localFolder(folder));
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
