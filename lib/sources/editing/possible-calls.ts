// What a module may call, where that cannot be read for certain.
import { join, relative, resolve, sep } from 'node:path';
import { unlessRefused } from '../../terraform/input-error';
import type { Module } from '../../terraform/modules/module';
import { replaceSymbols } from '../../terraform/symbols';
import { asReference } from '../../terraform/syntax/references';
import type { Expression } from '../../terraform/syntax/tree';
import { spellingOf } from '../../terraform/values';
import { HCL_LIMIT } from '../limits';
import { isPath, sourceOf } from '../module-calls';
import { isFolder, localFoldersFrom, realPath, terraformFilesIn } from '../module-reader';
import { readFile } from '../read-file';
import { UNIT_FILE } from '../terragrunt/functions';
import type { Units } from '../terragrunt/units';
import { holdsAll } from './top-folder';

const LITERAL_SOURCE = /\bsource"?\s*[=:]\s*"([^"\n]+)"/g;
const UNKNOWN = '\0';
const MAX_DEPTH = 8;

/** The real paths of the files in some folders and in all that their text names as a `source`. It parses nothing. */
export function filesReachedFrom(starts: readonly string[]): Set<string> {
  const folders = new Set(starts.filter(isFolder).map(realPath));
  const files = new Set<string>();
  for (const folder of folders) {
    for (const name of unlessRefused(() => terraformFilesIn(folder)) ?? []) {
      const path = join(folder, name);
      files.add(realPath(path));
      const text = unlessRefused(() => readFile(path, HCL_LIMIT).text) ?? '';
      const sources = Array.from(text.matchAll(LITERAL_SOURCE), ([, source]) => source).filter(
        isPath,
      );
      for (const callee of sources.map(localFoldersFrom(folder)))
        if (isFolder(callee)) folders.add(realPath(callee));
    }
  }
  return files;
}

/** The calls whose `source` is an expression, each with those of the `folders` that it could name. */
export function computedCallsIn(
  module: Module,
  folder: string,
  folders: ReadonlySet<string>,
): { place: string; targets: string[] }[] {
  return [...module.declarations.values()].flatMap((call) => {
    const source = call.kind === 'module' ? call.body.attributes.get('source')?.value : undefined;
    if (!source || sourceOf(call) !== undefined) return [];
    const targets = foldersMatching(outlineOf(source, module, MAX_DEPTH), folder, folders);
    return { place: call.file.source.at(call.start), targets };
  });
}

/**
 * The folders whose files a Terragrunt unit that cannot be read may put in another order. One that
 * brings no files of its own applies its module as it is.
 * @param folders are all that have source
 */
export function foldersChangedBy(
  unit: string,
  units: Units,
  folders: ReadonlySet<string>,
): string[] {
  const text = unlessRefused(() => readFile(join(unit, UNIT_FILE), HCL_LIMIT).text) ?? '';
  if (!folders.has(unit) && !/\bgenerate\b/.test(text)) return [];
  const evaluated = spellingOf(unlessRefused(() => units.addressOf(unit)));
  const sources =
    evaluated === undefined
      ? Array.from(
          text.replace(/\$\{[^}]*\}/g, UNKNOWN).matchAll(LITERAL_SOURCE),
          ([, source = '']) => source,
        )
      : [replaceSymbols(evaluated, () => UNKNOWN)];
  const outlines = sources.map((source) => source.replace('//', '/'));
  return [unit, ...outlines.flatMap((outline) => foldersMatching(outline, unit, folders))];
}

function foldersMatching(outline: string, caller: string, folders: ReadonlySet<string>): string[] {
  const [start = '', ...rest] = outline.split(UNKNOWN);
  const end = rest.at(-1)?.replace(/\/$/, '');
  const folderOf = localFoldersFrom(caller);
  if (end === undefined) return isPath(start) ? [folderOf(start)] : [];
  if (start !== '' && !isPath(start)) return [];
  const base = start === '' ? undefined : folderOf(start.replace(/[^/]*$/, ''));
  return [...folders].filter(
    (folder) =>
      relative(caller, folder) !== '' &&
      (base === undefined || holdsAll(base, [folder])) &&
      resolve(folder).split(sep).join('/').endsWith(end),
  );
}

/** The text of an expression as far as literals, locals and defaults give it. */
function outlineOf(expression: Expression, module: Module, depth: number): string {
  if (expression.kind === 'literal') return String(expression.value);
  if (expression.kind === 'interpolation') return outlineOf(expression.inner, module, depth);
  if (expression.kind === 'template')
    return expression.parts.map((part) => outlineOf(part, module, depth)).join('');
  const name = asReference(expression)?.join('.') ?? '';
  if (name === 'path.module') return '.';
  const declared = module.declarations.get(name);
  const value = declared?.body.attributes.get(
    declared.kind === 'local' ? 'value' : 'default',
  )?.value;
  return value && !declared.type && depth > 0 ? outlineOf(value, module, depth - 1) : UNKNOWN;
}
