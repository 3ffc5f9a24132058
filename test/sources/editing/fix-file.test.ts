// `fix FILE --out FILE` in view of the module around the file.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  check,
  colliding,
  endpoint,
  ENDPOINT,
  endpoints,
  folder,
  safeOrder,
} from '../../cli/harness';
import { contentsOf, endpointHcl, hcl, waitsFor } from '../../cli/hcl';

const [A, B] = [`${ENDPOINT}.a`, `${ENDPOINT}.b`];
const fix = (path, name) => safeOrder('fix', join(path, name), '--out', join(path, name));
const endpointsIn = (path, name) =>
  JSON.parse(readFileSync(join(path, name), 'utf8')).resource[ENDPOINT];

test('one cluster over two files gets one anchor, and each run names the other file', () => {
  const path = folder({
    'a.tf.json': endpoints({ a: endpoint('a') }),
    'b.tf.json': endpoints({ b: endpoint('b') }),
  });
  expect(fix(path, 'a.tf.json')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/needs an edit to .*b\.tf\.json/),
  });
  expect(fix(path, 'b.tf.json').code).toBe(0);
  expect(
    Object.values(contentsOf(path))
      .join()
      .match(/"members"/g),
  ).toHaveLength(1);
  expect(check(path)).toMatchObject({ code: 0, notes: [] });
});

test('the edge to a member that was deleted goes', () => {
  const path = folder({
    'main.tf.json': endpoints({ a: endpoint('a'), b: endpoint('b'), c: endpoint('c') }),
  });
  fix(path, 'main.tf.json');
  const document = JSON.parse(contentsOf(path)['main.tf.json']);
  delete document.resource[ENDPOINT].b;
  writeFileSync(join(path, 'main.tf.json'), JSON.stringify(document));
  expect(fix(path, 'main.tf.json').code).toBe(0);
  expect(endpointsIn(path, 'main.tf.json').c.depends_on).toEqual([A]);
  expect(contentsOf(path)['main.tf.json']).not.toContain(B);
});

describe.each([
  ["a sibling's local", '${local.b}', { 'locals.tf': `locals {\n  b = ${B}.id\n}\n` }],
  [
    'an override file',
    'x',
    { 'override.tf': `resource "${ENDPOINT}" "a" {\n  request_message = ${B}.id\n}\n` },
  ],
  [
    'an ephemeral block',
    '${ephemeral.a_b.c.x}',
    { 'e.tf': `ephemeral "a_b" "c" {\n  x = ${B}.id\n}\n` },
  ],
])('order through %s', (_, request_message, more) => {
  const main = endpoints({ a: endpoint('a', 'telemetry', { request_message }), b: endpoint('b') });
  const edgesOfB = (files) => {
    const path = folder({ 'main.tf.json': main, ...files });
    fix(path, 'main.tf.json');
    return endpointsIn(path, 'main.tf.json').b.depends_on;
  };

  test('is not reversed', () => expect(edgesOfB(more)).not.toContain(A));
  test('would be, if it were not seen', () => expect(edgesOfB({})).toContain(A));
});

test('a copy from an earlier run is not taken for part of the module', () => {
  const path = folder({ 'main.tf.json': colliding });
  const run = () =>
    safeOrder('fix', join(path, 'main.tf.json'), '--out', join(path, 'fixed.tf.json'));
  expect(run()).toEqual(run());
});

test('a file of HCL gets edges and no anchor', () => {
  const path = folder({ 'main.tf': hcl(endpointHcl('a'), endpointHcl('b')) });
  expect(safeOrder('fix', join(path, 'main.tf'), '--write').code).toBe(0);
  expect(contentsOf(path)['main.tf']).toBe(
    hcl(endpointHcl('a'), endpointHcl('b', '"telemetry"', waitsFor('a'))),
  );
});
