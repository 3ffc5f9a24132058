import { ArmStandIn, runProcess, REPOSITORY, seedKustoCluster, succeeded } from '../test/support';
import { medians, runNode } from './processes';
import { median, milliseconds, progress, ratio, type Row } from './report';

const ROUNDS = 45;
const RUNNER = 'dist/runner/main.mjs';

/** `cdktf`, and the modules of the bindings that importing the library loads. */
function prerequisites(): string[] {
  const script = "require('cdktf-safe-order'); console.log(Object.keys(require.cache).join('\\n'))";
  const loaded = runNode(['-e', script]).stdout.split('\n');
  return ['cdktf', ...loaded.filter((path) => path.includes('@cdktf'))];
}

/** From the start of the process to its first request, which is all the start-up that it has. */
async function azureTaskStart(): Promise<number> {
  const arm = await ArmStandIn.start();
  const env = {
    ...arm.env,
    SAFE_ORDER_PARENT_ID: seedKustoCluster(arm, 'logs').id,
    SAFE_ORDER_TIMEOUT: '1m',
  };
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    arm.clearHistory();
    const start = performance.now();
    succeeded(
      'runner',
      await runProcess(process.execPath, [RUNNER, 'wait-until-idle'], { cwd: REPOSITORY, env }),
    );
    times.push(arm.requests[0].at - start);
  }
  await arm.close();
  return median(times);
}

export async function benchStartUp(): Promise<Row[]> {
  progress('Importing the library, and starting the runner');
  const importing = (modules: string[]) => () =>
    runNode(['-e', `${JSON.stringify(modules)}.forEach((name) => require(name))`]);
  const nothingToRun = {
    SAFE_ORDER_COMMAND_LINE: '[]',
    SAFE_ORDER_ENVIRONMENT: '{}',
    SAFE_ORDER_RETRY_ON: '[]',
    SAFE_ORDER_WORKING_DIRECTORY: '.',
    SAFE_ORDER_TIMEOUT: '1m',
  };
  const of = medians(ROUNDS, {
    library: importing(['cdktf-safe-order']),
    prerequisites: importing(prerequisites()),
    node: () => runNode(['-e', '0'], { env: {} }),
    runner: () => runNode([RUNNER, 'command'], { env: nothingToRun }),
  });
  const node = of('node', 'time');
  return [
    ratio(
      'Import: library / `cdktf` and bindings',
      [of('library', 'time'), of('prerequisites', 'time')],
      { atMost: 1.2 },
      milliseconds,
    ),
    ratio(
      'Runner: a command task / `node -e 0`',
      [of('runner', 'time'), node],
      { atMost: 3 },
      milliseconds,
    ),
    ratio(
      '… an Azure task, to its first request',
      [await azureTaskStart(), node],
      { atMost: 3 },
      milliseconds,
    ),
  ];
}
