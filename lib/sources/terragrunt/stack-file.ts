// A `terragrunt.stack.hcl` has Terragrunt copy units into place. Only the copies are applied.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { partAt } from '../../terraform/values';
import type { ConfigFile } from './config-file';

export const STACK_FILE = 'terragrunt.stack.hcl';
/** Where the copies go, unless they have `no_dot_terragrunt_stack`. */
export const STACK_FOLDER = '.terragrunt-stack';

export interface StackFile {
  /** The absolute paths of the local units and stacks that it copies. */
  readonly templates: readonly string[];
  /** Whether every copy is there. */
  readonly isGenerated: boolean;
}

export function stackFileOf(config: ConfigFile): StackFile {
  const blocks = ['unit', 'stack'].flatMap((type) => [...config.labelled(type).values()]);
  const parts = blocks.map(({ value }) => {
    const [source, path] = [partAt(value, ['source']), partAt(value, ['path'])];
    const base = partAt(value, ['no_dot_terragrunt_stack']) === true ? '' : STACK_FOLDER;
    return {
      template: typeof source === 'string' ? resolve(config.folder, source) : undefined,
      copy: resolve(config.folder, base, typeof path === 'string' ? path : ''),
    };
  });
  return {
    templates: parts.flatMap(({ template }) => template ?? []),
    isGenerated: parts.every(({ copy }) => existsSync(copy)),
  };
}

/** Whether Terragrunt has copied a file for a stack, and so will overwrite it. */
export function isStackCopy(path: string): boolean {
  return existsSync(join(dirname(path), `${STACK_FOLDER}-manifest`));
}
