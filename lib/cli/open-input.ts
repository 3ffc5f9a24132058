import type { Input } from '../sources/input';
import type { ModuleReader } from '../sources/module-reader';
import { readInput } from '../sources/read-input';
import { didYouMean } from '../sources/suggestions';
import { readVariableFile, type VariableOption } from '../sources/variables';
import { isRootVariable, parseAddress } from '../terraform/addresses';
import { InputError } from '../terraform/input-error';
import type { Options } from './commands/command';

/** Reads a command's operand with its `--recursive`, `--var` and `--var-file`. */
export function openInput(path: string, options: Options, reader?: ModuleReader): Input {
  const variables = variablesIn(options);
  const input = readInput(path, { reader, variables, recursive: options.recursive });
  if (input.kind === 'plan' && variables.length > 0)
    throw new InputError(
      `${input.path} is a plan, which has its variables. Leave out --var and --var-file.`,
    );

  for (const option of input.errors?.length ? [] : variables)
    if ('name' in option) refuseUndeclared(option.name, input, path);
  return input;
}

function refuseUndeclared(name: string, { stacks }: Input, path: string): void {
  if (stacks.some(({ estate }) => estate.blocks.has(`var.${name}`))) return;
  const declared = stacks.flatMap(({ estate }) =>
    [...estate.blocks.keys()].filter(isRootVariable).map((address) => parseAddress(address).name),
  );
  const suggestion = didYouMean(name, [...new Set(declared)]);
  throw new InputError(`--var sets ${name}, which ${path} does not declare.${suggestion}`);
}

export function variablesIn({ variables = [] }: Options): VariableOption[] {
  return variables.map(({ option, value }) => {
    if (option === 'var-file') return readVariableFile(value);
    const [, name, text] = /^([^=\s]+)=(.*)$/s.exec(value) ?? [];
    // The value may be a secret, so the message does not repeat it.
    if (name === undefined || text === undefined)
      throw new InputError('--var takes NAME=VALUE, with no space before the =.');
    return { name, text };
  });
}
