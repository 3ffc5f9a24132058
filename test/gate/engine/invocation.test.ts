import { resolve } from 'node:path';
import { parseInvocation } from '../../../lib/gate/engine/invocation';

const parse = (line, env = {}) => parseInvocation(line === '' ? [] : line.split(' '), env);

test.each([
  '',
  'plan',
  'plan -destroy',
  'state rm apply',
  '-chdir=apply init',
  'workspace select destroy',
  'apply -help',
  '-help apply',
  '-version',
])('"%s" is not gated', (line) => {
  expect(parse(line)).toBeUndefined();
});

test.each([
  ['apply', {}, 10, 'apply *'],
  ['destroy -auto-approve', {}, 10, 'destroy -auto-approve *'],
  ['-chdir=a apply -input=false saved', {}, 10, '-chdir=a apply -input=false * saved'],
  ['apply --parallelism 3 -var a=b saved', {}, 3, 'apply --parallelism 3 -var a=b * saved'],
  ['apply -parallelism=3 -parallelism=4', {}, 4, 'apply -parallelism=3 -parallelism=4 *'],
  ['apply -var -parallelism=3', {}, 10, 'apply -var -parallelism=3 *'],
  ['apply -- saved', {}, 10, 'apply * -- saved'],
  ['apply', { TF_CLI_ARGS: `-var 'a=b c' "-parallelism=5"` }, 5, 'apply *'],
  ['apply', { TF_CLI_ARGS_destroy: '-parallelism=5' }, 10, 'apply *'],
  ['apply', { TF_CLI_ARGS: '-parallelism=5', TF_CLI_ARGS_apply: '-parallelism=6' }, 5, 'apply *'],
  ['apply -parallelism=2', { TF_CLI_ARGS: '-parallelism=5' }, 2, 'apply -parallelism=2 *'],
  // The engine is left to judge these.
  ['apply -parallelism=many', {}, 10, undefined],
  ['apply -parallelism=-1', {}, 10, undefined],
  ['apply -var', {}, 10, undefined],
  ['apply', { TF_CLI_ARGS_apply: 'saved' }, 10, undefined],
  ['', { TF_CLI_ARGS: 'apply -parallelism=2' }, 2, undefined],
])('"%s" with %j allows %i calls', (line, env, parallelism, raised) => {
  const invocation = parse(line, env);
  expect(invocation.parallelism).toBe(parallelism);
  expect(invocation.withParallelism(99)?.join(' ')).toBe(raised?.replace('*', '-parallelism=99'));
});

test('TF_DATA_DIR is relative to the folder of -chdir', () => {
  expect(parse('-chdir=unit apply', { TF_DATA_DIR: 'data' })).toMatchObject({
    folder: resolve('unit'),
    dataFolder: resolve('unit/data'),
  });
});

test.each(['-chdir unit apply saved', '--chdir=unit apply saved', '--chdir unit apply -- saved'])(
  '"%s" applies a saved plan in another folder',
  (line) => {
    expect(parse(line)).toMatchObject({ folder: resolve('unit'), savedPlan: 'saved' });
  },
);
