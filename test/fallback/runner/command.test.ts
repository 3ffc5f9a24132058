import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { avoidBatchFile } from '../../../lib/fallback/runner/command/windows';
import { backoff } from '../../../lib/fallback/runner/retry';
import { failure, start } from './harness';

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'safe-order-command-')));
afterAll(() => rmSync(folder, { recursive: true }));

function node(script: string, inputs = {}, env = {}) {
  const command_line = [process.execPath, '-e', script];
  return start({ task: 'command', inputs: { command_line, ...inputs } }, env);
}

test('retries while the output matches, and reports each attempt', async () => {
  const script = `
    fs.appendFileSync('attempts', 'x');
    if (fs.readFileSync('attempts').length < 3) { console.error('Server BUSY'); process.exit(7); }
    console.log('done in', process.cwd());`;
  const inputs = { retry_on: ['/other/', '/busy/i'], working_directory: folder };
  const { code, output } = await node(script, inputs).result;

  expect(code).toBe(0);
  expect(output).toMatch(/\(attempt 2, \w+ left\): It exited with 7, .* matches \/busy\/i/);
  expect(output).toContain(`done in ${folder}`);
});

test('stops at the first error that matches nothing', async () => {
  const script = "console.error('denied'); process.exit(2)";
  expect(await node(script, { retry_on: ['/busy/'] }).result).toEqual(
    failure(/^denied\nError: .* exited with 2, and its output matches nothing in retryOn/),
  );
});

test('gives up on a passing error at the deadline', async () => {
  const script = "console.error('busy'); process.exit(1)";
  const inputs = { retry_on: ['/busy/'], timeout: '5s', retry_delay: '1m' };
  expect(await node(script, inputs).result).toEqual(failure(/Gave up waiting .* limit 5s/));
});

test('ends a program that outlasts the deadline', async () => {
  expect(await node('setInterval(() => {}, 1000)', { timeout: '1s' }).result).toEqual(
    failure(/was stopped at the limit of 1s/),
  );
});

test('passes an interrupt on, and does not try again', async () => {
  const script = "console.log('busy'); setInterval(() => {}, 1000)";
  const { child, result } = node(script, { retry_on: ['/busy/'] });
  await once(child.stdout, 'data');
  child.kill('SIGINT');
  expect(await result).toEqual(failure(/^busy\nError: .* was interrupted/));
});

describe('what a program has started', () => {
  /** Prints the ID of a grandchild that runs for a minute, and then goes on with `rest`. */
  function parentOf(options: object, rest: string, prelude = '') {
    const grandchild = `${prelude}; console.log(process.pid); setTimeout(() => {}, 60_000)`;
    return `
      const { stdout } = child_process.spawn(process.execPath, ['-e', ${JSON.stringify(grandchild)}], ${JSON.stringify(options)});
      stdout.once('data', (pid) => { process.stdout.write(pid); ${rest} });`;
  }
  const stateOf = (pid: number) => {
    const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
    return /^\s*[^Z\s]/.test(stdout) ? 'running' : 'gone';
  };
  async function started(script: string, inputs = {}) {
    const runner = node(script, inputs);
    const pid = parseInt(String((await once(runner.child.stdout, 'data'))[0]));
    expect(pid).toBeGreaterThan(1);
    return { ...runner, pid };
  }

  test.concurrent.each([
    ['a grandchild', {}, ''],
    ['one that ignores SIGTERM', {}, "process.on('SIGTERM', () => {})"],
    ...(process.platform === 'linux' ? [['one in its own session', { detached: true }, '']] : []),
  ])('ends at the deadline: %s', async (_title, options: object, prelude: string) => {
    const { result, pid } = await started(parentOf(options, '', prelude), { timeout: '6s' });
    expect(stateOf(pid)).toBe('running');
    expect(await result).toEqual(failure(/was stopped at the limit/));
    expect(stateOf(pid)).toBe('gone');
  });

  test.concurrent('ends with an attempt that fails', async () => {
    const { result, pid } = await started(parentOf({}, 'process.exit(3)'));
    expect(await result).toEqual(failure(/exited with 3/));
    expect(stateOf(pid)).toBe('gone');
  });

  test.concurrent('ends when the runner is killed', async () => {
    const { child, pid } = await started(parentOf({}, ''));
    expect(stateOf(pid)).toBe('running');
    child.kill('SIGKILL');
    for (let turn = 0; turn < 200 && stateOf(pid) === 'running'; turn++) await sleep(100);
    expect(stateOf(pid)).toBe('gone');
  });

  test.concurrent('lives on after a success', async () => {
    const { result, pid } = await started(parentOf({}, 'process.exit(0)'));
    expect((await result).code).toBe(0);
    await sleep(500);
    expect(stateOf(pid)).toBe('running');
    process.kill(pid);
  });
});

test("keeps the program's own CI commands, and makes none of its name", async () => {
  const own = await node("console.log('##vso[task.setsecret]x')").result;
  const named = await start({ task: 'command', inputs: { command_line: ['##[error]'] } }).result;
  expect(own.output).toBe('##vso[task.setsecret]x\n');
  expect(named.output).toMatch(/^Error: #\\u0023\[error\] cannot be started/);
  expect(named.output).not.toContain('##[');
});

test('names a program that is not installed', async () => {
  const inputs = { command_line: [join(folder, 'absent')] };
  expect(await start({ task: 'command', inputs }).result).toEqual(
    failure(/absent cannot be started: .*ENOENT\nWhat to do: Check that it is installed/),
  );
});

test('masks given values and inherited secrets, and hides its own inputs', async () => {
  const script = `
    const { GIVEN, API_TOKEN, REGION, SAFE_ORDER_ENVIRONMENT } = process.env;
    console.log(GIVEN, encodeURIComponent(API_TOKEN), REGION, SAFE_ORDER_ENVIRONMENT);`;
  const inherited = { API_TOKEN: 'to/ken+1', REGION: 'westeurope' };
  const { output } = await node(script, { environment: { GIVEN: 'hunter2hunter2' } }, inherited)
    .result;
  expect(output).toBe('<GIVEN> <API_TOKEN> westeurope undefined\n');
});

test('delays double, with jitter, up to fifteen times the first', () => {
  const delays = (random: number) => [1, 2, 3, 9].map((n) => backoff(2_000, n, () => random));
  expect(delays(0)).toEqual([1_000, 2_000, 4_000, 15_000]);
  expect(delays(1)).toEqual([2_000, 4_000, 8_000, 30_000]);
});

describe('on Windows', () => {
  const files = [
    'C:\\az\\wbin\\az.cmd',
    'C:\\az\\python.exe',
    'C:\\bin\\npm.cmd',
    'C:\\bin\\helm.exe',
  ];
  const invoke = (program: string) =>
    avoidBatchFile({ program, args: ['a&b'] }, 'C:\\bin;C:\\az\\wbin', (file) =>
      files.includes(file),
    );

  test('an executable starts as written', () => {
    expect(invoke('helm')).toEqual({ program: 'helm', args: ['a&b'] });
  });

  test('the Azure CLI starts without its batch file', () => {
    expect(invoke('az')).toEqual({
      program: 'C:\\az\\python.exe',
      args: ['-IBm', 'azure.cli', 'a&b'],
    });
  });

  test('any other batch file is refused', () => {
    expect(() => invoke('npm')).toThrow('C:\\bin\\npm.cmd is a batch file');
  });
});
