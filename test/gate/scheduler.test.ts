import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as tick } from 'node:timers/promises';
import fc from 'fast-check';
import { Neighbours, RUN_FOLDER_PREFIX } from '../../lib/gate/locks/neighbours';
import { Scheduler } from '../../lib/gate/schedule/scheduler';

const CAPACITY = { a: 1, b: 1, c: 1, d: 2 };
const claim = (key) => ({ key, realm: [], capacity: CAPACITY[key], rule: '', parent: {} });
const wanting = (...keys) => ({ label: '', claimsByLane: [keys.map(claim)] });

/** Hands `use` the schedulers of two applies on one machine. */
async function withApplies(slots, use) {
  const home = mkdtempSync(join(tmpdir(), 'safe-order-'));
  const halting = new AbortController();
  const onFailure = jest.fn();
  const all = [0, 1].map((number) => {
    const folder = join(home, `${RUN_FOLDER_PREFIX}${number}`);
    mkdirSync(folder);
    return new Neighbours(folder);
  });
  await Promise.all(all.map((neighbours) => neighbours.join()));
  try {
    await use(
      all.map((each) => new Scheduler(slots, each, halting.signal, onFailure)),
      halting,
    );
    expect(onFailure).not.toHaveBeenCalled();
  } finally {
    halting.abort();
    for (const neighbours of all) neighbours.leave();
    rmSync(home, { recursive: true });
  }
}

test('calls with several parents in any order all run, within every limit', async () => {
  const call = fc.record({
    apply: fc.nat(1),
    keys: fc.shuffledSubarray(Object.keys(CAPACITY), { maxLength: 3 }),
    ticks: fc.nat(5),
  });
  const runAll = (slots, calls) =>
    withApplies(slots, async (schedulers) => {
      const running = new Set();
      const count = (condition) => [...running].filter(condition).length;
      await Promise.all(
        calls.map(async (each) => {
          const turn = await schedulers[each.apply].turnFor(wanting(...each.keys));
          running.add(each);
          expect(count(({ apply }) => apply === each.apply)).toBeLessThanOrEqual(slots);
          for (const key of each.keys)
            expect(count(({ keys }) => keys.includes(key))).toBeLessThanOrEqual(CAPACITY[key]);
          for (let left = each.ticks; left > 0; left--) await tick();
          running.delete(each);
          turn.end();
        }),
      );
    });
  const calls = fc.array(call, { minLength: 10, maxLength: 20 });
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 4 }), calls, runAll);
  await fc.assert(property, { seed: 11, numRuns: 15 });
});

test('a call that waits takes no slot, and a halt turns it away', () =>
  withApplies(2, async ([scheduler], halting) => {
    const first = await scheduler.turnFor(wanting('a'));
    const second = scheduler.turnFor(wanting('a', 'b'));
    expect(await scheduler.turnFor(wanting('b'))).toMatchObject({ lane: 0 });
    halting.abort();
    first.end();
    expect([await second, await scheduler.turnFor(wanting())]).toEqual([undefined, undefined]);
  }));

test('a claim that another apply writes at the same moment is seen', () =>
  withApplies(2, async ([ours, theirs]) => {
    const { neighbours } = ours;
    const announce = neighbours.announce.bind(neighbours);
    let rival;
    neighbours.announce = (holds) => {
      rival ??= theirs.turnFor(wanting('a'));
      return announce(holds);
    };
    const onWait = jest.fn();
    const turn = ours.turnFor({ ...wanting('a'), onWait });
    expect(onWait).toHaveBeenCalledTimes(1);
    (await rival).end();
    expect(await turn).toMatchObject({ lane: 0 });
  }));
