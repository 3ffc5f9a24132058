// The scheduler and the turns between applies, on the store of one machine.
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as tick } from 'node:timers/promises';
import fc from 'fast-check';
import { Neighbours } from '../../../lib/gate/locks/neighbours';
import { readStore } from '../../../lib/gate/locks/open';
import { ownerOf } from '../../../lib/gate/locks/owner';
import { MachineStore } from '../../../lib/gate/locks/stores/machine';
import { RUN_FOLDER_PREFIX } from '../../../lib/gate/run-folder';
import { Scheduler } from '../../../lib/gate/schedule/scheduler';
import { claimOf, mayRunTogether, NEEDS } from '../../support/gate/histories';

const wanting = (...needs) => ({ label: '', claimsByLane: [needs.map(claimOf)] });

/** Hands `use` three applies on one machine. */
async function withApplies(use, { slots = 2, lockTimeoutMs = Infinity } = {}) {
  const home = mkdtempSync(join(tmpdir(), 'safe-order-'));
  const applies = ['first', 'second', 'third'].map((name) => {
    const folder = join(home, `${RUN_FOLDER_PREFIX}${name}`);
    mkdirSync(folder);
    const store = new MachineStore(home, folder);
    const owner = ownerOf(`/${name}`, {});
    const lines = [];
    const say = (line) => lines.push(line);
    const neighbours = new Neighbours({ store, storeName: '', owner, lockTimeoutMs, say });
    const halting = new AbortController();
    const scheduler = new Scheduler(slots, neighbours, halting.signal, (error) =>
      halting.abort(error),
    );
    const turnFor = (...needs) => scheduler.turnFor(wanting(...needs));
    /** Resolves once it waits in the store. */
    const queueFor = async (...needs) => {
      let turn;
      const obstacle = await new Promise((onWait) => {
        turn = scheduler.turnFor({ ...wanting(...needs), onWait });
      });
      await tick();
      return { turn, obstacle };
    };
    return { folder, lines, store, neighbours, halting, scheduler, turnFor, queueFor };
  });
  await Promise.all(applies.map(({ neighbours }) => neighbours.join()));
  try {
    await use(applies, home);
  } finally {
    await Promise.all(applies.map(({ neighbours }) => neighbours.leave()));
    rmSync(home, { recursive: true });
  }
}

test('calls with several parents, capacities and sides all run, within every limit', async () => {
  const call = fc.record({
    apply: fc.nat(2),
    needs: fc.uniqueArray(fc.constantFrom(...NEEDS), { maxLength: 3, selector: (need) => need[0] }),
    ticks: fc.nat(5),
  });
  const runAll = (slots, calls) =>
    withApplies(
      async (applies) => {
        const running = new Set();
        const runOne = async (each) => {
          const turn = await applies[each.apply].turnFor(...each.needs);
          const all = [...running.add(each)];
          expect(all.filter(({ apply }) => apply === each.apply).length).toBeLessThanOrEqual(slots);
          expect(mayRunTogether(all.flatMap(({ needs }) => needs))).toBe(true);
          for (let left = each.ticks; left > 0; left--) await tick();
          running.delete(each);
          turn.end();
        };
        await Promise.all(calls.map(runOne));
      },
      { slots },
    );
  const calls = fc.array(call, { minLength: 10, maxLength: 20 });
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 4 }), calls, runAll);
  await fc.assert(property, { seed: 11, numRuns: 15 });
});

test('a call that waits takes no slot, and a halt turns it away', () =>
  withApplies(async ([ours, theirs]) => {
    await theirs.turnFor('c');
    const first = await ours.turnFor('a');
    const waiting = [ours.turnFor('a', 'b'), (await ours.queueFor('c')).turn];
    expect(await ours.turnFor('b')).toMatchObject({ lane: 0 });
    ours.halting.abort();
    first.end();
    expect(await Promise.all([...waiting, ours.turnFor()])).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  }));

test('a claim that another apply makes at the same moment is seen', () =>
  withApplies(async ([ours, theirs]) => {
    const write = ours.store.write.bind(ours.store);
    let rival;
    ours.store.write = async (text) => {
      await (rival ??= theirs.turnFor('a'));
      return write(text);
    };
    const { turn } = await ours.queueFor('a');
    (await rival).end();
    expect(await turn).toMatchObject({ lane: 0 });
  }));

test('applies take turns with each other, however many changes one has', () =>
  withApplies(async ([many, second, third]) => {
    const order = [];
    const run = async (name, turn) => {
      const { end } = await turn;
      order.push(name);
      end();
    };
    const first = await many.turnFor('a');
    const runs = Array.from({ length: 11 }, () => run('many', many.turnFor('a')));
    runs.push(run('second', (await second.queueFor('a')).turn));
    runs.push(run('third', (await third.queueFor('a')).turn));
    first.end();
    await Promise.all(runs);
    expect(order.slice(0, 3)).toEqual(['second', 'third', 'many']);
  }));

test.each([
  ['two parents', ['a', 'b'], 'a', 'b'],
  ['the other side', ['s:later'], 's:earlier', 's:earlier'],
])('a change that waits for %s is not overtaken', (_, wanted, held, later) =>
  withApplies(async ([first, second, third]) => {
    const holder = await first.turnFor(held);
    const { turn } = await second.queueFor(...wanted);
    const last = await third.queueFor(later);
    expect(last.obstacle.holder.label).toContain('/second');
    holder.end();
    (await turn).end();
    expect(await last.turn).toBeDefined();
  }),
);

test('a wait ends at its limit, and names the holder', () =>
  withApplies(
    async ([ours, theirs]) => {
      await theirs.turnFor('a');
      expect(await ours.turnFor('a')).toBeUndefined();
      expect(ours.halting.signal.reason.message).toContain(
        `no turn within 1s: it waits for another apply (/second on ${hostname()}, process ${process.pid})`,
      );
    },
    { lockTimeoutMs: 100 },
  ));

test('realms tell parents apart, and the store gets neither them nor a name', () =>
  withApplies(async ([first, second, third]) => {
    const within = (realm, onWait?) => {
      const parent = { key: 'hidden', name: 'hidden' };
      return {
        label: '',
        claimsByLane: [[{ ...claimOf('a'), parent, realm: [realm] }]],
        onWait,
      };
    };
    await first.scheduler.turnFor(within('hidden-1'));
    await second.scheduler.turnFor(within('hidden-2'));
    await new Promise((onWait) => third.scheduler.turnFor(within('*', onWait)));
    const entry = readFileSync(join(first.folder, 'turns.json'), 'utf8');
    expect([entry.includes('holding'), entry.includes('hidden')]).toEqual([true, false]);
  }));

test('parents that are kept from the store take turns with all of other applies, not with our own', () =>
  withApplies(async ([ours, theirs]) => {
    const hidden = (need) => ({
      label: '',
      claimsByLane: [[{ ...claimOf(need), disclosed: { key: '*', realm: [] } }]],
    });
    const turns = await Promise.all(['a', 'b'].map((need) => ours.scheduler.turnFor(hidden(need))));
    const { turn } = await theirs.queueFor('c');
    for (const { end } of turns) end();
    expect(await turn).toBeDefined();
  }));

test('after a machine has slept beyond its lease, a turn that it had been given is not used', () =>
  withApplies(async ([{ store, turnFor, halting }]) => {
    store.leaseMs = 45_000;
    const turn = await turnFor('a');
    await turn.assure();
    store.renew = async () => false;
    const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
    const assured = turn.assure();
    // Only so that the store is asked now, and not at the next renewal.
    void turnFor('b');
    await assured;
    clock.mockRestore();
    expect(halting.signal.reason.message).toContain('has lost its turns');
  }));

test('who takes the turn of a dead apply is told that its operation may still run', () =>
  withApplies(async ([ours, theirs]) => {
    await theirs.scheduler.turnFor({ ...wanting('a'), address: 'x_item.theirs' });
    const { turn } = await ours.queueFor('a');
    await theirs.store.leave();
    await turn;
    expect(ours.lines).toEqual([
      expect.stringMatching(/second.* x_item.theirs .* still be running/),
    ]);
  }));

test("a provider's own lock, and a change with no parent, never touch the store", () =>
  withApplies(async ([{ store, scheduler, turnFor }]) => {
    const calls = ['write', 'renew', 'readOthers'].map((method) => jest.spyOn(store, method));
    const claimsByLane = [[{ ...claimOf('a'), isLocal: true }]];
    (await scheduler.turnFor({ label: '', claimsByLane })).end();
    (await turnFor()).end();
    await tick();
    await tick();
    for (const call of calls) expect(call).not.toHaveBeenCalled();
  }));

test('an entry that cannot be read is not passed over', () =>
  withApplies(async ([ours, theirs], home) => {
    writeFileSync(join(theirs.folder, 'turns.json'), '{ "format": 2 }');
    expect(await ours.turnFor('a')).toBeUndefined();
    expect(ours.halting.signal.reason.message).toContain('cannot read');
    await expect(readStore({ SAFE_ORDER_RUN_DIR: home }, {})).rejects.toThrow('cannot read');
  }));
