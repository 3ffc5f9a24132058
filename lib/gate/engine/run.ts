// Runs the engine so that it gets each signal exactly once: a second one makes it drop its state.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isatty } from 'node:tty';
import type { Janitor } from './janitor';
import type { Engine } from './locate';
import { Witness } from './witness';

/** An exit code, or the signal that killed the engine. */
export type Exit = number | NodeJS.Signals;

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGQUIT', 'SIGHUP'] as const;
/** `timeout`, npm and systemd signal a process and its group in turn, and mean one signal. */
const SETTLE_MS = 100;

/**
 * On a terminal the engine and its providers share our process group, since job control and
 * password prompts need that. Elsewhere they get their own, and outlive a signal that ends ours.
 */
export function isOnTerminal(): boolean {
  return [0, 1, 2].some(isatty);
}

export async function runEngine(
  { executable, env }: Engine,
  args: readonly string[],
  janitor: Janitor,
  onSignal?: () => void,
): Promise<Exit> {
  const detached = !isOnTerminal();
  let isSettling = false;
  let hasEnded = false;

  async function relay(signal: NodeJS.Signals): Promise<void> {
    // Node forgets that `nohup` has told it to ignore this one.
    if (isSettling || (signal === 'SIGHUP' && detached)) return;
    isSettling = true;
    onSignal?.();
    await sleep(SETTLE_MS);
    if (hasEnded) return;
    const present = witness;
    witness = new Witness(executable, detached);
    if (!(await present.testify())) engine.kill(signal);
    spareEngine();
    isSettling = false;
  }

  // They stay to the end, so that a late signal cannot cut the cleaning short.
  for (const signal of SIGNALS) process.on(signal, () => void relay(signal));
  const engine = spawn(executable, args, { env, stdio: 'inherit', detached });
  const spareEngine = janitor.signalAtEnd('INT', engine.pid);
  let witness = new Witness(executable, detached);
  try {
    await once(engine, 'exit');
    return engine.signalCode ?? engine.exitCode ?? 1;
  } finally {
    hasEnded = true;
    spareEngine();
    await witness.testify();
  }
}
