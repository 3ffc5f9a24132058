// Eight runners contend for a few parents while they are killed, paused and cut off.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { now, violationsIn } from '../../support/gate/histories';
import { Link, LOCK_SERVERS } from '../../support/gate/lock-stores';
import { until } from '../../support/gate/running';
import { REPOSITORY } from '../../support/terraform/toolchain';
import { describeWithTools } from './site';

/** The shortest that Azure grants. */
const LEASE_MS = 15_000;
const RUNNERS = 8;
const SEEDS = Array.from({ length: Number(process.env.SAFE_ORDER_SEEDS ?? 1) }, (_, seed) => seed);

const home = mkdtempSync(join(tmpdir(), 'safe-order-'));
afterAll(() => rmSync(home, { recursive: true }));
const program = join(home, 'runner.js');

/** @param storeOf gives each runner's store: a URL, or a folder. */
async function withRunners(storeOf, use) {
  const log = join(mkdtempSync(join(home, 'log-')), 'log');
  writeFileSync(log, '');
  const events = () =>
    readFileSync(log, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const runners = [];
  const historyOf = () => {
    const operations = new Map();
    for (const { runner, operation, needs, at, failure } of events()) {
      const key = `${runner} ${operation}`;
      if (needs) operations.set(key, { runner, needs, start: at, end: Infinity });
      else if (!failure) operations.get(key).end = at;
    }
    // A runner that is gone for longer than the lease has no further claim to what it held.
    return [...operations.values()].map((each) => {
      const { goneAt = Infinity } = runners[each.runner];
      return each.start < goneAt ? { ...each, end: Math.min(each.end, goneAt) } : each;
    });
  };
  try {
    for (let number = 0; number < RUNNERS; number++) {
      const store = storeOf();
      const link = store.includes('://') ? await Link.to(store) : undefined;
      const args = [program, number, log, LEASE_MS, link?.url ?? store].map(String);
      const child = spawn(process.execPath, args, {
        env: {},
        stdio: ['pipe', 'ignore', 'inherit'],
      });
      const own = () => historyOf().filter(({ runner }) => runner === number);
      runners.push({
        child,
        link,
        exit: once(child, 'exit'),
        failures: () => events().flatMap((each) => (each.runner === number && each.failure) || []),
        isHolding: () => own().some(({ end }) => end === Infinity),
        /** Resolves as soon as it has begun a further operation. */
        starts(since = now()) {
          return until(() => own().some(({ start }) => start > since));
        },
      });
    }
    await Promise.all(runners.map((runner) => runner.starts()));
    await use(runners);
    for (const { child } of runners) child.stdin.end();
    await Promise.all(runners.map(({ exit }) => exit));
    return historyOf();
  } finally {
    for (const { child, link } of runners) {
      child.kill('SIGKILL');
      link?.close();
    }
  }
}

async function kill(runner) {
  await runner.starts();
  runner.child.kill('SIGKILL');
  runner.goneAt = now();
}

async function pauseWhileHolding(runner) {
  do {
    runner.child.kill('SIGCONT');
    await runner.starts();
    runner.child.kill('SIGSTOP');
    await sleep(50);
  } while (!runner.isHolding());
}

/** Faults that end well within the lease. The runner must keep what it holds. */
const BRIEF = {
  pause: ({ child }) => child.kill('SIGSTOP') && (() => child.kill('SIGCONT')),
  cut: ({ link }) => link.cut() ?? (() => link.mend()),
  // Longer than a request may take, so that a write arrives after it was given up.
  stall: ({ link }) => link.stall() ?? (() => link.mend()),
};

async function disturbBriefly(runners, kinds, seed) {
  const delays = fc.sample(fc.nat(400), { seed, numRuns: kinds.length, unbiased: true });
  const faults = kinds.map(async (kind, index) => {
    const runner = runners[(index + seed) % runners.length];
    await runner.starts();
    await sleep(delays[index]);
    const mend = BRIEF[kind](runner);
    await sleep(kind === 'stall' ? 3_500 : 1_500);
    mend();
  });
  await Promise.all(faults);
}

describeWithTools('histories of eight runners', () => {
  beforeAll(() => {
    const entryPoints = [join(__dirname, '../../support/gate/runner.ts')];
    buildSync({
      entryPoints,
      outfile: program,
      bundle: true,
      platform: 'node',
      external: ['*/postgres.js', '*/azure-blob.js'],
      supported: { 'dynamic-import': false },
    });
    // The clients as they are shipped.
    symlinkSync(join(REPOSITORY, 'dist/cli/stores'), join(home, 'stores'));
  });

  describe.each(Object.entries(LOCK_SERVERS))('through %s', (_, start) => {
    test.each(SEEDS)(
      'no parent has two holders, and all who live go on (seed %i)',
      async (seed) => {
        const server = await start();
        const disturb = async (runners) => {
          const [killed, vanished, paused, isolated, ...others] = runners;
          await disturbBriefly(runners, ['pause', 'cut', 'stall', 'cut', 'stall'], seed);

          // All at once, since each may hold up the others for a whole lease.
          await pauseWhileHolding(paused);
          vanished.link.stall();
          isolated.link.cut();
          for (const { child } of [killed, vanished]) child.kill('SIGKILL');
          for (const runner of [killed, vanished, paused]) runner.goneAt = now();
          await sleep(LEASE_MS + 1_000);
          await Promise.all(others.map((runner) => runner.starts()));
          expect(others.flatMap((runner) => runner.failures())).toEqual([]);

          paused.child.kill('SIGCONT');
          await Promise.all([paused.exit, isolated.exit]);
          expect(isolated.failures()).toEqual([expect.stringMatching(/lost its turns|Gave up/)]);
          expect(paused.failures()).toEqual([expect.stringContaining('has lost its turns')]);
        };
        const history = await withRunners(() => server.url, disturb).finally(server.stop);
        expect(violationsIn(history)).toEqual([]);
      },
    );
  });

  test('on one machine, no parent has two holders either', async () => {
    const folder = mkdtempSync(join(home, 'run-'));
    const history = await withRunners(
      () => folder,
      async ([killed, ...others]) => {
        await Promise.all([kill(killed), disturbBriefly(others, ['pause', 'pause'], 0)]);
        await Promise.all(others.map((runner) => runner.starts()));
      },
    );
    expect(violationsIn(history)).toEqual([]);
  });

  test('control: runners that share no store hold one parent at once', async () => {
    const history = await withRunners(
      () => mkdtempSync(join(home, 'run-')),
      () => undefined,
    );
    expect(violationsIn(history)).not.toEqual([]);
  });
});
