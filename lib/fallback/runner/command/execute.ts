import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Invocation } from './windows';

/** How long a program gets to clean up, and its children to let go of its output. */
const GRACE_MS = 5_000;

export interface Execution extends Invocation {
  readonly environment: NodeJS.ProcessEnv;
  readonly workingDirectory: string;
  readonly limitMs: number;
  readonly onLine: (line: string) => void;
}

export interface Ending {
  readonly code: number | null;
  readonly signal: string | null;
  readonly timedOut: boolean;
  /** Whether the runner ended it, at the time limit or because it was told to stop itself. */
  readonly stopped: boolean;
}

/** Runs a program once, without a shell. Rejects if it cannot be started. */
export async function execute(execution: Execution): Promise<Ending> {
  const child = spawn(execution.program, execution.args, {
    cwd: execution.workingDirectory,
    env: execution.environment,
    stdio: ['ignore', 'pipe', 'pipe'],
    windowsHide: true,
  });
  const streams = [child.stdout, child.stderr];
  const drained = streams.map((input) =>
    once(createInterface({ input, crlfDelay: Infinity }).on('line', execution.onLine), 'close'),
  );

  const stop = () => {
    child.kill();
    setTimeout(() => child.kill('SIGKILL'), GRACE_MS).unref();
  };
  const limit = AbortSignal.timeout(execution.limitMs);
  limit.addEventListener('abort', stop);
  process.on('SIGTERM', stop).on('SIGINT', stop);
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, string | null];
    const ending = { code, signal, timedOut: limit.aborted, stopped: child.killed };
    await Promise.race([Promise.all(drained), sleep(GRACE_MS, undefined, { ref: false })]);
    return ending;
  } finally {
    limit.removeEventListener('abort', stop);
    process.off('SIGTERM', stop).off('SIGINT', stop);
    for (const stream of streams) stream.destroy();
  }
}
