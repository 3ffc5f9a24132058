// A wrapper or a shim decides which engine runs, in which folder and with which environment.
import { execFileSync, spawn } from 'node:child_process';
import { closeSync, constants, openSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { realPath } from '../../sources/module-reader';
import { InputError } from '../../terraform/input-error';
import { type Command, type Invocation, parseInvocation } from './invocation';
import type { Engine } from './locate';
import { engineBelow, type EngineProcess, isEngine } from './processes';
import { OURS, REATTACH, withReattachments } from './reattach';

const POLL_MS = 10;

export interface Foreseen extends Command {
  /** Whether the variable that leads to the gate gets as far as the engine. */
  readonly passesVariable: boolean;
}

/**
 * How the engine itself will be started. A wrapper is asked to format a named pipe, on which its
 * engine waits until we have had a look. Returns nothing if no engine came into sight.
 */
export async function foreseeEngine(
  { executable, env }: Engine,
  { args, globals }: Invocation,
  runFolder: string,
): Promise<Foreseen | undefined> {
  if (isEngine(executable))
    return { executable, args, env, cwd: process.cwd(), passesVariable: true };
  const pipe = join(runFolder, 'wait.tf');
  execFileSync('/bin/sh', ['-c', 'command -p mkfifo "$0"', pipe]);
  const wrapper = spawn(executable, [...globals, 'fmt', '-check', pipe], {
    env: { ...env, TF_CLI_ARGS: undefined, [REATTACH]: env[REATTACH] ?? '{}' },
    stdio: 'ignore',
  }).on('error', () => undefined);

  let found: EngineProcess | undefined;
  while (wrapper.pid !== undefined && wrapper.exitCode === null && wrapper.signalCode === null) {
    // An engine that has opened the pipe stays until it is closed, whether or not we can see it.
    const descriptor = openIfRead(pipe);
    const engine = found ? undefined : engineBelow(wrapper.pid);
    if (engine?.args.includes(pipe)) found = engine;
    if (descriptor !== undefined) closeSync(descriptor);
    await sleep(POLL_MS);
  }
  return (
    found && {
      executable: found.executable,
      args: [...found.args.slice(0, found.args.indexOf('fmt')), ...args.slice(globals.length)],
      env: withReattachments({ TF_CLI_ARGS: env.TF_CLI_ARGS, ...found.env }),
      passesVariable: REATTACH in found.env,
      cwd: found.cwd,
    }
  );
}

function openIfRead(pipe: string): number | undefined {
  try {
    return openSync(pipe, constants.O_WRONLY | constants.O_NONBLOCK);
  } catch {
    return undefined;
  }
}

/** What the gate has prepared for. */
export interface Expectation {
  readonly wrapper: Engine;
  readonly invocation: Invocation;
  readonly reattaches: boolean;
  /** The `-parallelism` that we have added, if any. */
  readonly raisedTo?: number;
}

/** A wrapper may treat `apply` differently from the command that we tried. Returns why we must stop. */
export function departureFrom(
  { wrapper, invocation, reattaches, raisedTo }: Expectation,
  engine: Command,
): InputError | undefined {
  const ours = engine.args.lastIndexOf(`-parallelism=${raisedTo ?? ''}`);
  const actual = parseInvocation(
    engine.args.filter((_, at) => at !== ours),
    engine.env,
    engine.cwd,
  );
  if (!actual) return undefined;
  const refuse = (deed: string, remedy: string) =>
    new InputError(`${wrapper.executable} ${deed}, so the apply was stopped. ${remedy}.`);
  const inside = `Let it call safe-${wrapper.name} in place of ${wrapper.name}`;

  for (const place of ['folder', 'dataFolder'] as const) {
    if (realPath(actual[place]) !== realPath(invocation[place]))
      return refuse(
        `applies with ${actual[place]}, but runs other commands with ${invocation[place]}`,
        inside,
      );
  }
  if (reattaches && !engine.env[REATTACH]?.includes(OURS))
    return refuse(`drops ${REATTACH}`, inside);
  if (ours >= 0 && actual.parallelism < invocation.parallelism) {
    const option = `-parallelism=${actual.parallelism}`;
    return refuse(`adds ${option}, which the gate did not know of`, `Pass ${option} yourself`);
  }
  return undefined;
}
