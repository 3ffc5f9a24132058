import { readFileSync } from 'node:fs';
import { messageOf, Permanent } from '../errors';
import { mask } from '../output';

/** The first of these environment variables that has a value. */
export function setting(...names: string[]): string | undefined {
  return names.map((name) => process.env[name]?.trim()).find(Boolean);
}

/** Reads a switch as the provider does. */
export function flag(name: string, fallback = false): boolean {
  const value = setting(name);
  return value === undefined ? fallback : /^(1|t|true)$/i.test(value);
}

/** The contents of the file that an environment variable names. */
export function fileNamedBy(name: string): Buffer | undefined {
  const path = setting(name);
  try {
    return path === undefined ? undefined : readFileSync(path);
  } catch (error) {
    throw new Permanent(
      `The file that ${name} names cannot be read: ${messageOf(error)}`,
      'Give an absolute path: Terraform runs in the folder of the synthesized stack.',
    );
  }
}

export function textNamedBy(name: string): string | undefined {
  return fileNamedBy(name)?.toString().trim() || undefined;
}

/** A secret that stands in the variable itself, or in the file that `NAME_FILE_PATH` names. */
export function secret(name: string): string | undefined {
  const value = textNamedBy(`${name}_FILE_PATH`) ?? setting(name);
  if (value) mask(name, value);
  return value;
}
