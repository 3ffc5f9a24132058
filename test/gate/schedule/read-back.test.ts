// After a retry, what a change that overlapped with another may read back as.
import { setTimeout as sleep } from 'node:timers/promises';
import { UNKNOWN } from '../requests';
import { failing, rig } from '../rig';

jest.setTimeout(60_000);

/** The object reads as `found` afterwards. Beside it, an unrelated change fails once unless it is `quiet`. */
async function bystander([prior, config], found, options = {}) {
  const { type = 'x_group', beside = 'x_loud', quiet, settings, result, isEquivalent } = options;
  let [reads, writes] = [0, 0];
  const write = () => sleep(20, { id: `l:${++writes}`, etag: '1', ...result, result });
  const read = () => {
    reads++;
    if (found instanceof Error) throw found;
    return found;
  };
  const resources = {
    [type]: { create: write, update: write, delete: write, read, isEquivalent },
    [beside]: quiet ? failing() : failing('409 Conflict'),
  };
  const gate = rig(resources, { settings });
  const results = await Promise.all([gate.send(type, prior, config), gate.create(beside, {})]);
  expect([results.flatMap(({ errors }) => errors), writes]).toEqual([[], 1]);
  await gate.dispatcher.confirmSuccess();
  return { hasFailed: gate.dispatcher.hasFailed, reads, output: await gate.output() };
}

const create = [null, { name: 'g', members: ['a', 'b'], size: 1 }];
const old = { id: 'g', name: 'g', members: ['a', 'b'], note: 'old', size: 1 };
const update = [old, { name: 'g', members: ['a', 'c'], size: 3, etag: UNKNOWN }];
const remove = [old, null];
const [web, dns] = [
  { port: 80, protocol: 'tcp' },
  { port: 53, protocol: 'udp' },
];
const quic = { port: 80, protocol: 'udp' };
const rules = (before, after) => [{ id: 'r', rule: before }, { rule: after }];
const ignoresCase = { isEquivalent: (one, other) => one === String(other).toUpperCase() };

test.concurrent.each([
  ['a create is gone', 'its object is gone', create, null],
  ['a create has lost an item', 'another members', create, { members: ['a'] }],
  ['a create has another value', 'another size', create, { size: 5 }],
  ['a create has another spelling', 'another name', create, { name: 'G' }],
  ['a create cannot be read', 'cannot be read', create, new Error('500')],
  [
    "a create's own result lacks an item",
    'another members',
    create,
    {},
    { result: { members: ['a'] } },
  ],
  ['an update has lost what it added', 'another members', update, { members: ['a'] }],
  ['an update has got back an item', 'another members', update, { members: ['a', 'b', 'c'] }],
  ['an update has got back an argument', 'another note', update, { note: 'old' }],
  ['an update has a third value', 'another size', update, { size: 5 }],
  ["an update's own result has the old value", 'another size', update, {}, { result: { size: 1 } }],
  [
    'a block is lost, whose values others have',
    'another rule',
    rules([web, dns], [web, dns, quic]),
    { rule: [dns, web] },
  ],
  [
    'a block is back',
    'another rule',
    rules([web, dns], [web]),
    { rule: [web, { ...dns, etag: 2 }] },
  ],
  [
    'blocks are in their old order',
    'another rule',
    rules([web, dns], [dns, web]),
    { rule: [web, dns] },
  ],
  ['a delete has left its object', 'still finds the object', remove, {}],
  [
    'a delete has left an object that has changed',
    'still finds the object',
    remove,
    { note: 'new' },
  ],
  ['a deleted object cannot be read', 'cannot be read', remove, new Error('500')],
])('the apply fails if %s', async (_, text, change, found, options = {}) => {
  expect(await bystander(change, found, options)).toMatchObject({
    hasFailed: true,
    output: expect.stringMatching(`${text}\\. .* this apply FAILS`),
  });
});

test.concurrent.each([
  ['others have added to a create', create, { members: ['z', 'b', 'a'], etag: '2' }],
  ['the provider takes another spelling for the same', create, { name: 'G' }, ignoresCase],
  ['others have changed what an update left alone', update, { members: ['c'], name: 'h' }],
  [
    'the service has filled in a block',
    rules([web], [web, dns]),
    { rule: [{ ...dns, etag: 2 }, web] },
  ],
  ['a deleted object is gone', remove, null],
  ["a deleted object's parent is gone", remove, new Error('no such database')],
  ['a deleted object was only ever in the state', remove, {}, { type: 'random_id' }],
  ['nothing that reaches a service ran beside it', create, null, { beside: 'null_resource' }],
])('the apply passes if %s', async (_, change, found, options = {}) => {
  expect(await bystander(change, found, options)).toMatchObject({ hasFailed: false });
});

test.concurrent(
  "changes are read back after a rule's retry too, and not if nothing failed",
  async () => {
    const settings = { secondTry: false, rules: [{ retryOn: ['Conflict'] }] };
    expect(await bystander(create, null, { settings })).toMatchObject({ hasFailed: true });
    expect(await bystander(create, null, { quiet: true })).toMatchObject({ reads: 0 });
  },
);

test.concurrent('a loss between siblings suggests their rule', async () => {
  const results = [['a', 'b'], ['a']];
  const x_member = { create: () => sleep(20, { id: `7f${results.length}`, items: results.pop() }) };
  const gate = rig({ x_member, x_loud: failing('409 Conflict') });
  const add = (name) => gate.create('x_member', { list_id: 'l', name, items: ['a', 'b'] });
  await Promise.all([add('one'), add('two'), gate.create('x_loud', {})]);
  await gate.dispatcher.confirmSuccess();
  expect(await gate.output()).toContain('"takesTurns":{"x_member":["list_id"]}');
});

test.concurrent('a deleted object that another type has taken over is no loss', async () => {
  const gate = rig({
    x_old: { delete: () => sleep(10) },
    x_new: { create: () => sleep(20, { id: 'group/g' }) },
    x_loud: failing('409 Conflict'),
  });
  await Promise.all([
    gate.remove('x_old', { id: 'group/g' }),
    gate.create('x_new', {}),
    gate.create('x_loud', {}),
  ]);
  await gate.dispatcher.confirmSuccess();
  expect(gate.dispatcher.hasFailed).toBe(false);
});

describe('a sibling of a race that always reads back differently', () => {
  async function race(action, ...others) {
    const loud = failing('409 Conflict');
    const writes = [];
    const write = async ({ name }) => {
      writes.push(name);
      await sleep(20);
      if (name === 'loud') loud.create();
      return { id: `l:${name}` };
    };
    const x_item = { create: write, delete: write, read: () => ({ rights: [] }) };
    const gate = rig({ x_item, x_other: failing() });
    await Promise.all([
      ...['quiet', 'loud'].map((name) =>
        gate[action]('x_item', { list: 'l', name, rights: ['r'] }),
      ),
      ...others.map((type) => gate.create(type, {})),
    ]);
    await gate.dispatcher.confirmSuccess();
    return { writes, hasFailed: gate.dispatcher.hasFailed };
  }

  test.concurrent.each(['create', 'remove'])(
    'passes once it was sent alone: %s',
    async (action) => {
      expect(await race(action)).toEqual({
        writes: ['quiet', 'loud', 'loud', 'quiet'],
        hasFailed: false,
      });
    },
  );

  test.concurrent(
    'is not deleted again if another resource may have written it since',
    async () => {
      expect(await race('remove', 'x_other')).toEqual({
        writes: ['quiet', 'loud', 'loud'],
        hasFailed: true,
      });
    },
  );
});
