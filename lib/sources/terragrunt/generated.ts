// The files that a unit's `generate` blocks write.
import { basename, join } from 'node:path';
import { opaque } from '../../terraform/evaluation/unknowns';
import { InputError } from '../../terraform/input-error';
import { digest, parseSymbol, replaceSymbols } from '../../terraform/symbols';
import { type Position, SourceFile } from '../../terraform/syntax/source-file';
import { isMap, spellingOf, Unknown, type Value } from '../../terraform/values';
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
  /** Without the lines that are not known at all. */
  readonly file: SourceFile;
  /** Stands for those lines, if there are any. */
  readonly gap?: Unknown;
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

  const inputs = contents instanceof Unknown ? contents.inputs : [];
  const lines = (spellingOf(contents) ?? '').split('\n');
  const isUnknown = (line: string) => parseSymbol(line.trim()) !== undefined;
  const variables = new Map<string, Value>();
  const text = lines
    .filter((line) => !isUnknown(line))
    .map((line) => withVariables(line, inputs, variables))
    .join('\n');
  // A value in JSON is no expression, so no variable can stand there.
  const hasGap = lines.some(isUnknown) || (name.endsWith('.tfvars.json') && variables.size > 0);
  return {
    name,
    file: new GeneratedFile(join(unit, CACHE, name), text, file.source.positionAt(start)),
    gap: hasGap ? opaque('generate', [contents ?? null]) : undefined,
    overwrites: block.get('if_exists') !== 'skip',
    variables,
    place,
  };
}

/** Lets a new variable stand for each unknown part of a line: in a string, or as a value of its own. */
function withVariables(line: string, inputs: readonly string[], variables: Map<string, Value>) {
  return replaceSymbols(line, (symbol, at) => {
    const name = `terragrunt_${digest(symbol)}`;
    variables.set(name, new Unknown(symbol, inputs));
    const quotes = replaceSymbols(line.slice(0, at), () => '').match(/(?<!\\)"/g) ?? [];
    return quotes.length % 2 === 1 ? `\${var.${name}}` : `var.${name}`;
  });
}
