import { rootOf, startTestbed, succeeded } from '../support';
import type { EngineName, RunResult } from '../support';
import { reduceTo } from './contenders';
import type { Contender } from './contenders';
import type { Scenario } from './scenarios';
import { moduleEndpoints } from './subjects';
import type { Subject } from './subjects';
import { REFUSAL, Trial } from './trial';
import type { Verdict } from './trial';

export interface Case {
  readonly subject: Subject;
  readonly scenario: Scenario;
}

export interface RunOptions {
  readonly engine: EngineName;
  readonly contender: Contender;
  /** Milliseconds for each operation. The longer, the surer that unordered ones overlap. */
  readonly duration: number;
}

/**
 * Takes the cases through their steps together, in one root module with a cluster for each.
 * Returns the verdicts of each case.
 */
export async function runCases(cases: readonly Case[], options: RunOptions): Promise<Verdict[][]> {
  const { engine, contender, duration } = options;
  // A conflict would end the apply for its cluster, and hide whatever else is wrong.
  const { arm, workspace, close } = await startTestbed({
    engine,
    duration,
    refuseConflicts: false,
    gated: contender === 'gate',
  });
  try {
    const trials = cases.map(
      ({ subject, scenario }, index) => new Trial(`case${index}x`, subject, scenario, arm),
    );
    const byCluster = new Map(trials.map((trial) => [trial.clusterId.toLowerCase(), trial]));
    arm.intercept((request) =>
      ['PUT', 'DELETE'].includes(request.method)
        ? byCluster.get(rootOf(request.path).toLowerCase())?.intercept(request)
        : undefined,
    );

    while (!trials.every(({ isOver }) => isOver)) {
      workspace.synth((stack) => {
        for (const { subject, cluster, step } of trials) subject.declare(stack, cluster, step);
      });
      reduceTo(contender, workspace);
      if (cases.some(({ subject }) => subject === moduleEndpoints))
        succeeded('get', await workspace.run(['get']));
      arm.clearHistory();
      const result = await workspace.tryApply({ parallelism: 8 * trials.length });
      const cyclic = trials.filter((trial) => !trial.isOver && isInCycle(trial, result));
      for (const trial of cyclic) trial.abandonAtCycle();
      if (cyclic.length > 0) continue;
      requireOnlyRefusals(result);
      for (const trial of trials) trial.judge();
    }
    return trials.map(({ verdicts }) => verdicts);
  } finally {
    await close();
  }
}

function errorsIn({ stderr }: RunResult): string[] {
  return stderr.split(/^Error: /m).slice(1);
}

function isInCycle({ cluster }: Trial, result: RunResult): boolean {
  return errorsIn(result).some((error) => error.startsWith('Cycle') && error.includes(cluster));
}

function requireOnlyRefusals(result: RunResult): void {
  const errors = errorsIn(result);
  const unexpected = errors.filter((error) => !error.includes(REFUSAL));
  if (result.code === 0 || (errors.length > 0 && unexpected.length === 0)) return;
  throw new Error(`The apply failed by itself:\n${unexpected.join('\n') || result.output}`);
}
