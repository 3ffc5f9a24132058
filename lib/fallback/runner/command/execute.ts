import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { GRACE_MS, IS_WINDOWS, superviseTree } from './process-tree';
import type { Invocation } from './windows';

export interface Execution extends Invocation {
  readonly environment: NodeJS.ProcessEnv;
  readonly workingDirectory: string;
  readonly limitMs: number;
  readonly onLine: (line: string) => void;
}

export interface Ending {
  readonly code: number | null;
  readonly signal: string | null;
  /** Why the runner ended it, if it did. */
  readonly stoppedBy?: 'limit' | 'interrupt';
}

/**
 * Runs a program once, without a shell. Unless it succeeds, nothing that it started outlives it.
 * Rejects if it cannot be started.
 */
export async function execute(execution: Execution): Promise<Ending> {
  const child = spawn(execution.program, execution.args, {
    cwd: execution.workingDirectory,
    env: execution.environment,
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: !IS_WINDOWS,
    windowsHide: true,
  });
  if (child.pid === undefined) throw ((await once(child, 'error')) as [Error])[0];
  const tree = superviseTree(child.pid);
  const streams = [child.stdout, child.stderr];
  const drained = streams.map((input) =>
    once(createInterface({ input, crlfDelay: Infinity }).on('line', execution.onLine), 'close'),
  );

  let stoppedBy: Ending['stoppedBy'];
  const stop = (cause: Ending['stoppedBy']) => () => {
    stoppedBy ??= cause;
    void tree.end();
  };
  const limit = setTimeout(stop('limit'), execution.limitMs);
  const interrupt = stop('interrupt');
  process.on('SIGTERM', interrupt).on('SIGINT', interrupt);
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, string | null];
    clearTimeout(limit);
    // On Windows the tree is lost with its root, whose ID may be given to another process.
    if (stoppedBy || (code !== 0 && !IS_WINDOWS)) await tree.end();
    else tree.release();
    await Promise.race([Promise.all(drained), sleep(GRACE_MS, undefined, { ref: false })]);
    return { code, signal, stoppedBy };
  } finally {
    clearTimeout(limit);
    process.off('SIGTERM', interrupt).off('SIGINT', interrupt);
    for (const stream of streams) stream.destroy();
  }
}
