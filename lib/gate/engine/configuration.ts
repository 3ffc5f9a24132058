// What the gate reads from the source before the engine starts.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { callsFrom, loaderFor } from '../../sources/module-calls';
import { ModuleReader } from '../../sources/module-reader';
import { sourceStack } from '../../sources/source-stack';
import { readVariableFile, type VariableOption } from '../../sources/variables';
import type { Estate } from '../../terraform/estate';
import { evaluate } from '../../terraform/evaluation/evaluate';
import { unlessRefused } from '../../terraform/input-error';
import { blocksIn, type Module } from '../../terraform/modules/module';
import type { BlockSyntax } from '../../terraform/syntax/tree';
import { partAt, spellingOf } from '../../terraform/values';
import type { EngineName, Invocation, Option } from './invocation';

export class Configuration {
  /** Whether every module could be read. */
  readonly isWhole: boolean;
  /** True too if some module could not be read. */
  readonly mayHaveProvisioners: boolean;
  /** The same for `removed` blocks alone, whose provisioners a plan does not show. */
  readonly mayRunRemovedProvisioners: boolean;
  readonly modules: readonly Module[];
  private readonly reader: ModuleReader;
  private evaluated?: { estate?: Estate };

  constructor(
    engine: EngineName,
    private readonly invocation: Invocation,
  ) {
    const { folder } = invocation;
    const reader = (this.reader =
      engine === 'tofu' ? new ModuleReader() : new ModuleReader().withoutTofu());
    const calls = unlessRefused(() =>
      callsFrom(reader.moduleIn(folder), loaderFor(folder, reader)),
    );
    this.modules = [...new Set(calls?.map(({ located }) => located.module))];
    this.isWhole = !!calls?.every(({ located, children }) =>
      located.module.calls.every(({ address }) => children.has(address)),
    );
    const bodies = this.modules.flatMap(({ files }) => files.map(({ body }) => body));
    const mayHaveIn = (type: string) =>
      !this.isWhole || bodies.flatMap((body) => blocksIn(body, type)).some(hasProvisioner);
    this.mayRunRemovedProvisioners = mayHaveIn('removed');
    this.mayHaveProvisioners = this.mayRunRemovedProvisioners || mayHaveIn('resource');
  }

  /** The types of its managed resources. */
  get types(): string[] {
    const declared = this.modules.flatMap(({ declarations }) => [...declarations.values()]);
    return [...new Set(declared.filter(({ kind }) => kind === 'resource').map(({ type }) => type))];
  }

  /** Each provider's source address as it is written, with a version constraint. */
  get requirements(): { source: string; version: string }[] {
    return this.modules.flatMap(requirementsIn);
  }

  /** With the variables that the command line gives. Nothing if it cannot be evaluated. */
  get estate(): Estate | undefined {
    const { folder, options } = this.invocation;
    const variables = () => options.flatMap((option) => variablesFrom(option, folder));
    const read = () =>
      sourceStack({ name: folder, folder }, { reader: this.reader, variables: variables() });
    return (this.evaluated ??= { estate: unlessRefused(read)?.estate }).estate;
  }
}

function requirementsIn({ files, constraints }: Module) {
  const required = files
    .flatMap(({ body }) => blocksIn(body, 'terraform'))
    .flatMap(({ body }) => blocksIn(body, 'required_providers'))
    .flatMap(({ body }) => [...body.attributes.values()]);
  return Array.from(constraints, ([name, versions]) => {
    const stated = required.findLast((attribute) => attribute.name === name)?.value;
    const entry = stated && evaluate(stated, { resolve: () => undefined });
    return { source: spellingOf(partAt(entry, ['source'])) ?? name, version: versions.join(', ') };
  });
}

function hasProvisioner({ body }: BlockSyntax): boolean {
  return body.attributes.has('provisioner') || blocksIn(body, 'provisioner').length > 0;
}

function variablesFrom({ name, value = '' }: Option, folder: string): VariableOption[] {
  if (name === 'var') {
    const [variable = '', text = ''] = value.split(/=(.*)/s);
    return [{ name: variable, text }];
  }
  const path = resolve(folder, value);
  return name === 'var-file' && canBeReadAgain(path) ? [readVariableFile(path)] : [];
}

/** Reading a pipe would take its content from the engine. */
export function canBeReadAgain(path: string): boolean {
  return (
    !/^\/(dev|proc)\/(std|fd|self)/.test(path) &&
    statSync(path, { throwIfNoEntry: false })?.isFile() === true
  );
}
