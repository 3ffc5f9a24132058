// A unit's configuration in, the root module that Terragrunt would apply out.
import { basename, join } from 'node:path';
import { NO_NAMES, withNames } from '../../terraform/evaluation/scope';
import { unlessRefused } from '../../terraform/input-error';
import type { Module } from '../../terraform/modules/module';
import { parseHcl } from '../../terraform/syntax/hcl';
import { SourceFile } from '../../terraform/syntax/source-file';
import type { FileSyntax } from '../../terraform/syntax/tree';
import { OpenMap, partAt, Unknown } from '../../terraform/values';
import type { Stack } from '../input';
import { isTerraformFile, type ModuleReader, moduleOfFiles } from '../module-reader';
import { parseFile } from '../parse-file';
import { type Reading, type Source, sourceStack } from '../source-stack';
import {
  automaticFilesIn,
  isLoadedAutomatically,
  type VariableFile,
  variablesIn,
  variablesOf,
} from '../variables';
import type { ConfigFile } from './config-file';
import { type Generated, generatedBy } from './generated';
import {
  environmentInputsIn,
  extraVariablesIn,
  inputsFor,
  itemsOf,
  variablesOfTheRun,
} from './inputs';
import { CACHE } from './source';

/** @param folder is the unit's, and `source` has its paths in the same form */
export function unitStack(
  folder: string,
  source: Source,
  config: ConfigFile,
  reading: Reading,
): Stack {
  const { module, folders, generated, unread } = unitModule(folder, source, config, reading.reader);
  const inputs = config.setting('inputs');
  const terraform = config.setting('terraform');
  const variableFiles = generated.filter(({ name }) => isLoadedAutomatically(name));
  const generatedValues = new Map(variableFiles.map((each) => [each.file, valuesIn(each, module)]));
  const variables = new Map([
    ...variablesOfTheRun(module, terraform),
    ...inputsFor(module, inputs),
    ...inputsFor(module, environmentInputsIn(terraform)),
    ...variablesOf(
      module,
      [
        ...folders.toReversed().flatMap((each) => automaticFilesIn(each, reading.reader)),
        ...generatedValues.keys(),
      ],
      [...extraVariablesIn(terraform, folders), ...reading.variables],
      (file) => generatedValues.get(file) ?? variablesIn(file),
    ),
    ...generated.flatMap((each) => [...each.variables]),
  ]);

  const notes = unread.map(
    ({ place, name }) =>
      `${place}: Some or all of ${name} is known only when Terragrunt runs, and was not read.`,
  );
  return {
    ...sourceStack({ name: folder, folder, module, source, variables, notes }, reading),
    unit: {
      runsWithOthers: !isLeftOut(config),
      isPartlyKnown: unread.length > 0,
      hasOpenInputs:
        inputs instanceof Unknown ||
        inputs instanceof OpenMap ||
        variableFiles.some(({ gap }) => gap),
    },
  };
}

/** A file of variables with a gap in it may set any of them. */
function valuesIn({ file, gap, variables }: Generated, module: Module): VariableFile {
  if (gap) return { values: inputsFor(module, gap) };
  return variablesIn(file, withNames(NO_NAMES, new Map([['var', variables]])));
}

/** Terragrunt copies the unit's files over the module's, and then writes the generated ones. */
export function unitModule(
  folder: string,
  source: Source,
  config: ConfigFile,
  reader: ModuleReader,
) {
  const folders = [...new Set([folder, source.folder])];
  const generated = [...config.labelled('generate').values()].flatMap(
    (setting) => generatedBy(setting, folder) ?? [],
  );
  const { files, unread } = filesOf(folders, generated, reader);
  return { module: moduleOfFiles(files), folders, generated, unread };
}

function filesOf(
  folders: readonly string[],
  generated: readonly Generated[],
  reader: ModuleReader,
) {
  const byName = new Map<string, FileSyntax>();
  for (const file of folders.toReversed().flatMap((folder) => reader.filesIn(folder)))
    byName.set(basename(file.source.path), file);

  const unread: Generated[] = [];
  const placeholders = new Set<string>();
  for (const each of generated.filter(({ name }) => isTerraformFile(name))) {
    const { name, file, gap, overwrites, variables } = each;
    if (byName.has(name) && !overwrites) continue;
    const parse = () => parseFile(file);
    const parsed = gap || variables.size > 0 ? unlessRefused(parse) : parse();
    if (parsed) byName.set(name, parsed);
    if (gap || !parsed) unread.push(each);
    for (const variable of parsed ? variables.keys() : []) placeholders.add(variable);
  }
  const declarations = Array.from(placeholders, (name) => `variable "${name}" {}\n`).join('');
  const declaring = parseHcl(new SourceFile(join(CACHE, 'unknown.tf'), declarations));
  return { files: [...byName.values(), declaring], unread };
}

/** Whether `run --all apply` passes over it. */
export function isLeftOut(config: ConfigFile): boolean {
  return config.setting('skip') === true || isExcluded(config);
}

/** Terragrunt then leaves out the units that it depends on directly, whoever else needs them. */
export function excludesDependencies(config: ConfigFile): boolean {
  return isExcluded(config) && partAt(config.setting('exclude'), ['exclude_dependencies']) === true;
}

function isExcluded(config: ConfigFile): boolean {
  const exclude = config.setting('exclude');
  const actions = itemsOf(partAt(exclude, ['actions']));
  const coversApply = ['all', 'all_except_output', 'apply'].some((action) =>
    actions.includes(action),
  );
  return partAt(exclude, ['if']) === true && coversApply;
}
