import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { JSON_LIMIT } from '../../lib/sources/limits';
import { MAX_NESTING } from '../../lib/terraform/syntax/scanner';
import { SAVED_AS } from '../cli/encodings';
import {
  check,
  colliding,
  endpoint,
  ENDPOINT,
  endpoints,
  file,
  folder,
  planOf,
  safeOrder,
} from '../cli/harness';

const messagesOf = (path) => check(path).findings.map(({ message }) => message);

function refusalOf(path) {
  const { code, stdout, stderr } = safeOrder('check', path);
  expect([code, stdout]).toEqual([2, '']);
  return stderr;
}

describe.each([
  ['a configuration', endpoints({ a: endpoint('a', 'télé'), b: endpoint('b', 'TÉLÉ') })],
  ['a plan', planOf({ a: { after: endpoint('a', 'télé') }, b: { after: endpoint('b', 'TÉLÉ') } })],
])('%s', (_, document) => {
  test.each(Object.keys(SAVED_AS))('reads the same with %s', (form) => {
    const path = file(SAVED_AS[form](JSON.stringify(document, null, 2)));
    expect(messagesOf(path)).toEqual([expect.stringContaining('at the same time on télé.')]);
  });
});

const [a, b] = [endpoint('a'), endpoint('b')];
test.each([
  ['a list of types', { resource: [{ [ENDPOINT]: { a } }, { [ENDPOINT]: { b } }] }],
  ['a list of names', endpoints([{ a }, { b }])],
  ['lists of bodies', endpoints({ a: [a], b: [b] })],
  ['a list at the root', [endpoints({ a }), endpoints({ b })]],
  [
    'a repeated key',
    `{"resource":{"${ENDPOINT}":{"a":${JSON.stringify(a)}},"${ENDPOINT}":{"b":${JSON.stringify(b)}}}}`,
  ],
  [
    'comments',
    { '//': 'x', ...endpoints({ '//': 'x', a, b: { ...b, '//': `\${${ENDPOINT}.a.id}` } }) },
  ],
])('Terraform JSON reads the same with %s', (_, content) => {
  expect(messagesOf(file(content))).toEqual([...messagesOf(file(colliding))]);
  expect(check(file(content)).code).toBe(1);
});

const PLAN_COMMAND = '.*terraform show -json';
test.each([
  ['a binary plan', Buffer.from('PK\x03\x04\x14\x00\x08\x00'), `binary plan${PLAN_COMMAND}`],
  ['other bytes', Buffer.from([0x89, 0x50, 0, 0, 1]), 'not text'],
  [
    'a state file',
    { version: 4, terraform_version: '1.9.0', lineage: 'x' },
    `state file${PLAN_COMMAND}`,
  ],
  ['a shown state', { format_version: '1.0', values: {} }, `prints the state${PLAN_COMMAND}`],
  ['an encrypted plan', { encrypted_data: 'x' }, 'encrypted.*tofu show -json'],
  ['UTF-16 without a mark', Buffer.from('{}', 'utf16le'), 'byte-order mark. Save it as UTF-8'],
  [
    'a plan for people',
    '\nTerraform will perform the following actions:',
    `for people${PLAN_COMMAND}`,
  ],
  ['a progress log', '{"@level":"info"}\n{"@level":"info"}\n', `progress log${PLAN_COMMAND}`],
  ['a wrapper log', '[command]terraform-bin show -json\n{}', 'terraform_wrapper: false'],
  [
    'a warning before a plan',
    `Warning: x\n${JSON.stringify(planOf({}))}`,
    'text ahead of the plan',
  ],
  ['a Markdown block', '```json\n{}\n```', 'Remove its fences'],
  ['a failed plan', planOf({}, { errored: true }), 'plan that failed'],
  ['a filtered plan', { resource_changes: [] }, "lacks the plan's configuration"],
  ['a later plan format', planOf({}, { format_version: '2.0' }), 'Upgrade'],
  ['an empty file', '\n', 'is empty'],
  ['other JSON', { name: 'package' }, 'neither a Terraform configuration nor a plan'],
  ['a bare value', 'null', 'neither a Terraform configuration nor a plan'],
  [
    'a misspelt block',
    { locals: {}, resources: {} },
    ':3:3: Terraform has no block type "resources"',
  ],
  ['a malformed block', { resource: { a: 'b' } }, ':3:5: resource.a must be an object'],
  ['a duplicate', endpoints([{ a }, { a }]), 'declared twice'],
  ['a trailing comma', '{\n  "locals": {},\n}', ':3:1: .*must not end in a comma'],
  ['a comment', '{\n  // x\n}', ':2:3: .*no comments'],
  ['a file that is cut short', '{"locals": {"a": "b', 'ends too early'],
])('%s is refused with its cause', (_, content, pattern) => {
  expect(refusalOf(file(content, 'input'))).toMatch(new RegExp(pattern));
});

test('broken JSON is located, not quoted', () => {
  const message = refusalOf(file('{"password": hunter2}'));
  expect(message).toContain(':1:14: Broken JSON');
  expect(message).not.toContain('hunter2');
});

test('a missing path and an empty folder are refused', () => {
  expect(refusalOf(join(folder(), 'none'))).toContain('no such file or folder');
  expect(refusalOf(folder())).toContain('holds no .tf file');
});

describe('limits', () => {
  const nested = (depth) => `{"locals":{"a":${'['.repeat(depth - 2)}${']'.repeat(depth - 2)}}}`;

  test('nesting is read up to the limit, and brackets in text do not count', () => {
    expect(check(file(nested(MAX_NESTING))).code).toBe(0);
    expect(check(file({ locals: { a: `"${'['.repeat(1000)}` } })).code).toBe(0);
    expect(refusalOf(file(nested(MAX_NESTING + 1)))).toContain(`limit of ${MAX_NESTING}`);
  });

  test('a file past the limit is refused', () => {
    const path = file('');
    truncateSync(path, 256 * 2 ** 20 + 1);
    expect(refusalOf(path)).toContain('limit of 256 MiB');
  });

  test('a configuration has a lower limit', () => {
    expect(refusalOf(file('{}'.padEnd(64 * 2 ** 20 + 1)))).toContain('limit of 64 MiB');
  });

  test.each([
    ['main.tf.json', (list) => `{"locals":{"a":${list}}}`],
    ['main.tf', (list) => `locals {\n  a = ${list}\n}\n`],
  ])('%s is refused for its values before they are parsed', (name, around) => {
    const path = folder({ [name]: around(`[${'1,'.repeat(JSON_LIMIT.values)}?]`) });
    expect(refusalOf(path)).toContain(`limit of ${JSON_LIMIT.values} values`);
  });

  test('instances are refused before they are made', () => {
    const path = file(endpoints({ a: endpoint('a', 'c', { count: 1e9 }) }));
    expect(refusalOf(path)).toMatch(/:4:7: .*limit of 250000 instances/);
  });
});
