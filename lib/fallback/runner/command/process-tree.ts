import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { REAPER } from '../contract';

/** How long a program gets to clean up, and its children to let go of its output. */
export const GRACE_MS = 5_000;
const POLL_MS = 50;

/** Elsewhere a program leads a session of its own, which marks all that it starts. */
export const IS_WINDOWS = process.platform === 'win32';

export interface ProcessTree {
  /** Resolves once the program and all that it started are gone. */
  end(): Promise<void>;
  /** Leaves whatever still runs alone. */
  release(): void;
}

/**
 * Terraform kills the runner outright when it is interrupted. A second process, the reaper, therefore
 * ends the tree, as soon as the pipe between the two closes for whatever reason.
 */
export function superviseTree(pid: number): ProcessTree {
  const reaper = spawn(process.execPath, [process.argv[1] ?? '', REAPER, String(pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  });
  const exited = once(reaper, 'exit');
  return {
    async end() {
      reaper.stdin.destroy();
      await exited;
    },
    release: () => void reaper.kill('SIGKILL'),
  };
}

/** The reaper's own work. */
export async function run(): Promise<void> {
  const root = Number(process.argv[3]);
  // To `kill`, the groups 0 and 1 mean the caller's own and every process.
  if (!(Number.isInteger(root) && root > 1)) throw new Error('The reaper needs a process ID.');
  await text(process.stdin);
  if (IS_WINDOWS) {
    spawnSync('taskkill', ['/pid', String(root), '/t', '/f'], { windowsHide: true });
    return;
  }
  const sessions = new Set([root]);
  const signal = (name: NodeJS.Signals | 0) =>
    (process.platform === 'linux' ? groupsIn(sessions) : [root]).filter((group) =>
      signalGroup(group, name),
    ).length > 0;

  for (const name of ['SIGTERM', 'SIGKILL'] as const) {
    const graceEnds = performance.now() + GRACE_MS;
    signal(name);
    while (signal(0) && performance.now() < graceEnds) await sleep(POLL_MS);
  }
}

function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/**
 * The live process groups of these sessions: `timeout` and a shell's job control make new ones. The
 * set grows by the sessions that their members have started.
 */
function groupsIn(sessions: Set<number>): number[] {
  const processes = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap(readProcess);
  for (const session of sessions) {
    const members = new Set(processes.filter((p) => p.session === session).map((p) => p.pid));
    for (const child of processes) if (members.has(child.parent)) sessions.add(child.session);
  }
  return [...new Set(processes.filter((p) => sessions.has(p.session)).map((p) => p.group))];
}

function readProcess(pid: string) {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const [state, parent, group, session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    // In a container without an init process, nobody collects the dead.
    if (state === 'Z') return [];
    return [
      { pid: Number(pid), parent: Number(parent), group: Number(group), session: Number(session) },
    ];
  } catch {
    return [];
  }
}
