import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { repair } from '../support/repair';
import { SAVED_AS } from './encodings';
import {
  check,
  colliding,
  endpoint,
  ENDPOINT,
  endpoints,
  file,
  folder,
  KUSTO,
  planOf,
  safeOrder,
} from './harness';

const fixInPlace = (path, ...options) => safeOrder('fix', path, '--out', path, ...options);
const read = (path) => fs.readFileSync(path, 'utf8');

/** Whether every character of the original is still there, in order. */
function onlyAdds(original, repaired) {
  let at = 0;
  for (const character of repaired) if (character === original[at]) at++;
  return at === original.length;
}

const ODD_VALUES = '{"big": 12345678901234567890, "exact": 1.10, "2": "\\u00e9 é", "1": 1e400}';
const original = `${JSON.stringify({ locals: 'ODD', ...colliding }, null, '\t')}\n`.replace(
  '"ODD"',
  ODD_VALUES,
);

test('the repair is clean, and the rest of the text stays', () => {
  const [path, out] = [file(original), join(folder(), 'main.tf.json')];
  expect(safeOrder('fix', path, '--out', out)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Wrote 2 edges and 1 anchor'),
  });
  expect([check(path).code, check(out).code]).toEqual([1, 0]);
  expect(read(out)).toContain(ODD_VALUES);
  expect(read(out)).toContain(`\t\t\t\t"depends_on": [\n\t\t\t\t\t"${ENDPOINT}.a"`);
  expect(onlyAdds(original, read(out))).toBe(true);
});

test('a second run does not touch the file', () => {
  const path = file(original);
  fixInPlace(path);
  const { ino, mtimeMs } = fs.statSync(path);
  expect(fixInPlace(path)).toMatchObject({ code: 0, stdout: `Nothing to add to ${path}.\n` });
  expect(fs.statSync(path)).toMatchObject({ ino, mtimeMs });
});

test.each(Object.keys(SAVED_AS))('a file with %s comes out as UTF-8', (form) => {
  const path = file(SAVED_AS[form](original));
  fixInPlace(path);
  expect(read(path).replaceAll('\r\n', '\n')).toBe(repair(original));
  expect(read(path).includes('\r\n')).toBe(/CRLF|PowerShell/.test(form));
});

test('any layout and any array form is repaired once and for all', () => {
  const wrapped = (value, inList) => (inList ? [value] : value);
  const body = fc.record(
    { depends_on: fc.constantFrom(null, [], ['terraform_data.x']) },
    { requiredKeys: [] },
  );
  const layout = fc.record({
    bodies: fc.array(body, { minLength: 2, maxLength: 4 }),
    lists: fc.array(fc.boolean(), { minLength: 3, maxLength: 3 }),
    terraform: fc.constantFrom(undefined, null, {}, [], [{ required_providers: {} }]),
    indent: fc.constantFrom('', '  ', '\t'),
  });
  fc.assert(
    fc.property(layout, ({ bodies, lists, terraform, indent }) => {
      const named = Object.fromEntries(
        bodies.map((more, at) => [`e${at}`, wrapped(endpoint(`e${at}`, 'c', more), lists[0])]),
      );
      const resource = wrapped(
        { terraform_data: { x: {} }, [ENDPOINT]: wrapped(named, lists[1]) },
        lists[2],
      );
      const repaired = repair(JSON.stringify({ terraform, resource }, null, indent));
      expect(check(file(repaired)).findings).toEqual([]);
      expect(repaired.match(/hashicorp\/null/g)).toHaveLength(1);
      expect(repair(repaired)).toBe(repaired);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('an unset timeout is set, and one that is too short is left and reported', () => {
  const path = file({ resource: { maas_machine: { a: {}, b: { timeouts: { create: '5m' } } } } });
  const { code, stdout } = fixInPlace(path);
  expect(JSON.parse(read(path)).resource.maas_machine).toEqual({
    a: { timeouts: { create: '60m' } },
    b: { timeouts: { create: '5m' } },
  });
  expect([code, stdout]).toEqual([
    1,
    expect.stringMatching(/allows 5m.*Left to repair by hand: 1 finding/s),
  ]);
});

test('an ignored rule is not repaired', () => {
  const path = file(original);
  expect(fixInPlace(path, '--ignore', `${KUSTO}=Safe`).code).toBe(0);
  expect(read(path)).toBe(original);
});

test('a module does not gain a second required_providers block', () => {
  const path = join(
    folder({ 'main.tf.json': colliding, 'versions.tf': 'terraform {\n  required_providers {}\n}' }),
    'main.tf.json',
  );
  fixInPlace(path);
  expect(Object.keys(JSON.parse(read(path)))).toEqual(['resource']);
  expect(check(path).code).toBe(0);
});

test('--out - prints only the JSON on standard output', () => {
  expect(safeOrder('fix', file(original), '--out', '-')).toMatchObject({
    stdout: repair(original),
    stderr: expect.stringContaining('Wrote'),
  });
});

test('a copy beside the original comes with a warning', () => {
  const path = file(original);
  expect(safeOrder('fix', path, '--out', join(dirname(path), 'fixed.tf.json')).stdout).toContain(
    'Terraform loads both',
  );
});

test('the file is replaced in one step, behind its link and with its permissions', () => {
  const path = file(original);
  const [link, earlier] = ['link', 'earlier'].map((name) => join(folder(), name));
  fs.chmodSync(path, 0o600);
  fs.symlinkSync(path, link);
  fs.linkSync(path, earlier);
  fixInPlace(link);
  expect([read(path), read(earlier)]).toEqual([repair(original), original]);
  expect(fs.statSync(path).mode & 0o777).toBe(0o600);
  expect(fs.readdirSync(dirname(path))).toEqual(['main.tf.json']);
});

test.each([
  ['a plan', planOf({ a: {}, b: {} }), 'is a plan'],
  ['broken JSON', '{', 'Broken JSON'],
])('%s leaves the output as it was', (_, content, message) => {
  const out = file('before');
  expect(safeOrder('fix', file(content), '--out', out)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
  expect(read(out)).toBe('before');
});

test('a depends_on that is no list is named, and left as it is', () => {
  const path = file(endpoints({ a: endpoint('a', 'c', { depends_on: 'x' }) }));
  const before = read(path);
  expect(fixInPlace(path).stdout).toContain('its depends_on is not a list');
  expect(read(path)).toBe(before);
});

test('one file without --out or --write gives a diff, as a folder does', () => {
  const path = file(original);
  expect(safeOrder('fix', path).stdout).toContain('+++ b/main.tf.json');
  expect(read(path)).toBe(original);
});
