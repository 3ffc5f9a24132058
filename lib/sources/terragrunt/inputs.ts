// The values that Terragrunt gives to a unit's variables.
import { toJson } from '../../terraform/evaluation/functions/encodings';
import { takesText } from '../../terraform/evaluation/type-constraints';
import { attempt, summaryOf } from '../../terraform/evaluation/unknowns';
import type { Module } from '../../terraform/modules/module';
import { symbol } from '../../terraform/symbols';
import { isMap, isTuple, OpenMap, partAt, Unknown, type Value } from '../../terraform/values';
import { pathsIn } from '../surroundings';
import { readVariableFile, variableFromText, type VariableOption } from '../variables';

/** Terragrunt passes `inputs` as `TF_VAR_*`, so each is text that the variable's type then decodes. */
export function inputsFor({ declarations }: Module, inputs: Value): Map<string, Value> {
  const rest = inputs instanceof OpenMap ? inputs.rest : inputs;
  const values = new Map<string, Value>();
  for (const { kind, name, body } of declarations.values()) {
    if (kind !== 'variable') continue;
    const given = partAt(inputs, [name]);
    const value =
      given === undefined && rest instanceof Unknown ? attempt(() => rest.at(name)) : given;
    if (value === undefined) continue;
    const type = body.attributes.get('type')?.value;
    const isEncoded = value !== null && summaryOf(value).isKnown && takesText(type);
    if (typeof value === 'string')
      values.set(name, variableFromText(value, type, `inputs.${name}`));
    else values.set(name, isEncoded ? toJson(value) : value);
  }
  return values;
}

/**
 * The `-var` and `-var-file` options that `extra_arguments` adds to an apply.
 * @param folders are where a relative path may lead, since Terragrunt copies them into one
 */
export function extraVariablesIn(terraform: Value, folders: readonly string[]): VariableOption[] {
  const pathOf = (file: string) => pathsIn(folders, file)[0];
  const required = (file: string) => readVariableFile(pathOf(file) ?? file);

  return extraArgumentsIn(terraform).flatMap((block) => [
    ...textsAt(block, 'arguments').flatMap((word, at, words): VariableOption[] => {
      const [, option, value = words[at + 1] ?? ''] =
        /^--?(var|var-file)(?:=(.*))?$/s.exec(word) ?? [];
      if (option === 'var-file') return [required(value)];
      const [name = '', ...text] = value.split('=');
      return option ? [{ name, text: text.join('=') }] : [];
    }),
    ...textsAt(block, 'required_var_files').map(required),
    ...textsAt(block, 'optional_var_files').filter(pathOf).map(required),
  ]);
}

/**
 * A required variable that a unit leaves unset can come only from the environment or the command line
 * of the run, so it has one value in all units. A hook, or an argument that we do not know, may set it too.
 */
export function variablesOfTheRun({ declarations }: Module, terraform: Value): Map<string, Value> {
  const { isKnown } = summaryOf(partAt(terraform, ['extra_arguments']) ?? null);
  const required = [...declarations.values()].filter(
    ({ kind, body }) => kind === 'variable' && !body.attributes.has('default'),
  );
  return new Map(
    (isKnown && !partAt(terraform, ['before_hook']) ? required : []).map(({ name }) => [
      name,
      new Unknown(symbol('terragrunt', `var.${name}`), [`var.${name}`]),
    ]),
  );
}

/** The variables that the `env_vars` of `extra_arguments` set for an apply. */
export function environmentInputsIn(terraform: Value): Value {
  return new Map(
    extraArgumentsIn(terraform)
      .map((block) => partAt(block, ['env_vars']))
      .flatMap((variables) => (isMap(variables) ? [...variables] : []))
      .filter(([name]) => name.startsWith('TF_VAR_'))
      .map(([name, value]) => [name.slice('TF_VAR_'.length), value]),
  );
}

function extraArgumentsIn(terraform: Value): Value[] {
  return itemsOf(partAt(terraform, ['extra_arguments'])).filter((block) =>
    textsAt(block, 'commands').includes('apply'),
  );
}

function textsAt(block: Value, name: string): string[] {
  return itemsOf(partAt(block, [name])).filter((item) => typeof item === 'string');
}

export function itemsOf(value: Value | undefined): readonly Value[] {
  return isTuple(value) ? value : [];
}
