import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { listed } from '../analysis/findings';
import { parseAddress, providerNameOf } from '../terraform/addresses';
import { sortedUnique } from '../terraform/collections';
import type { Estate } from '../terraform/estate';
import type { Context } from '../terraform/modules/context';
import { type Calls, estateOf } from '../terraform/modules/estate-builder';
import type { Module } from '../terraform/modules/module';
import type { FileSyntax } from '../terraform/syntax/tree';
import type { Value } from '../terraform/values';
import type { Stack } from './input';
import { callsFrom, isInCache, isPath, loaderFor, sourceOf } from './module-calls';
import type { ModuleReader } from './module-reader';
import { awaitsInputs, readSwitchedOn } from './other-inputs';
import { surroundingsOf } from './surroundings';
import { automaticFilesIn, type VariableOption, variablesOf } from './variables';

const TOFU = /\.tofu(?=(\.json)?$)/;

/** How source is read. */
export interface Reading {
  readonly reader: ModuleReader;
  readonly variables: readonly VariableOption[];
}

/** Where a root module's own files are. */
export interface Source {
  readonly folder: string;
  readonly isDownloaded?: boolean;
  /** Where the engine last ran, and so where `init` has put further modules. */
  readonly workingFolder?: string;
}

export interface RootModule extends Pick<Context, 'name' | 'stackNamed'> {
  readonly folder: string;
  /** A program wrote it, and its variables get their values at deploy time. */
  readonly isGenerated?: boolean;
  /** @default all that the folder holds */
  readonly module?: Module;
  /** It is a file on its own, which takes no variables from its surroundings. */
  readonly isAlone?: boolean;
  /** @default the folder, which differs only for a Terragrunt unit */
  readonly source?: Source;
  /** @default those of the folder, the environment and the command line */
  readonly variables?: ReadonlyMap<string, Value>;
  /** The files that look like those of its environments, and are not among its `variables`. */
  readonly unreadFiles?: readonly string[];
  readonly notes?: readonly string[];
}

export function sourceStack(root: RootModule, { reader, variables }: Reading): Stack {
  const { name, folder, module = reader.moduleIn(folder) } = root;
  const source = root.source ?? { folder };
  const calls = callsFrom(module, loaderFor(source.folder, reader, source), source.isDownloaded);
  const isSynthesized = module.files.some((file) =>
    /^cdk\.tf(\.json)?$/.test(basename(file.source.path)),
  );
  const isGenerated = isSynthesized || root.isGenerated === true;
  const notes = [...(root.notes ?? [])];
  const context = {
    ...surroundingsOf(...new Set([folder, source.folder])),
    name,
    stackNamed: root.stackNamed,
    mayChange: () => isGenerated,
    variables:
      root.variables ??
      variablesOf(module, root.isAlone ? undefined : automaticFilesIn(folder, reader), variables),
  };
  const estate = estateOf(calls, { ...context, note: (text) => notes.push(noteFor(name, text)) });
  const files = ownFilesOf(calls);
  notes.push(
    ...noteOnUnread(estate),
    ...noteOnMissing(estate, root),
    ...noteOnBytes(files),
    ...noteOnTwins(files),
  );
  const withOtherInputs =
    !isGenerated && awaitsInputs(module, folder, context.variables)
      ? () => readSwitchedOn(estate, calls, context, root.unreadFiles)
      : undefined;
  return { estate, folder, files, notes, isSynthesized, withOtherInputs, dependencies: [] };
}

export function ownFilesOf(calls: Calls): FileSyntax[] {
  const own = calls.filter(({ located }) => !located.isDownloaded);
  return [...new Set(own.map(({ located }) => located.module))].flatMap(({ files }) => files);
}

function noteOnUnread({ name, blocks }: Estate): string[] {
  const unread = [...blocks.values()].filter(({ isUnread }) => isUnread);
  // A path may lead into what `init` downloads for another call.
  const isOwn = (source?: string) => isPath(source) && !isInCache(source);
  const note = (isLocal: boolean, why: string) => {
    const addresses = unread
      .filter(({ declaration }) => isOwn(declaration && sourceOf(declaration)) === isLocal)
      .map(({ address }) => address);
    return addresses.length > 0
      ? [noteFor(name, `The resources inside ${listed(addresses)} were not read. ${why}`)]
      : [];
  };
  return [
    ...note(true, 'The folder that `source` names is missing, or holds no Terraform file.'),
    ...note(false, '`terraform init` or `terraform get` downloads them.'),
  ];
}

function noteOnMissing({ name, blocks }: Estate, { isAlone }: RootModule): string[] {
  const undeclared = new Set<string>();
  for (const { kind, dependencies } of blocks.values())
    if (kind !== 'variable')
      for (const address of dependencies)
        if (!blocks.has(address) && !address.startsWith('provider.')) undeclared.add(address);
  if (undeclared.size === 0) return [];
  const used = new Set(Array.from(blocks.values(), ({ type }) => providerNameOf(type)));
  const missing = [...undeclared].filter((address) => {
    const { kind, type } = parseAddress(address);
    if (kind !== 'resource') return ['local', 'module', 'data'].includes(kind);
    return type.includes('_') && used.has(providerNameOf(type));
  });
  if (missing.length === 0) return [];
  const text = `No file that was read declares ${listed(sortedUnique(missing))}, so any order that passes through there was not seen.`;
  return [noteFor(name, isAlone ? `${text} Check the whole folder.` : text)];
}

/** A note names its root module, unless that is the working folder. */
function noteFor(name: string, text: string): string {
  return name === '.' ? text : `${name}: ${text}`;
}

/** Terraform reads the `.tf` file, and may then see other resources than were checked. */
function noteOnTwins(files: readonly FileSyntax[]): string[] {
  const paths = files
    .filter(({ body }) => body.blocks.some(({ type }) => type === 'resource' || type === 'module'))
    .map(({ source }) => source.path)
    .filter((path) => TOFU.test(path) && existsSync(path.replace(TOFU, '.tf')));
  return paths.length > 0
    ? [
        `As in OpenTofu, ${listed(paths)} took the place of the .tf file of that name, which Terraform would read.`,
      ]
    : [];
}

function noteOnBytes(files: readonly FileSyntax[]): string[] {
  const paths = files
    .filter(({ source }) => source.text.includes('\uFFFD'))
    .map(({ source }) => source.path);
  return paths.length > 0
    ? [`Some characters of ${listed(paths)} are not UTF-8, and were not told apart. Save as UTF-8.`]
    : [];
}
