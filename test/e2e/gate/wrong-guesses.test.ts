// The second try against services that are made to mislead it, beside the plain engine.
// WRONG_GUESSES sets the number of seeds.
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describeE2e } from '../../support/e2e';
import { ownSite } from './own-site';

/** What the first write of an item meets. */
const FAULTS = ['refused', 'lasting', 'fault before', 'fault after', 'unseen', 'vanishes'];

const estates = fc.record({
  serverMakesIds: fc.boolean(),
  /** Items of one list read it, add themselves and write it back. */
  overwrites: fc.boolean(),
  /** How many reads miss a new item. */
  lag: fc.integer({ min: 0, max: 1 }),
  items: fc.array(
    fc.record({
      list: fc.constantFrom('a', 'b'),
      fault: fc.oneof({ weight: 3, arbitrary: fc.constant('') }, fc.constantFrom(...FAULTS)),
    }),
    { minLength: 4, maxLength: 7 },
  ),
});

const refusedBesideLosses = {
  overwrites: true,
  lag: 0,
  items: ['', '', '', 'refused'].map((fault) => ({ list: 'a', fault })),
};
const everyFault = {
  overwrites: false,
  lag: 1,
  items: ['', ...FAULTS].map((fault) => ({ list: 'a', fault })),
};
const FIXED = [refusedBesideLosses, everyFault].flatMap((estate) =>
  [true, false].map((serverMakesIds) => ({ ...estate, serverMakesIds })),
);

async function apply({ serverMakesIds, overwrites, lag, items }, gated) {
  const lists = { a: [], b: [] };
  const writes = items.map(() => 0);
  let made = 0;
  let everyoneHasRead;
  const firstRound = new Promise((done) => (everyoneHasRead = done));

  async function create({ list, name }) {
    const index = Number(name.slice(1));
    const isFirst = ++writes[index] === 1;
    const { fault } = items[index];
    const meets = (kind) => isFirst && fault === kind;
    const before = lists[list];
    if (!writes.includes(0)) everyoneHasRead();
    await firstRound;
    await sleep(10);
    if (fault === 'lasting') throw new Error('409 Conflict');
    if (meets('refused')) throw new Error('409 Conflict: another operation is in progress');
    if (meets('fault before')) throw new Error('500 Internal Server Error');
    if (!serverMakesIds && before.some((item) => item.name === name))
      throw new Error('409: it already exists');

    const id = serverMakesIds ? `7f${++made}c` : `${list}:${name}`;
    lists[list] = [...(overwrites ? before : lists[list]), { id, name, lag }];
    if (meets('fault after')) throw new Error('500 Internal Server Error. Please try again later.');
    if (meets('unseen')) throw new Error(`reading item ${id}: 404 Not Found`);
    return meets('vanishes') ? null : { id };
  }
  const read = ({ list, id }) => {
    const item = lists[list].find((each) => each.id === id);
    return item && item.lag-- <= 0 ? {} : null;
  };

  const hcl = items.map(
    ({ list }, n) => `resource "x_list_item" "n${n}" {\nlist = "${list}"\nname = "n${n}"\n}`,
  );
  const resources = { x_list_item: { attributes: { list: {}, name: {} }, create, read } };
  const workspace = await ownSite({ name: 'x', resources }, hcl.join('\n'), { gated });
  const { code, stderr } = await workspace.tryApply();
  const recorded = workspace
    .state()
    .resources.flatMap(({ instances }) => instances.map(({ attributes }) => attributes.id));
  return { code, stderr, writes, recorded: recorded.sort(), stored: Object.values(lists).flat() };
}

describeE2e('a wrong guess makes no duplicate and no false success', () => {
  const random = fc.sample(estates, { seed: 20, numRuns: Number(process.env.WRONG_GUESSES ?? 2) });

  test.each([...FIXED, ...random])('%j', async (estate) => {
    const [plain, gated] = await Promise.all([apply(estate, false), apply(estate, true)]);
    const names = gated.stored.map(({ name }) => name);
    expect(names).toEqual([...new Set(names)]);

    for (const [index, { fault }] of estate.items.entries())
      if (fault === 'lasting') expect([gated.code, gated.writes[index] <= 2]).toEqual([1, true]);

    if (plain.code === 0) expect([gated.code, gated.writes]).toEqual([0, plain.writes]);
    else if (gated.code === 0) {
      expect(gated.stored.map(({ id }) => id).sort()).toEqual(gated.recorded);
      expect(names).toHaveLength(estate.items.length);
    }

    // The control: here the plain engine fails and loses writes, and the gate must cure both.
    if (estate === FIXED[1])
      expect([plain.code, plain.stored.length, gated.code]).toEqual([1, 1, 0]);
  });

  test('a value that ignore_changes leaves to an autoscaler is no lost write', async () => {
    async function run(ignored) {
      let [tries, poolHasStarted] = [0, undefined];
      const poolRuns = new Promise((done) => (poolHasStarted = done));
      let loudHasStarted;
      const loudRuns = new Promise((done) => (loudHasStarted = done));
      const resources = {
        x_pool: {
          attributes: { scale: { block: { nodes: {} } }, tags: { type: ['map', 'string'] } },
          create: () => (poolHasStarted(), loudRuns.then(() => ({ id: 'pool' }))),
          read: () => ({ scale: [{ nodes: '5' }] }),
        },
        x_loud: {
          attributes: {},
          async create() {
            loudHasStarted();
            await poolRuns;
            if (++tries === 1) throw new Error('409 Conflict');
            return { id: 'loud' };
          },
        },
      };
      const hcl = `resource "x_loud" "a" {}
        resource "x_pool" "a" {\nscale { nodes = 1 }\nlifecycle { ignore_changes = [${ignored}] }\n}`;
      return (await (await ownSite({ name: 'x', resources }, hcl)).tryApply()).code;
    }
    expect(await Promise.all(['scale[0].nodes', 'tags'].map(run))).toEqual([0, 1]);
  });

  describe('beside a change that needs its second try', () => {
    /** Two updates that share no name, ID or value. `service` gives the provider's functions. */
    async function run(service, gated) {
      let [arrivals, allAreThere] = [0, undefined];
      const together = new Promise((done) => (allAreThere = done));
      const meet = () => (++arrivals === 3 && allAreThere(), together);
      const { stored, ...functions } = service(meet);
      async function create() {
        const isAlone = arrivals >= 3;
        await meet();
        if (!isAlone) throw new Error('409 Conflict');
        return { id: 'loud' };
      }
      const attributes = { name: {}, value: {} };
      const type = { attributes, create: ({ name }) => ({ id: name }), ...functions };
      const resources = { x_banner: type, x_limit: type, x_loud: { attributes: {}, create } };
      const hcl = `resource "x_banner" "a" {\nname = "motd"\nvalue = "Hello"\n}
        resource "x_limit" "a" {\nname = "rate"\nvalue = "High"\n}\n`;
      const workspace = await ownSite({ name: 'x', resources }, hcl.replace(/Hello|High/g, 'old'), {
        gated,
      });
      await workspace.apply();
      workspace.declare(`${hcl}resource "x_loud" "a" {}`);
      const { code, stderr } = await workspace.tryApply();
      return {
        code,
        stored,
        failures: stderr.match(/update \S+ reported success, but [^.]*/g) ?? [],
      };
    }

    /** Both live in one document, which each reads, changes and writes. Somebody has edited it by hand. */
    const oneDocument = (overwrites) => (meet) => {
      const stored = { motd: 'edited', rate: 'changed' };
      async function update({ name, value }) {
        const copy = { ...stored };
        await meet();
        if (name === 'rate') await sleep(50);
        Object.assign(stored, overwrites && copy, { [name]: value });
      }
      return { stored, update, read: ({ name }) => ({ value: stored[name] }) };
    };

    /** The service keeps the values in lower case, and the provider may know that. */
    const lowerCase = (knowsIt) => (meet) => ({
      update: () => meet(),
      read: ({ value }) => ({ value: value.toLowerCase() }),
      isEquivalent: (prior, proposed) => knowsIt && prior === String(proposed).toLowerCase(),
    });

    test('a loss between changes with nothing in common fails the apply', async () => {
      const [plain, gated, control] = await Promise.all([
        run(oneDocument(true), false),
        run(oneDocument(true), true),
        run(oneDocument(false), true),
      ]);
      expect(plain).toMatchObject({ code: 1, stored: { motd: 'edited', rate: 'High' } });
      expect(gated).toEqual({
        ...plain,
        failures: ['update x_banner.a reported success, but it reads back with another value'],
      });
      expect(control).toMatchObject({ code: 0, stored: { motd: 'Hello', rate: 'High' } });
    });

    test('another spelling passes only if the provider would plan no change for it', async () => {
      const [plain, perpetual, equivalent] = await Promise.all([
        run(lowerCase(false), false),
        run(lowerCase(false), true),
        run(lowerCase(true), true),
      ]);
      expect([plain.code, perpetual.code, equivalent.code]).toEqual([1, 1, 0]);
      expect(perpetual.failures).toHaveLength(2);
    });
  });

  test('a second try does not hide a write that another type has lost in silence', async () => {
    async function run(gated, overwrites) {
      const members = new Set();
      let [arrivals, everyoneIsThere] = [0, undefined];
      const together = new Promise((done) => (everyoneIsThere = done));
      const meet = () => (++arrivals === 3 && everyoneIsThere(), together);
      const x_member = {
        attributes: { name: {} },
        async create({ name }) {
          await meet();
          if (overwrites) members.clear();
          members.add(name);
          return { id: name };
        },
        read: ({ name }) => (members.has(name) ? {} : null),
      };
      async function create() {
        const isAlone = arrivals >= 3;
        await meet();
        if (!isAlone) throw new Error('409 Conflict');
        return { id: 'loud' };
      }
      const workspace = await ownSite(
        { name: 'x', resources: { x_member, x_loud: { attributes: {}, create } } },
        'resource "x_loud" "a" {}\nresource "x_member" "a" {\ncount = 2\nname = "m${count.index}"\n}',
        { gated },
      );
      return { ...(await workspace.tryApply()), stored: members.size };
    }
    const [plain, gated, control] = await Promise.all([
      run(false, true),
      run(true, true),
      run(true, false),
    ]);
    expect(plain).toMatchObject({ code: 1, stored: 1 });
    expect(gated).toMatchObject({ code: 1, stored: 1 });
    expect(gated.stderr).toMatch(/create x_member\.a\[\d\] reported success, but .* FAILS/);
    expect(control).toMatchObject({ code: 0, stored: 2 });
  });
});
