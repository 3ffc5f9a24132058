import { check, endpoint, ENDPOINT, endpoints, folder } from '../../cli/harness';
import { endpointHcl, hcl, repaired, waitsFor } from '../../cli/hcl';

const member = (name, after?) =>
  endpointHcl(name, '"telemetry"', ...(after ? [waitsFor(after)] : []));
const moved = (from, to) => `moved {\n  from = ${from}\n  to   = ${to}\n}\n`;
const at = (name) => `${ENDPOINT}.${name}`;
const fixed = (text, more = {}) => repaired({ 'main.tf': text, ...more }).files['main.tf'];

/** A file for each member, so that one can be deleted. */
function anchored(members: Record<string, string | undefined>, ...deleted: string[]) {
  const own = Object.entries(members).map(([name, after]) => [`${name}.tf`, member(name, after)]);
  const { files } = repaired(Object.fromEntries(own), '--anchors');
  for (const name of deleted) files[`${name}.tf`] = '';
  return repaired(files);
}

describe('an entry whose target has moved', () => {
  test.each([
    ['once', [moved(at('old'), at('z'))]],
    ['twice', [moved(at('old'), at('between')), moved(at('between'), at('z'))]],
    ['from an instance', [moved(`${at('old')}[0]`, at('z'))]],
  ])('%s follows it, against the order of the addresses', (_, moves) => {
    const files = { 'moved.tf': hcl(...moves) };
    expect(fixed(hcl(member('a', 'old'), member('z')), files)).toBe(
      hcl(member('a', 'z'), member('z')),
    );
  });

  test('follows it in JSON', () => {
    const document = (after) => ({
      ...endpoints({ a: endpoint('a', 'c', { depends_on: [at(after)] }), z: endpoint('z', 'c') }),
      moved: [{ from: at('old'), to: at('z') }],
    });
    const { files } = repaired({ 'main.tf.json': document('old') });
    expect(JSON.parse(files['main.tf.json'])).toEqual(document('z'));
  });

  test('follows it from a module call, and keeps its comment', () => {
    const text = (name) =>
      `module "m" {\n  source     = "a/b/c"\n  depends_on = [a_b.${name}] # why\n}\nresource "a_b" "new" {}\n`;
    expect(fixed(text('old'), { 'moved.tf': moved('a_b.old', 'a_b.new') })).toBe(text('new'));
  });

  test('names the module that it went into', () => {
    const text = (entry) =>
      hcl(
        `resource "a_b" "c" {\n  depends_on = [${entry}]\n}\n`,
        'module "m" {\n  source = "./m"\n}\n',
      );
    const files = {
      'moved.tf': moved('a_b.old', 'module.m.a_b.new'),
      'm/main.tf': 'resource "a_b" "new" {}\n',
    };
    expect(fixed(text('a_b.old'), files)).toBe(text('module.m'));
  });
});

describe('an entry that may be a typing error', () => {
  test.each([at('frist'), 'terraform_data.frist'])('stays: %s', (target) => {
    const files = { 'main.tf': endpointHcl('b', '"telemetry"', `depends_on = [${target}]`) };
    expect(repaired(files)).toMatchObject({
      files,
      stdout: expect.stringMatching(/frist is not declared/),
    });
  });

  test('stays beside an anchor that does not list its target', () => {
    const { files } = anchored({ a: undefined, b: 'a' });
    files['b.tf'] = files['b.tf'].replace(']', `, ${at('frist')}]`);
    expect(repaired(files).files).toEqual(files);
  });
});

describe('a gap in a chain', () => {
  test('is closed, and the old link goes if an anchor shows that it was one', () => {
    const { code, files } = anchored({ a: undefined, b: 'a', c: 'b' }, 'b');
    expect([code, files['c.tf']]).toEqual([0, member('c', 'a')]);
  });

  test('is closed in the direction that the chain had', () => {
    expect(anchored({ a: 'b', b: 'c', c: undefined }, 'b').files['a.tf']).toBe(member('a', 'c'));
    expect(fixed(hcl(member('a', 'b'), member('c')))).toBe(
      hcl(member('a', 'b').replace(']', `, ${at('c')}]`), member('c')),
    );
  });

  test('control: with no trace of the old link, the order is that of the addresses', () => {
    expect(fixed(hcl(member('a'), member('c')))).toBe(hcl(member('a'), member('c', 'a')));
  });

  test('is closed beside another if the chain was in the order of the addresses', () => {
    const { files } = anchored({ a: undefined, b: 'a', c: 'b', d: 'c', e: 'd' }, 'b', 'd');
    expect([files['c.tf'], files['e.tf']]).toEqual([member('c', 'a'), member('e', 'c')]);
  });

  test('is left beside another otherwise, since the order of the pieces is lost', () => {
    const { code, files } = anchored({ a: 'b', b: 'c', c: 'd', d: 'e', e: undefined }, 'b', 'd');
    expect([code, files['a.tf'], files['c.tf']]).toEqual([1, member('a', 'b'), member('c', 'd')]);
    expect(check(folder(files)).findings).toHaveLength(1);
  });
});
