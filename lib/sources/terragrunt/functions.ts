// The functions that Terragrunt adds to Terraform's. None of them runs a command or calls a cloud.
import { homedir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { listOf } from '../../terraform/evaluation/convert';
import { toJson } from '../../terraform/evaluation/functions/encodings';
import { text } from '../../terraform/evaluation/operands';
import type { Scope } from '../../terraform/evaluation/scope';
import { INVALID, opaque, UNDECIDED } from '../../terraform/evaluation/unknowns';
import { property } from '../../terraform/json';
import { symbol } from '../../terraform/symbols';
import { Unknown, type Value } from '../../terraform/values';
import { readVariableFile } from '../variables';

export const UNIT_FILE = 'terragrunt.hcl';

/** Where a file is being read. All paths are absolute. */
export interface Place {
  /** The unit that Terragrunt was asked to run. */
  readonly original: string;
  /** That unit too, unless the file was reached through `read_terragrunt_config`. */
  readonly folder: string;
  /** The AWS role that Terragrunt assumes for the unit. */
  role(): Value;
  /** The folder of the included file that a function is about, given its optional label. */
  includedFolder(label?: string): string;
  readConfig(path: string): Value;
  exists(path: string): boolean;
}

const COMMANDS_THAT_NEED = {
  input: 'apply import init plan refresh',
  locking: 'apply destroy import plan refresh taint untaint',
  parallelism: 'apply plan destroy',
  vars: 'apply console destroy import plan push refresh',
};

/** Each has one value for all the units of a run that assume the same role. */
const OF_THE_ROLE = [
  'get_aws_account_alias',
  'get_aws_account_id',
  'get_aws_caller_identity_arn',
  'get_aws_caller_identity_user_id',
];

const withSlashes = (path: string) => path.split(sep).join('/');
const pathBetween = (from: string, to: string) => withSlashes(relative(from, to)) || '.';
const ofTheRun = (call: string) => new Unknown(symbol('terragrunt', call), [call]);

const fromOutside = (name: string, operands: readonly Value[]) =>
  new Unknown(opaque(name, operands).spelling, [`${name}()`]);

type PlacedFunction = (operands: readonly Value[], place: Place) => Value;

const ofTheRole =
  (name: string): PlacedFunction =>
  (_, place) => {
    const role = place.role();
    return ofTheRun(typeof role === 'string' ? `${name}() as ${role}` : `${name}()`);
  };

const FUNCTIONS: Readonly<Record<string, PlacedFunction>> = {
  ...Object.fromEntries(OF_THE_ROLE.map((name) => [name, ofTheRole(name)])),
  // Its result may turn on the folder in which it runs.
  run_cmd: (operands, { folder }) => fromOutside('run_cmd', [folder, ...operands]),
  sops_decrypt_file: ([path], { folder }) =>
    fromOutside('sops_decrypt_file', [resolve(folder, text(path))]),
  get_env: ([name, fallback]) =>
    process.env[text(name)] ?? fallback ?? ofTheRun(`get_env("${text(name)}")`),

  get_terragrunt_dir: (_, { folder }) => withSlashes(folder),
  get_original_terragrunt_dir: (_, { original }) => withSlashes(original),
  get_parent_terragrunt_dir: (operands, place) => withSlashes(included(operands, place)),
  path_relative_to_include: (operands, place) =>
    pathBetween(included(operands, place), place.folder),
  path_relative_from_include: (operands, place) =>
    pathBetween(place.folder, included(operands, place)),
  get_repo_root: (_, place) => withSlashes(repositoryOf(place)),
  get_path_from_repo_root: (_, place) => pathBetween(repositoryOf(place), place.folder),
  get_path_to_repo_root: (_, place) => pathBetween(place.folder, repositoryOf(place)),
  abspath: ([path], { folder }) => withSlashes(resolve(folder, text(path))),
  pathexpand: ([path]) => text(path).replace(/^~(?=$|\/)/, () => withSlashes(homedir())),
  find_in_parent_folders: ([name = UNIT_FILE, fallback], place) => {
    const found = nearest(dirname(place.folder), text(name), place);
    if (found !== undefined) return withSlashes(found);
    if (fallback === undefined) throw INVALID;
    return fallback;
  },

  read_terragrunt_config: ([given, fallback], place) => {
    const path = resolve(place.folder, text(given));
    if (place.exists(path)) return place.readConfig(path);
    if (fallback === undefined) throw INVALID;
    return fallback;
  },
  read_tfvars_file: ([given], place) => {
    const path = resolve(place.folder, text(given));
    if (!place.exists(path)) throw INVALID;
    return toJson(readVariableFile(path).values);
  },
  mark_as_read: ([path]) => text(path),

  get_platform: () => (process.platform === 'win32' ? 'windows' : process.platform),
  get_terraform_command: () => 'apply',
  get_terragrunt_source_cli_flag: () => '',
  ...Object.fromEntries(
    Object.entries(COMMANDS_THAT_NEED).map(([need, commands]) => [
      `get_terraform_commands_that_need_${need}`,
      () => listOf(commands.split(' ')),
    ]),
  ),
};

export function terragruntFunctions(place: Place): Scope['functionNamed'] {
  return (name) => {
    const placed = property(FUNCTIONS, name);
    return placed && ((operands) => placed(operands, place));
  };
}

function included([label]: readonly Value[], place: Place): string {
  return place.includedFolder(label === undefined ? undefined : text(label));
}

function repositoryOf(place: Place): string {
  const marker = nearest(place.folder, '.git', place);
  if (marker === undefined) throw UNDECIDED;
  return dirname(marker);
}

/** The path of a file or folder with this name, in a folder or the nearest one above it. */
function nearest(start: string, name: string, place: Place): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    const path = join(folder, name);
    if (place.exists(path)) return path;
    if (dirname(folder) === folder) return undefined;
  }
}
