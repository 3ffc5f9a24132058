import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { InputError } from '../../terraform/input-error';
import type { EngineName, Environment } from './invocation';

/** Counts the gates above a process, to stop a script that calls itself through us. */
const DEPTH = 'SAFE_ORDER_DEPTH';
const MAX_DEPTH = 8;

/** What the user runs as the engine, which may be a wrapper or a shim. */
export interface Engine {
  readonly name: EngineName;
  readonly executable: string;
  /** What it is started with. */
  readonly env: Environment;
}

/** @param self is our own program, to which a link on PATH may give the engine's name. */
export function locateEngine(name: EngineName, env: Environment, self: string): Engine {
  const variable = `SAFE_ORDER_${name.toUpperCase()}`;
  const given = env[variable];
  const program = given || name;
  const executable = programsNamed(program, env).find(
    (path) => realpathSync(path) !== realpathSync(self),
  );
  const remedy = `Set ${variable} to the path of the real ${name}`;
  if (executable === undefined) {
    throw new InputError(
      given
        ? `${variable} is "${given}", which is no program. ${remedy}.`
        : `${name} is not on PATH. ${remedy}, or install it.`,
    );
  }
  const depth = Number(env[DEPTH] ?? 0) + 1;
  if (depth > MAX_DEPTH) throw new InputError(`${executable} keeps calling the gate. ${remedy}.`);
  return { name, executable, env: { ...env, [DEPTH]: String(depth) } };
}

/** In the order in which a shell would find them. */
export function programsNamed(program: string, env: Environment): string[] {
  const folders = program.includes('/') ? ['.'] : (env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => resolve(folder, program)).filter(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
