import { type Dirent, existsSync, lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { memoized } from '../terraform/memoized';
import { type Module, moduleOf } from '../terraform/modules/module';
import { SourceFile } from '../terraform/syntax/source-file';
import type { FileSyntax } from '../terraform/syntax/tree';
import { onFile } from './file-errors';
import { languageOf, limitFor, parseFile } from './parse-file';
import { readFile } from './read-file';

/** The texts to read in place of files, by their real paths. */
export type Texts = ReadonlyMap<string, string>;

export function isTerraformFile(name: string): boolean {
  return /^[^.].*\.(tf|tofu)(\.json)?$/s.test(name);
}

export function entriesOf(folder: string): Dirent[] {
  return onFile('read', folder, () => readdirSync(folder, { withFileTypes: true }));
}

export function isSource(entry: Dirent): boolean {
  return isTerraformFile(entry.name) && !entry.isDirectory();
}

/** The names of the files that the engines load from a folder. A `.tofu` file hides its `.tf`. */
export function terraformFilesIn(folder: string): string[] {
  return terraformFilesAmong(entriesOf(folder), true);
}

function terraformFilesAmong(entries: readonly Dirent[], withTofu: boolean): string[] {
  const names = new Set(
    entries
      .filter(isSource)
      .map(({ name }) => name)
      .filter((name) => withTofu || !/\.tofu(\.json)?$/.test(name)),
  );
  const isHidden = (name: string) => {
    const rival = name.replace(/\.tf(?=(\.json)?$)/, '.tofu');
    return rival !== name && names.has(rival);
  };
  return [...names].filter((name) => !isHidden(name)).sort();
}

export function isOverrideFile(path: string): boolean {
  return /(^|[\\/_])override\.(tf|tofu)(\.json)?$/.test(path);
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}

/** Finds the folder of each `source` in the module calls of one folder. */
export function localFoldersFrom(caller: string): (source: string) => string {
  // Terraform goes up from where a link leads.
  const isLink = lstatSync(caller, { throwIfNoEntry: false })?.isSymbolicLink();
  const home = isLink ? realPath(caller) : caller;
  return memoized((source) => (isAbsolute(source) ? source : join(home, ...source.split(/[\\/]/))));
}

/** Reads folders as modules, each once however many call it. */
export class ModuleReader {
  readonly realFolder = memoized(realPath);
  readonly entriesOf = memoized(entriesOf);
  readonly isFolder = memoized(isFolder);
  readonly exists = memoized(existsSync);
  /** By the folder of a caller, and then by the `source` of its call. */
  readonly localFolder = memoized(localFoldersFrom);
  private readonly modules = new Map<string, Module>();

  constructor(
    private readonly texts: Texts = new Map(),
    private readonly stored = new Map<string, FileSyntax>(),
    private readonly withTofu = true,
  ) {}

  /** Sees the source as it would be after edits, and parses only what they changed. */
  withTexts(texts: Texts): ModuleReader {
    return new ModuleReader(texts, this.stored, this.withTofu);
  }

  /** Sees the source as Terraform does, which reads no `.tofu` file. */
  withoutTofu(): ModuleReader {
    return new ModuleReader(this.texts, this.stored, false);
  }

  hasSource(folder: string): boolean {
    return this.isFolder(folder) && this.entriesOf(folder).some(isSource);
  }

  moduleIn(folder: string): Module {
    const key = this.realFolder(folder);
    const module = this.modules.get(key) ?? moduleOfFiles(this.filesIn(folder));
    this.modules.set(key, module);
    return module;
  }

  filesIn(folder: string): FileSyntax[] {
    return terraformFilesAmong(this.entriesOf(folder), this.withTofu).map((name) => {
      const path = join(folder, name);
      const file = this.stored.get(path) ?? parseFile(readFile(path, limitFor(languageOf(path))));
      this.stored.set(path, file);
      return this.edited(file);
    });
  }

  edited(file: FileSyntax): FileSyntax {
    const { path } = file.source;
    const text = this.texts.size > 0 ? this.texts.get(realPath(path)) : undefined;
    return text === undefined ? file : parseFile(new SourceFile(path, text), file.language);
  }
}

export function moduleOfFiles(all: readonly FileSyntax[]): Module {
  const isOverride = ({ source }: FileSyntax) => isOverrideFile(source.path);
  return moduleOf({
    files: all.filter((file) => !isOverride(file)),
    overrides: all.filter(isOverride),
  });
}
