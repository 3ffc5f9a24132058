import { join } from 'node:path';
import Ajv from 'ajv';
import fc from 'fast-check';
import { hazardOf } from '../../lib/hazards/compile';
import { findSettings, NO_SETTINGS, parseSettings } from '../../lib/sources/settings';
import { InputError } from '../../lib/terraform/input-error';
import { SourceFile } from '../../lib/terraform/syntax/source-file';
import schema from '../../safe-order.schema.json';
import { settingsJsonSchema } from '../../scripts/settings-json-schema';
import { folder } from '../cli/harness';

/** Users store files of this form, so it must stay readable. */
const EVERYTHING = {
  $schema: './node_modules/safe-order/safe-order.schema.json',
  gate: true,
  lanes: 4,
  retryFor: '30m',
  secondTry: false,
  repeatableUpdates: ['x_router'],
  locks: 'postgres://locks.example/db',
  lockTimeout: '2h',
  environments: { prod: ['prod.tfvars'] },
  ignore: [{ rule: 'kusto-cluster-writes', address: 'module.legacy', reason: 'Applied alone.' }],
  rules: [
    {
      '//': 'The catalogue takes one writer.',
      id: 'our-grants',
      takesTurns: { postgresql_grant: ['database', 'schema'] },
      concurrency: 2,
      retryOn: ['tuple concurrently updated'],
    },
    { retryOn: ['try again'] },
    {
      mustFollow: { dependents: { x_router: ['service'] }, prerequisites: { x_service: ['name'] } },
    },
  ],
};

const parse = (text: string) => parseSettings(new SourceFile('safe-order.json', text));

test('reads every key', () => {
  expect(parse(JSON.stringify(EVERYTHING))).toMatchObject({
    gate: true,
    lanes: 4,
    retryForMs: 1_800_000,
    secondTry: false,
    lockTimeoutMs: 7_200_000,
    environments: EVERYTHING.environments,
    ignore: EVERYTHING.ignore,
    rules: [
      { id: 'our-grants', checks: [{ shape: 'takes-turns', concurrency: 2 }] },
      { id: 'rule-2', retryOn: ['try again'], checks: [] },
      { id: 'rule-3', checks: [{ shape: 'must-follow' }] },
    ],
  });
});

test('the nearest file above a folder serves it, alone', () => {
  const root = folder({
    'safe-order.json': { lanes: 2, gate: true },
    'a/safe-order.json': { lanes: 3 },
    'a/b/main.tf': '',
  });
  expect(findSettings(join(root, 'a/b'))).toMatchObject({ lanes: 3, gate: false });
  expect(findSettings(root).lanes).toBe(2);
  expect(findSettings(folder())).toBe(NO_SETTINGS);
});

test.each(['', '{}'])('the file "%s" gives the defaults', (text) => {
  expect(parse(text)).toEqual({ ...NO_SETTINGS, path: 'safe-order.json' });
});

test('a rule may have the ID of a built-in one', () => {
  const { rules } = parse('{"rules": [{"id": "kusto-cluster-writes", "retryOn": ["a"]}]}');
  expect(rules).toMatchObject([{ id: 'kusto-cluster-writes' }]);
});

test('a rule without an ID has the same lock wherever it stands in the file', () => {
  const lockOf = (...rules) =>
    hazardOf(parse(JSON.stringify({ rules })).rules.at(-1)).queues[0].lockName;
  const [labels, hooks] = ['a_label', 'a_hook'].map((type) => ({ takesTurns: { [type]: ['x'] } }));
  expect(lockOf(hooks, labels)).toBe(lockOf(labels));
  expect(lockOf(hooks)).not.toBe(lockOf(labels));
});

test('safe-order.schema.json is up to date', () => {
  expect(schema).toEqual(JSON.parse(settingsJsonSchema()));
});

test.each([
  ['UTF-8 with a byte-order mark', Buffer.from('\uFEFF{\r\n"lanes": 3}\r\n')],
  ['UTF-16', Buffer.from('\uFEFF{"lanes": 3}', 'utf16le')],
])('reads %s', (_, bytes) => {
  expect(findSettings(folder({ 'safe-order.json': bytes })).lanes).toBe(3);
});

test.each([
  ['{\n  "lane": 2}', ':2:3: The file has the unknown key "lane". Did you mean lanes?'],
  ['{"retry_for": "1m"}', 'Did you mean retryFor?'],
  ['{"gaet": true}', 'Did you mean gate?'],
  ['{"colour": 1}', 'unknown key "colour". The keys are'],
  [
    '{"rules": [{"takeTurns": {}}]}',
    'rules[0] has the unknown key "takeTurns". Did you mean takesTurns?',
  ],
  ['{"gate": true, "gate": false}', ':1:16: The file has "gate" twice'],
  ['{"gate": "yes"}', ':1:10: gate is "yes". Use true or false.'],
  ['{"lanes": 0}', 'lanes is 0. Use a whole number from 1.'],
  ['{"retryFor": 30}', 'retryFor is 30. Use a duration'],
  ['{"ignore": [{"rule": "a"}]}', 'ignore[0] needs a "reason"'],
  ['{"rules": [{"id": "a"}]}', 'rules[0] does nothing'],
  ['{"ignore": [{"rule": "a", "reasons": "b"}]}', 'Did you mean reason?'],
  ['{"rules": [{"retryOn": ["a"]}, {"id": "rule-1", "retryOn": ["a"]}]}', 'another rule is called'],
  [
    '{"rules": [{"retryOn": ["a"], "concurrency": 2}]}',
    ':1:46: rules[0].concurrency has no effect',
  ],
  ['{"rules": [{"takesTurns": {"a b": []}}]}', ':1:28: rules[0].takesTurns has the key "a b"'],
  ['{"rules": [{"mustFollow": {"dependents": {"a": []}}}]}', 'mustFollow needs a "prerequisites"'],
  [
    '{"rules": [{"mustFollow": {"dependents": {"a": ["b"]}, "prerequisites": {"c": ["d", "e"]}}}]}',
    'can never match',
  ],
  ['{"locks": 1234}', ':1:11: locks is no URL.'],
  ['{"rules": [{"retryOn": [""]}]}', 'rules[0].retryOn[0] is ""'],
  ['{"rules": [{"takesTurns": {"a_b": "c"}}]}', 'takesTurns.a_b is "c". Use a list'],
  ['{"gate": true,}', ':1:15: Broken JSON: the last item must not end in a comma.'],
  ['[]', 'The file is a list. Use an object'],
])('%s is refused', (text, message) => expect(() => parse(text)).toThrow(message));

test('the schema and the reader accept the same files', () => {
  const validate = new Ajv().compile(schema);
  const pathsIn = (value): string[][] =>
    typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [
          [key],
          ...pathsIn(value[key]).map((rest) => [key, ...rest]),
        ])
      : [];
  const values = [
    undefined,
    null,
    true,
    0,
    1,
    1.5,
    '',
    ' ',
    'a',
    'a b',
    '0s',
    '1h30m',
    [],
    ['a'],
    {},
  ];
  const change = fc.record({
    path: fc.constantFrom(...pathsIn(EVERYTHING)),
    key: fc.constantFrom(undefined, undefined, undefined, 'other', '//', 'concurrency'),
    value: fc.constantFrom(...values),
  });
  const verdicts = new Set<boolean>();
  const agree = fc.property(change, ({ path, key, value }) => {
    const document = structuredClone(EVERYTHING);
    path.slice(0, -1).reduce((at, step) => at[step], document)[key ?? path.at(-1)] = value;
    const text = JSON.stringify(document);
    const isValid = validate(JSON.parse(text)) as boolean;
    verdicts.add(isValid);
    // No JSON schema can compare the lengths of two lists.
    if (path.includes('mustFollow') && path.length > 4 && Array.isArray(value)) return;
    if (isValid) parse(text);
    else expect(() => parse(text)).toThrow(InputError);
  });
  fc.assert(agree, { seed: 1, numRuns: 2_000 });
  expect(verdicts.size).toBe(2);
});
