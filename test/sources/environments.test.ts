import { join } from 'node:path';
import { check, folder, safeOrder } from '../cli/harness';
import { endpointHcl } from '../cli/hcl';

const ROOT = {
  'main.tf': `variable "size" {\n  default = 1\n}\n${endpointHcl('a', undefined, 'count = var.size')}`,
  'env/prod.tfvars': 'size = 2\n',
  'env/test.tfvars': 'size = 1\n',
};
const named = (environments) => folder({ ...ROOT, 'safe-order.json': { environments } });
const BOTH = { prod: ['env/prod.tfvars'], test: ['env/test.tfvars'] };

test('each environment is checked with its own files, and named', () => {
  const root = named(BOTH);
  for (const options of [[], ['--recursive']])
    expect(check(root, ...options).findings).toMatchObject([{ stacks: [`${root} (prod)`] }]);
  expect(safeOrder('check', root).stdout).toContain(`In ${root} (prod):`);
});

test('--var-file takes the place of the environments', () => {
  const root = named(BOTH);
  expect(check(root, '--var-file', join(root, 'env/test.tfvars')).findings).toEqual([]);
});

test('a note names the files that lie unread', () => {
  const { findings, notes } = check(folder({ ...ROOT, 'terraform.tfvars': '' }));
  expect(findings).toEqual([]);
  expect(notes).toContainEqual(expect.stringContaining('{ "prod": ["env/prod.tfvars"] }'));
  expect(notes.join()).not.toContain('terraform.tfvars');
});

test('a note names a file that no root module has', () =>
  expect(check(named({ prod: ['env/prdo.tfvars'] })).notes.join()).toContain(
    'No root module has env/prdo.tfvars',
  ));

test('plain root modules on one parent get a note, and fail nothing', () => {
  const on = (cluster) =>
    check(
      folder({ 'a/main.tf': endpointHcl('a'), 'b/main.tf': endpointHcl('b', cluster) }),
      '--recursive',
    );
  const { code, notes } = on('"telemetry"');
  expect([code, notes.join()]).toEqual([0, expect.stringContaining('applied at the same time')]);
  expect(on('"other"').notes.join()).not.toContain('applied at the same time');
});
