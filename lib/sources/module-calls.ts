// Where the module of each `module` block is.
import { existsSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { parseAddress } from '../terraform/addresses';
import type { Declaration } from '../terraform/estate';
import { isObject, objectsIn, textOf } from '../terraform/json';
import { type Located, ModuleCall, type ModuleLoader } from '../terraform/modules/calls';
import { literalIn, type Module } from '../terraform/modules/module';
import { JSON_LIMIT } from './limits';
import type { ModuleReader } from './module-reader';
import { parseJson } from './parse-json';
import { readFile } from './read-file';

/** Whether a path leads into what Terraform or Terragrunt has downloaded or generated. */
export function isInCache(path: string): boolean {
  return /(^|[\\/])\.(terraform|terragrunt-cache|terragrunt-stack)[\\/]/.test(path);
}

export function isPath(source: string | undefined): source is string {
  return source !== undefined && (/^\.\.?[\\/]/.test(source) || isAbsolute(source));
}

export function sourceOf({ body }: Declaration): string | undefined {
  return literalIn(body, 'source');
}

interface LoaderOptions {
  /** Turns the source of one of the root's own calls into where the module is today. */
  readonly relocate?: (source: string) => string;
  /** Where `init` ran, if that was not in the root module's folder. */
  readonly workingFolder?: string;
}

/** Finds local modules, and those that `init` has downloaded for a root module. */
export function loaderFor(
  root: string,
  reader: ModuleReader,
  { relocate = (source) => source, workingFolder = root }: LoaderOptions = {},
): ModuleLoader {
  const folders = new Map<Located, string>();
  const known = new Map<string, Located | undefined>();
  let downloaded: Map<string, string> | undefined;

  const locate = (folder: string | undefined, isDownloaded: boolean) => {
    if (folder === undefined || !reader.isFolder(folder)) return undefined;
    const path = relative(root, folder);
    const module = reader.moduleIn(folder);
    // Such as a Git submodule that is not checked out.
    if (module.files.length === 0) return undefined;
    const located = {
      module,
      folder: path.split(sep).join('/') || '.',
      isDownloaded: isDownloaded || isInCache(path),
    };
    folders.set(located, folder);
    return located;
  };

  return (call, caller) => {
    const stated = sourceOf(call);
    const source = stated === undefined || caller.parent ? stated : relocate(stated);
    if (!isPath(source)) {
      const { modules } = parseAddress(caller.prefix + call.address);
      const key = [...modules.map(({ name }) => name), call.name].join('.');
      return locate((downloaded ??= downloadedFor(workingFolder)).get(key), true);
    }
    const home = folders.get(caller.located) ?? root;
    const key = `${home}\0${source}`;
    if (!known.has(key))
      known.set(
        key,
        locate(reader.localFolder(home)(source), caller.located.isDownloaded === true),
      );
    return known.get(key);
  };
}

export function callsFrom(module: Module, load: ModuleLoader, isDownloaded?: boolean) {
  return ModuleCall.treeOf({ module, folder: '.', isDownloaded }, load);
}

/** By the names of the calls that lead to each, joined by dots. */
export function downloadedFor(root: string): Map<string, string> {
  const manifest = resolve(root, process.env.TF_DATA_DIR || '.terraform', 'modules/modules.json');
  const document = existsSync(manifest) ? parseJson(readFile(manifest), JSON_LIMIT, false) : null;
  return new Map(
    objectsIn(isObject(document) ? document.Modules : undefined).map(({ Key, Dir }) => {
      const folder = (textOf(Dir) ?? '').replaceAll('\\', '/');
      return [textOf(Key) ?? '', isAbsolute(folder) ? folder : join(root, folder)];
    }),
  );
}
