// Prepares the end-to-end tools once, then runs jest with the arguments given.
import { execFileSync, spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { availableParallelism, totalmem } from 'node:os';

const { resolve } = createRequire(import.meta.url);
const args = process.argv.slice(2);

const skipped = execFileSync(
  process.execPath,
  [resolve('ts-node/dist/bin.js'), 'test/support/prepare.ts'],
  { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] },
);
if (skipped && process.env.SAFE_ORDER_REQUIRE_E2E === '1') {
  console.error(`${skipped}SAFE_ORDER_REQUIRE_E2E=1 makes that a failure.`);
  process.exit(1);
}

// End-to-end tests spend half their time waiting, and each may hold 2 GB of provider processes.
const workers = Math.min(2 * availableParallelism(), Math.floor(totalmem() / 2 ** 31), 8);
const choosesWorkers = args.some((arg) => /^(-i|-w|--runInBand|--maxWorkers)/.test(arg));
const defaults = choosesWorkers ? [] : [`--maxWorkers=${Math.max(workers, 1)}`];

const { status } = spawnSync(process.execPath, [resolve('jest/bin/jest'), ...defaults, ...args], {
  stdio: 'inherit',
});
if (skipped) console.error(`\n${skipped}`);
process.exit(status ?? 1);
