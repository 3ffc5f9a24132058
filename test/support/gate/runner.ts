// One apply, as a process that a test can kill and pause. It takes turns until its input ends, and
// logs each operation. Arguments: its number, the log, the lease, and the store's URL or a folder.
import { appendFileSync, mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { Neighbours } from '../../../lib/gate/locks/neighbours';
import { openShared } from '../../../lib/gate/locks/open';
import { ownerOf } from '../../../lib/gate/locks/owner';
import { storeUrlOf } from '../../../lib/sources/store-url';
import { MachineStore } from '../../../lib/gate/locks/stores/machine';
import { RUN_FOLDER_PREFIX } from '../../../lib/gate/run-folder';
import { Scheduler } from '../../../lib/gate/schedule/scheduler';
import { claimOf, NEEDS, now } from './histories';

const [runner, log, leaseMs, where] = process.argv.slice(2);
const record = (event: object) =>
  appendFileSync(log, `${JSON.stringify({ runner: Number(runner), at: now(), ...event })}\n`);

async function main(): Promise<void> {
  const shared = where.includes('://') && storeUrlOf({ SAFE_ORDER_LOCKS: where });
  const neighbours = new Neighbours({
    store: shared
      ? await openShared(shared, Number(leaseMs))
      : new MachineStore(where, mkdtempSync(join(where, RUN_FOLDER_PREFIX))),
    storeName: 'under test',
    owner: ownerOf('.', {}),
    lockTimeoutMs: Infinity,
    say: () => undefined,
  });
  await neighbours.join();
  const halting = new AbortController();
  const scheduler = new Scheduler(2, neighbours, halting.signal, (error) => {
    record({ failure: (error as Error).message });
    halting.abort();
  });
  process.stdin.resume().on('end', () => halting.abort());

  const selector = (need: string) => need[0];
  const needs = fc.uniqueArray(fc.constantFrom(...NEEDS), { minLength: 1, maxLength: 2, selector });
  const work = fc.sample(needs, { seed: Number(runner), numRuns: 2_000 }).entries();
  const worker = async () => {
    for (const [operation, needs] of work) {
      const turn = await scheduler.turnFor({ label: '', claimsByLane: [needs.map(claimOf)] });
      if (!turn) return;
      record({ operation, needs });
      await sleep(300);
      record({ operation });
      turn.end();
    }
  };
  await Promise.all([worker(), worker()]);
  await neighbours.leave();
  process.exit(0);
}

void main();
