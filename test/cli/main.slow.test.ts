import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { version } from '../../package.json';
import { run } from '../../lib/cli/run';
import { colliding, file, safeOrder } from './harness';

test.each([['--help'], ['-h'], ['help']])('%s names every command', (flag) => {
  expect(safeOrder(flag)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/check.*fix.*graph.*explain/s),
  });
});

test.each([
  ['check', ['--format', '--out', '--fail-on', '--recursive', '--var', '--var-file', '--ignore']],
  [
    'fix',
    ['--write', '--anchors', '--notes', '--out', '--recursive', '--var', '--var-file', '--ignore'],
  ],
  ['graph', ['--format', '--out', '--recursive', '--var', '--var-file', '--ignore']],
])('%s --help lists its options', (command, options) => {
  expect(safeOrder(command, '--help').stdout.match(/(?<=^ {2})--[\w-]+/gm)).toEqual(options);
});

test("--version is the package's", () => {
  expect(safeOrder('--version').stdout).toBe(`${version}\n`);
});

test.each([
  ['', 'Usage:'],
  ['constructor', 'no command "constructor"'],
  ['check', 'Name what to check'],
  ['check a b', '"b" is a second'],
  ['check a --formt json', "Unknown option '--formt'"],
  ['check a --format svg', 'Use one of text, json, sarif'],
  ['check a --fail-on never', 'Use one of error, warning, info'],
  ['explain --out a', 'explain has no option --out'],
])('"safe-order %s" exits 2 and says what is wrong', (line, message) => {
  expect(safeOrder(...line.split(' ').filter(Boolean))).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test('a crash exits 2, not as a finding would', () => {
  const error = jest.fn();
  const out = () => {
    throw new Error('Unforeseen');
  };
  expect(run(['--help'], { out, error })).toBe(2);
  expect(error).toHaveBeenCalledWith(expect.stringMatching(/This is a bug.*Unforeseen/s));
});

test('text wraps to the width of a terminal', () => {
  let text = '';
  run(['explain', 'dependency-cycle'], {
    out: (data) => (text += data),
    error: jest.fn(),
    columns: 40,
  });
  expect(text).toContain('Cause:      Terraform refuses a\n            configuration in which a\n');
});

test('the program reads standard input, and loads neither cdktf nor a binding', () => {
  const spy = file(
    "process.on('exit', () => console.error(Object.keys(require.cache).join('\\n')));",
    'spy.cjs',
  );
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['-r', spy, '-r', 'ts-node/register', 'lib/cli/main.ts', 'check', '-'],
    { cwd: join(__dirname, '../..'), input: JSON.stringify(colliding), encoding: 'utf8' },
  );
  expect([status, stdout]).toEqual([1, expect.stringContaining('stdin:1:')]);
  expect(stderr).toMatch(/node_modules.jsonc-parser/);
  expect(stderr).not.toMatch(/node_modules.(@?cdktf|constructs)\b/);
});
