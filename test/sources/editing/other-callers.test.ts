import { execFileSync, execSync } from 'node:child_process';
import { join } from 'node:path';
import { ENDPOINT, folder, safeOrder } from '../../cli/harness';
import { contentsOf, endpointHcl, hcl, repaired, waitsFor, write } from '../../cli/hcl';

const PAIR = hcl(
  'variable "first" {\n  default = "telemetry"\n}\n',
  endpointHcl('a', 'var.first'),
  endpointHcl('b'),
  `output "b" {\n  value = ${ENDPOINT}.b.id\n}\n`,
);
const call = (source = '"../pair"', more = '') =>
  `module "m" {\n  source = ${source}\n  ${more}\n}\n`;
/** For this caller, `a` waits for `b`. */
const FEEDS_BACK = 'first = module.m.b';

function fixEast(others: object) {
  const path = folder({ '.git/HEAD': '', 'east/main.tf': call(), 'pair/main.tf': PAIR, ...others });
  const result = write(join(path, 'east'));
  return { ...result, isEdited: contentsOf(path)['pair/main.tf'] !== PAIR };
}

describe.each([
  ['encrypted tfvars', 'west', { 'west/terraform.tfvars': Buffer.from([0, 71, 73, 84, 200, 1]) }],
  ['templated tfvars', 'west', { 'west/x.auto.tfvars': 'region = {{ region }}\n' }],
  ['broken settings', 'west', { 'west/safe-order.json': '{' }],
  ['a broken lock file', 'west', { 'west/.terraform.lock.hcl': '<<<<<<<' }],
  ['a hidden folder', '.west', {}],
])('another caller with %s', (_, name, files) => {
  test('is read for its order', () => {
    expect(fixEast({ ...files, [`${name}/main.tf`]: call(undefined, FEEDS_BACK) })).toMatchObject({
      code: 1,
      isEdited: false,
      stdout: expect.stringMatching(/west, which\s+has the same source, it would close a cycle/),
    });
  });

  test('control: holds up no edit that is harmless', () => {
    expect(fixEast({ ...files, [`${name}/main.tf`]: call() })).toMatchObject({
      code: 0,
      isEdited: true,
    });
  });
});

describe('another Terragrunt unit', () => {
  const UNIT = 'terraform {\n  source = "..//pair"\n}\n';
  const override = (value) => `resource "${ENDPOINT}" "a" {\n  group_id = ${value}\n}\n`;
  const generating = (name, text) =>
    `generate "g" {\n  path = "${name}"\n  if_exists = "overwrite"\n  contents = <<T\n${text}T\n}\n`;
  const units = (value) => ({
    'an override file': { 'west/terragrunt.hcl': UNIT, 'west/x_override.tf': override(value) },
    'a file that its include generates': {
      'root.hcl': generating('x_override.tf', override(value)),
      'west/terragrunt.hcl': `${UNIT}include {\n  path = "../root.hcl"\n}\n`,
    },
    'a generated call': {
      'west/terragrunt.hcl': generating(
        'main.tf',
        call(undefined, value === '"blob"' ? '' : FEEDS_BACK),
      ),
    },
  });

  test.each(Object.keys(units('')))('gets no Cycle through %s', (way) => {
    expect(fixEast(units(`${ENDPOINT}.b.id`)[way])).toMatchObject({
      isEdited: false,
      stdout: expect.stringMatching(/west, which\s+has the same source, it would close a cycle/),
    });
    expect(fixEast(units('"blob"')[way]).isEdited).toBe(true);
  });

  test.each([
    ['"git::https://example.com/modules.git"', true],
    ['run_cmd("where")', false],
  ])('whose source starts with %s lets the edit pass: %s', (base, isEdited) => {
    const unit = `locals {\n  base = ${base}\n}\n${UNIT.replace('..', '${local.base}')}`;
    expect(fixEast({ 'west/terragrunt.hcl': unit, 'west/own.tf': '' }).isEdited).toBe(isEdited);
  });

  test('that cannot be read holds up an edit only if it has files of its own', () => {
    const broken = {
      'west/terragrunt.hcl': `${UNIT.replace('..', '${get_repo_root()}')}inputs = =`,
    };
    expect(fixEast(broken).isEdited).toBe(true);
    expect(fixEast({ ...broken, 'west/own.tf': '' })).toMatchObject({
      isEdited: false,
      stdout: expect.stringMatching(/cannot\s+be\s+read\.\s+\S*west/),
    });
  });
});

describe('a caller that cannot be read', () => {
  const BROKEN = '\nresource {{\n';
  const variable = 'variable "v" {}\n';

  test.each([
    ['a syntax error', { 'west/main.tf': call() + BROKEN }],
    [
      'a syntax error, one module further up',
      { 'west/main.tf': call('"../mid"') + BROKEN, 'mid/main.tf': call() },
    ],
    ['a source in a local', { 'west/main.tf': `${call('local.s')}locals {\n  s = "../pair"\n}\n` }],
    [
      'a source that starts with a variable',
      { 'west/main.tf': call('"${var.v}/pair"') + variable },
    ],
    ['a source that ends with one', { 'west/main.tf': call('"../${var.v}"') + variable }],
  ])('because of %s is named, and the module stays as it is', (_, files) => {
    expect(fixEast(files)).toMatchObject({
      code: 1,
      isEdited: false,
      stdout: expect.stringMatching(/cannot\s+be\s+read\.\s+\S*west/),
    });
  });

  test.each([
    ['is broken', { 'west/main.tf': call('"../other"') + BROKEN }],
    ['computes its source', { 'west/main.tf': call('"${var.v}/other"') + variable }],
    [
      'computes a remote source',
      { 'west/main.tf': call('"git::https://example.com/${var.v}"') + variable },
    ],
  ])('holds up nothing if it %s and calls another module', (_, files) => {
    expect(fixEast(files)).toMatchObject({ code: 0, isEdited: true });
  });
});

test.each([
  ['a repeated block', 'variable "x" {}\nvariable "x" {}\n'],
  ['another encoding', Buffer.from(`# café\n${hcl(endpointHcl('a'), endpointHcl('b'))}`, 'latin1')],
])('with --recursive, a folder with %s holds up no other', (_, broken) => {
  const files = { 'good/main.tf': hcl(endpointHcl('a'), endpointHcl('b')), 'old/main.tf': broken };
  expect(repaired(files, '--recursive')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(join('old', 'main.tf')),
    files: { 'good/main.tf': expect.stringContaining(waitsFor('a')) },
  });
});

describe('a .tf file', () => {
  test('names no member that only a .tofu file declares, which goes last', () => {
    const { code, files } = repaired(
      { 'a.tofu': endpointHcl('a'), 'b.tf': endpointHcl('b') },
      '--anchors',
    );
    expect([code, files['a.tofu']]).toEqual([0, endpointHcl('a', '"telemetry"', waitsFor('b'))]);
    expect(files['b.tf']).toContain('resource "terraform_data"');
  });

  const service =
    'resource "google_project_service" "a" {\n  service = "secretmanager.googleapis.com"\n}\n';
  const secret = 'resource "google_secret_manager_secret" "b" {\n}\n';

  test('names no prerequisite that only a .tofu file declares', () => {
    const files = { 'a.tofu': service, 'b.tf': secret };
    expect(repaired(files)).toMatchObject({
      code: 1,
      files,
      stdout: expect.stringMatching(/without its\s+\.tofu/),
    });
  });

  test('names one that a .tf file declares as well', () => {
    expect(repaired({ 'a.tofu': service, 'a.tf': service, 'b.tf': secret }).code).toBe(0);
  });
});

describe.each(['in a repository', 'outside one'])('%s', (where) => {
  test.each(['git', 'patch'])(
    'the %s command of the report applies the diff from a root that calls ../modules',
    (program) => {
      const top = folder({
        'envs/east/main.tf': hcl(
          call('"../../my modules/pair"'),
          endpointHcl('c', '"other"'),
          endpointHcl('d', '"other"'),
        ),
        'my modules/pair/main.tf': PAIR,
      });
      if (where === 'in a repository') execFileSync('git', ['init', '-q', top]);
      const [start, cwd] = [process.cwd(), join(top, 'envs/east')];
      process.chdir(cwd);
      const { stdout, stderr } = safeOrder('fix', '.');
      process.chdir(start);
      const command = stderr.split('`').find((text) => text.startsWith(`${program} `));
      execSync(command, { cwd, input: stdout });
      expect(contentsOf(top)).toMatchObject({
        'envs/east/main.tf': expect.stringContaining(waitsFor('c')),
        'my modules/pair/main.tf': expect.stringContaining(waitsFor('a')),
      });
    },
  );
});
