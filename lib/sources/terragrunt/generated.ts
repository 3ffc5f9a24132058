// The files that a unit's `generate` blocks write.
import { basename, join } from 'node:path';
import { InputError } from '../../terraform/input-error';
import { digest, replaceSymbols } from '../../terraform/symbols';
import { type Position, SourceFile } from '../../terraform/syntax/source-file';
import { isMap, Unknown, type Value } from '../../terraform/values';
import type { Setting } from './config-file';
import { CACHE } from './source';

/** It exists only in Terragrunt's cache, so every place in it is shown as that of its block. */
class GeneratedFile extends SourceFile {
  constructor(
    path: string,
    text: string,
    private readonly block: Position,
  ) {
    super(path, text);
  }

  override positionAt(): Position {
    return this.block;
  }
}

export interface Generated {
  readonly name: string;
  /** Absent when its contents are not known. */
  readonly file?: SourceFile;
  /** Whether it takes the place of a file of the same name. */
  readonly overwrites: boolean;
  /** The variables that stand in its text for what is not known. */
  readonly variables: ReadonlyMap<string, Value>;
  /** Where its block is. */
  readonly place: string;
}

export function generatedBy({ value, file, start }: Setting, unit: string): Generated | undefined {
  const place = file.source.at(start);
  const block = isMap(value) ? value : new Map<string, Value>();
  if (block.get('disable') === true) return undefined;
  const [path, contents] = [block.get('path'), block.get('contents')];
  if (typeof path !== 'string')
    throw new InputError(`${place}: The path of this file is not known.`);
  const name = path.replace(/^\.\//, '');
  if (basename(name) !== name) return undefined;

  const variables = new Map<string, Value>();
  const text = contents instanceof Unknown ? withVariables(contents, variables) : contents;
  const position = file.source.positionAt(start);
  return {
    name,
    file:
      typeof text === 'string'
        ? new GeneratedFile(join(unit, CACHE, name), text, position)
        : undefined,
    overwrites: block.get('if_exists') !== 'skip',
    variables,
    place,
  };
}

/** An unknown part is nearly always within quotes, where a variable can stand for it. */
function withVariables({ spelling, inputs }: Unknown, variables: Map<string, Value>): string {
  return replaceSymbols(spelling, (symbol) => {
    const name = `terragrunt_${digest(symbol)}`;
    variables.set(name, new Unknown(symbol, inputs));
    return `\${var.${name}}`;
  });
}
