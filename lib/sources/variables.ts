// The values of a root module's variables, in the engines' order of precedence.
import { basename, join } from 'node:path';
import { sortedBy } from '../terraform/collections';
import { evaluate } from '../terraform/evaluation/evaluate';
import { NO_NAMES } from '../terraform/evaluation/scope';
import { takesText } from '../terraform/evaluation/type-constraints';
import { InputError } from '../terraform/input-error';
import { isObject } from '../terraform/json';
import type { Module } from '../terraform/modules/module';
import { parseExpression } from '../terraform/syntax/expressions';
import { referencesIn } from '../terraform/syntax/references';
import type { SourceFile } from '../terraform/syntax/source-file';
import type { Expression } from '../terraform/syntax/tree';
import { fromJson, normalized, type Value } from '../terraform/values';
import { JSON_LIMIT } from './limits';
import type { ModuleReader } from './module-reader';
import { languageOf, limitFor, parseFile } from './parse-file';
import { parseJson } from './parse-json';
import { readFile } from './read-file';

/** A `--var` or a `--var-file`. A later one wins. */
export type VariableOption = { readonly name: string; readonly text: string } | VariableFile;

export interface VariableFile {
  readonly values: ReadonlyMap<string, Value>;
}

const DEFAULT_FILE = /^terraform\.tfvars(\.json)?$/;
const AUTOMATIC_FILE = /\.auto\.tfvars(\.json)?$/;

/**
 * @param files are those around the module. Without them, `TF_VAR_*` is not read either.
 * @param read gives the values of one of them
 */
export function variablesOf(
  { declarations }: Module,
  files: readonly SourceFile[] | undefined,
  options: readonly VariableOption[],
  read: (file: SourceFile) => VariableFile = variablesIn,
): Map<string, Value> {
  const values = new Map<string, Value>();
  const setFromText = (name: string, text: string | undefined, origin: string) => {
    const body = declarations.get(`var.${name}`)?.body;
    if (body && text !== undefined)
      values.set(name, variableFromText(text, body.attributes.get('type')?.value, origin));
  };
  for (const { kind, name } of files ? declarations.values() : [])
    if (kind === 'variable') setFromText(name, process.env[`TF_VAR_${name}`], `TF_VAR_${name}`);

  for (const option of [...inOrderOfLoading(files ?? []).map((file) => read(file)), ...options]) {
    if ('values' in option) for (const [name, value] of option.values) values.set(name, value);
    else setFromText(option.name, option.text, `--var ${option.name}`);
  }
  return values;
}

export function variableFromText(
  text: string,
  type: Expression | undefined,
  origin: string,
): Value {
  return takesText(type)
    ? normalized(text)
    : constantOf(parseExpression(text, origin), () => origin);
}

export function readVariableFile(path: string): VariableFile {
  return variablesIn(readFile(path, limitFor(languageOf(path))));
}

/** @param scope has the names that its values may use, which only a generated file needs */
export function variablesIn(source: SourceFile, scope = NO_NAMES): VariableFile {
  const { path } = source;
  if (languageOf(path) === 'json' || source.text.trimStart().startsWith('{')) {
    const document = parseJson(source, JSON_LIMIT, false);
    if (!isObject(document)) throw new InputError(`${path} must be an object of variables.`);
    return {
      values: new Map(Object.entries(document).map(([key, item]) => [key, fromJson(item)])),
    };
  }
  const {
    attributes,
    blocks: [block],
  } = parseFile(source).body;
  if (block) {
    throw new InputError(
      `${source.at(block.start)}: A file of variables holds no blocks. Write NAME = VALUE.`,
    );
  }
  const entries = [...attributes.values()];
  return {
    values: new Map(
      entries.map(({ name, value }) => [
        name,
        constantOf(value, () => source.at(value.start), scope),
      ]),
    ),
  };
}

export function isLoadedAutomatically(name: string): boolean {
  return DEFAULT_FILE.test(name) || AUTOMATIC_FILE.test(name);
}

export function automaticFilesIn(folder: string, reader: ModuleReader): SourceFile[] {
  return reader
    .entriesOf(folder)
    .map(({ name }) => name)
    .filter(isLoadedAutomatically)
    .map((name) => readFile(join(folder, name), limitFor(languageOf(name))));
}

/** Of two files with one name, the later takes the other's place. */
function inOrderOfLoading(files: readonly SourceFile[]): SourceFile[] {
  const byName = sortedBy(
    new Map(files.map((file) => [basename(file.path), file])),
    ([name]) => name,
  );
  return [DEFAULT_FILE, AUTOMATIC_FILE].flatMap((pattern) =>
    byName.filter(([name]) => pattern.test(name)).map(([, file]) => file),
  );
}

function constantOf(expression: Expression, origin: () => string, scope = NO_NAMES): Value {
  if (scope === NO_NAMES && referencesIn(expression).length > 0)
    throw new InputError(
      `${origin()}: A variable's value cannot refer to anything. Put text in double quotes.`,
    );
  return evaluate(expression, scope);
}
