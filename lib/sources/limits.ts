import { InputError } from '../terraform/input-error';

const MEBIBYTE = 2 ** 20;

/** How much of one kind of file is read. */
export interface Limit {
  readonly kind: string;
  readonly mebibytes: number;
  /** A syntax tree takes hundreds of bytes for each value, however short its text. */
  readonly values: number;
  readonly remedy: string;
}

export const PLAN_LIMIT: Limit = {
  kind: 'a plan',
  mebibytes: 256,
  values: 12_000_000,
  remedy: 'Check the estate in parts, with `terraform plan -target=MODULE` or one stack at a time.',
};

export const JSON_LIMIT: Limit = {
  kind: 'a configuration',
  mebibytes: 64,
  values: 2_000_000,
  remedy: 'Split it into several stacks.',
};

export const HCL_LIMIT: Limit = {
  kind: 'a file of HCL',
  mebibytes: 16,
  values: 2_000_000,
  remedy: 'Split it into several files.',
};

export function refuseSize(path: string, size: number, { kind, mebibytes, remedy }: Limit): void {
  if (size <= mebibytes * MEBIBYTE) return;
  throw new InputError(
    `${path} is larger than the limit of ${mebibytes} MiB for ${kind}. ${remedy}`,
  );
}

export function tooManyValues(path: string, { kind, values, remedy }: Limit): InputError {
  return new InputError(
    `${path} has more than the limit of ${values} values for ${kind}. ${remedy}`,
  );
}
