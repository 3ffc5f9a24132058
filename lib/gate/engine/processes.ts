// Finds the engine behind a wrapper or a shim, and how it was started. This needs Linux's /proc.
import { readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { chdirIn, type Command } from './invocation';
import { REATTACH } from './reattach';

export interface EngineProcess extends Command {
  readonly pid: number;
}

export const CAN_INSPECT = unlessGone(() => readlinkSync('/proc/self')) === String(process.pid);

/** Every release of both engines is larger. This spares reading scripts and most version managers. */
const ENGINE_BYTES = 40 * 2 ** 20;
const verdicts = new Map<string, boolean>();

/** Whether a program is Terraform or OpenTofu itself, under whatever name. */
export function isEngine(program: string): boolean {
  const judge = () => {
    const path = realpathSync(program);
    if (statSync(path).size < ENGINE_BYTES) return false;
    const isNamedSo = /^(terraform|tofu)(?!-provider)/.test(basename(path));
    return isNamedSo || readFileSync(path).includes(REATTACH);
  };
  const verdict = verdicts.get(program) ?? unlessGone(judge) ?? false;
  verdicts.set(program, verdict);
  return verdict;
}

/** The topmost engine among a process and its descendants. One further down is a provisioner's. */
export function engineBelow(ancestor: number): EngineProcess | undefined {
  if (!CAN_INSPECT) return undefined;
  let parents: (readonly [number, number])[] | undefined;
  const family = [ancestor];
  for (const pid of family) {
    const executable = executableOf(pid);
    if (executable && isEngine(executable)) return unlessGone(() => inspect(pid, executable));
    parents ??= parentage();
    family.push(...parents.flatMap(([child, parent]) => (parent === pid ? [child] : [])));
  }
  return undefined;
}

/** It turns false before the process's sockets close. */
export function isRunning(pid: number): boolean {
  return executableOf(pid) !== undefined;
}

/** Whether any of its threads computes or waits for the disk. */
export function isBusy(pid: number): boolean {
  const threads = unlessGone(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  return threads.some((id) => /[RD]/.test(statusAt(`/proc/${pid}/task/${id}`)[0] ?? ''));
}

/** Whether an engine has a child that is no provider. Only a `local-exec` starts one. */
export function runsProvisioner(pid: number): boolean {
  const isCommand = (child: number) =>
    unlessGone(() => readFileSync(`/proc/${child}/cmdline`, 'latin1'))?.match(
      /^(?![^\0]*terraform-provider-)./s,
    );
  return parentage().some(([child, parent]) => parent === pid && isCommand(child));
}

/** Each process with its parent. */
function parentage(): (readonly [number, number])[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => [Number(name), Number(statusAt(`/proc/${name}`)[1])] as const);
}

function inspect(pid: number, executable: string): EngineProcess | undefined {
  const listIn = (name: string) =>
    readFileSync(`/proc/${pid}/${name}`, 'utf8').split('\0').slice(0, -1);
  const [program, ...args] = listIn('cmdline');
  const variables = listIn('environ').map((entry) => entry.split(/=(.*)/s, 2) as [string, string]);
  // Both lists are empty for a moment while a program starts.
  if (program === undefined || variables.length === 0) return undefined;
  const env = Object.fromEntries(variables);

  // It may have followed its `-chdir` by now.
  const now = readlinkSync(`/proc/${pid}/cwd`);
  const chdir = chdirIn(args) ?? '.';
  const above = resolve(
    now,
    ...chdir.split('/').flatMap((part) => (/^\.?$/.test(part) ? [] : '..')),
  );
  const cwd = [env.PWD ?? now, process.cwd(), above].find(
    (start) => unlessGone(() => realpathSync(resolve(start, chdir))) === now,
  );
  return { pid, executable, args, env, cwd: cwd ?? now };
}

function executableOf(pid: number): string | undefined {
  return unlessGone(() => readlinkSync(`/proc/${pid}/exe`));
}

/** The fields after the program's name: its state, its parent, and more. */
function statusAt(folder: string): string[] {
  const text = unlessGone(() => readFileSync(`${folder}/stat`, 'latin1')) ?? '';
  return text.slice(text.lastIndexOf(')') + 2).split(' ', 2);
}

/** A process may end at any moment, and another user's cannot be read. */
function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
