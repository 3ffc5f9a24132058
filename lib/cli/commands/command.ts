import { resolve } from 'node:path';
import { InputError } from '../../terraform/input-error';
import { STANDARD_STREAM } from '../../sources/read-file';
import type { Terminal } from '../terminal';

export const EXIT = { clean: 0, findings: 1, failure: 2 } as const;

export interface Options {
  readonly format?: string;
  readonly out?: string;
  readonly ignore?: readonly string[];
  readonly 'fail-on'?: string;
  readonly recursive?: boolean;
  readonly write?: boolean;
  readonly anchors?: boolean;
  readonly notes?: boolean;
  readonly var?: readonly string[];
  readonly 'var-file'?: readonly string[];
  /** Both of them, in the order in which they were given. */
  readonly variables?: readonly { readonly option: string; readonly value: string }[];
}

export interface Command {
  readonly usage: string;
  readonly summary: string;
  /** What `--help` adds to the usage and the summary. */
  readonly details: string;
  readonly options: readonly (keyof Options)[];
  /** Returns the exit code. */
  run(operand: string | undefined, options: Options, terminal: Terminal): number | Promise<number>;
}

export const PATH_HELP = `PATH is one of:
  DIR                  a Terraform or OpenTofu root module, with the modules that it calls,
                       or a Terragrunt unit
  cdktf.out            every stack of an app, and the order between them
  FILE.tf.json         one file
  plan.json            the output of \`terraform show -json PLAN\` or \`tofu show -json PLAN\`
  -                    a plan or one file on standard input`;

export const INPUT_OPTIONS = ['recursive', 'var', 'var-file', 'ignore'] as const;

export const INPUT_HELP = `  --recursive          take every root module and Terragrunt unit at or below DIR
  --var NAME=VALUE     set a variable; repeatable
  --var-file FILE      set the variables in a file; repeatable
  --ignore RULE[@ADDRESS]=REASON
                       accept a hazard everywhere, or on a resource or module; repeatable`;

export function required(value: string | undefined, what: string, example: string): string {
  if (value) return value;
  throw new InputError(`Name ${what}, as in \`safe-order ${example}\`.`);
}

export function oneOf<T extends string>(option: string, value: string, allowed: readonly T[]): T {
  const choice = allowed.find((each) => each === value.toLowerCase());
  if (choice) return choice;
  throw new InputError(`--${option} is "${value}". Use one of ${allowed.join(', ')}.`);
}

/** The file that `--out` names for a report or a picture; nothing for standard output. */
export function reportFile(input: string, { out }: Options): string | undefined {
  if (out === undefined || out === STANDARD_STREAM) return undefined;
  if (resolve(out) !== resolve(input) && !/\.(tf|tofu|tfvars)(\.json)?$/.test(out)) return out;
  throw new InputError(
    `--out ${out} would put a report where an input belongs. Name another file.`,
  );
}
