// A command that a test can signal while it runs, and whose processes it can find. Linux only.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '../terraform/process';
import type { Workspace } from '../terraform/workspace';

export interface Process {
  readonly pid: number;
  readonly role: 'gate' | 'engine' | 'provider' | 'janitor' | 'other';
  /** Resident. */
  readonly megabytes: number;
}

export class Running {
  readonly child;
  output = '';
  readonly ended: Promise<{ code: number | null; signal: string | null }>;

  /** @param onTerminal runs it under `script`, whose input is then the keyboard. */
  constructor(
    private readonly workspace: Workspace,
    args: readonly string[],
    { onTerminal = false, env = {} as Environment } = {},
  ) {
    const words = workspace.commandLine(args);
    const line = `exec ${words.map((word) => `'${word}'`).join(' ')}`;
    const [program, ...rest] = onTerminal ? ['script', '-qec', line, '/dev/null'] : words;
    const options = { cwd: workspace.dir, env: { ...workspace.env, ...env }, detached: true };
    this.child = spawn(program, rest, options);
    for (const stream of [this.child.stdout, this.child.stderr])
      stream.setEncoding('utf8').on('data', (chunk) => (this.output += chunk));
    this.ended = once(this.child, 'close').then(([code, signal]) => ({ code, signal }));
  }

  printed(text: string): Promise<void> {
    return until(
      () => this.output.includes(text),
      () => `"${text}" in:\n${this.output}`,
    );
  }

  /** To the processes that have a role, or to the command's whole process group. */
  signal(target: Process['role'] | 'group', signal: NodeJS.Signals): void {
    const pids =
      target === 'group'
        ? [-Number(this.child.pid)]
        : processesOf(this.workspace).flatMap(({ pid, role }) => (role === target ? [pid] : []));
    for (const pid of pids) {
      try {
        process.kill(pid, signal);
      } catch {
        // It has ended meanwhile.
      }
    }
  }
}

/** Every process that has come of a workspace's commands, known by the workspace's own folder. */
export function processesOf({ root, engine }: Workspace): Process[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid): Process[] => {
      try {
        const read = (file: string) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
        const words = read('cmdline').split('\0');
        const isJanitor = words[3] === 'safe-order-janitor' && words[4].startsWith(`${root}/`);
        if (!isJanitor && !read('environ').includes(`HOME=${root}\0`)) return [];
        const roles = {
          janitor: isJanitor,
          engine: words[0] === engine.executable,
          provider: words[0].includes('terraform-provider-'),
          gate: words[0] === process.execPath,
          other: true,
        };
        const role = Object.entries(roles).find(([, is]) => is)?.[0] as Process['role'];
        const megabytes = Number(/VmRSS:\s*(\d+)/.exec(read('status'))?.[1] ?? 0) / 1024;
        return [{ pid: Number(pid), role, megabytes }];
      } catch {
        return [];
      }
    });
}

/** Waits until no process, socket or lock of the gate is left, and throws if any stays. */
export function nothingLeftOf(workspace: Workspace): Promise<void> {
  const left = () => [
    ...processesOf(workspace).map(({ role }) => role),
    ...readdirSync(workspace.root).filter((name) => name.startsWith('safe-order-gate-')),
  ];
  return until(
    () => left().length === 0,
    () => `the end of: ${left().join(', ')}`,
  );
}

export async function until(condition: () => unknown, what = () => String(condition)) {
  for (const deadline = Date.now() + 60_000; !condition(); await sleep(20)) {
    if (Date.now() > deadline) throw new Error(`Waited in vain for ${what()}`);
  }
}
