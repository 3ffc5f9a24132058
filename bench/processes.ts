import { spawnSync } from 'node:child_process';
import { REPOSITORY } from '../test/support';
import type { Environment } from '../test/support';
import { median } from './report';

/** Runs Node to its end. Any other exit code would make the measurement meaningless. */
export function runNode(args: string[], options: { status?: number; env?: Environment } = {}) {
  const { status = 0, env } = options;
  const start = performance.now();
  const result = spawnSync(process.execPath, args, {
    cwd: REPOSITORY,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (result.status !== status) throw new Error(`node ${args.join(' ')}: ${result.stderr}`);
  return { time: performance.now() - start, stdout: result.stdout };
}

/** Runs the contenders in turn, so that a busy moment hits all alike, and keeps their medians. */
export function medians<Name extends string, Sample extends Record<string, unknown>>(
  rounds: number,
  contenders: Record<Name, () => Sample>,
): (name: Name, figure: keyof Sample) => number {
  const samples = Array.from(
    { length: rounds },
    () => new Map(Object.entries<() => Sample>(contenders).map(([name, run]) => [name, run()])),
  );
  return (name, figure) => median(samples.map((round) => Number(round.get(name)?.[figure])));
}
