// Edges between modules, as `fix` writes them.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { check, folder, safeOrder } from '../cli/harness';
import { contentsOf, hcl, repaired, write } from '../cli/hcl';

const block = (header: string, ...lines: string[]) =>
  `${header} {\n${lines.map((line) => `  ${line}\n`).join('')}}\n`;
const call = (name: string, ...lines: string[]) =>
  block(`module "${name}"`, `source = "./${name}"`, ...lines);
const output = (name: string, value: string) => block(`output "${name}"`, `value = ${value}`);
const entriesIn = (text: string) =>
  Array.from(text.matchAll(/depends_on = \[(.*)\]/g), ([, list]) => list);

const SERVICE = block(
  'resource "google_project_service" "secrets"',
  'service = "secretmanager.googleapis.com"',
);
const secret = (name: string, ...lines: string[]) =>
  block(`resource "google_secret_manager_secret" "${name}"`, ...lines);

describe('a resource that needs one in a module', () => {
  test('waits for that module', () => {
    const { code, files } = repaired({
      'main.tf': hcl(call('apis'), secret('a')),
      'apis/main.tf': SERVICE,
    });
    expect([code, entriesIn(files['main.tf']), files['apis/main.tf']]).toEqual([
      0,
      ['module.apis'],
      SERVICE,
    ]);
  });

  describe('that also holds a slow resource', () => {
    const data = hcl(SERVICE, block('resource "google_sql_database_instance" "db"'));

    test.each([
      ['in the caller', { 'main.tf': hcl(call('data'), secret('a')) }],
      ['in a sibling', { 'main.tf': hcl(call('data'), call('app')), 'app/main.tf': secret('a') }],
    ])('is left alone %s, and the finding says why', (_, rest) => {
      const files = { ...rest, 'data/main.tf': data };
      expect(repaired(files)).toMatchObject({ code: 1, files });
      expect(check(folder(files)).findings).toMatchObject([
        {
          message: expect.stringContaining('take in module.data.google_sql_database_instance.db'),
          remedy: expect.stringContaining('an output with depends_on'),
        },
      ]);
      expect(repaired({ ...rest, 'data/main.tf': SERVICE }).code).toBe(0);
    });
  });

  test.each([
    ['azapi_resource', 'type = "Microsoft.ContainerService/managedClusters@2024-01-01"', 1],
    ['azapi_resource', 'type = "Microsoft.Resources/resourceGroups@2024-01-01"', 0],
    ['time_sleep', 'create_duration = "5m"', 0],
  ])('counts the time of a %s with %s as head starts do, but for a pause', (type, line, code) => {
    const data = hcl(SERVICE, block(`resource "${type}" "it"`, line));
    const files = { 'main.tf': hcl(call('data'), secret('a')), 'data/main.tf': data };
    expect(repaired(files).code).toBe(code);
  });

  test('puts no edge on an unrelated output that it reads', () => {
    const apis = hcl(SERVICE, block('resource "a_b" "c"'), output('label', 'a_b.c.id'));
    const { files } = repaired({
      'main.tf': hcl(call('apis'), secret('a', 'secret_id = module.apis.label')),
      'apis/main.tf': apis,
    });
    expect([entriesIn(files['main.tf']), files['apis/main.tf']]).toEqual([['module.apis'], apis]);
  });

  test('is left alone if the module waits for it', () => {
    const files = {
      'main.tf': hcl(call('apis', 'id = google_secret_manager_secret.a.id'), secret('a')),
      'apis/main.tf': hcl(block('variable "id"'), SERVICE),
    };
    expect(repaired(files)).toMatchObject({ code: 1, files });
  });
});

describe('resources that read their parent from a module', () => {
  const ZONE = 'azurerm_private_dns_zone.db';
  const dns = hcl(
    block('resource "azurerm_private_dns_zone" "db"', 'name = "db"', 'resource_group_name = "rg"'),
    block(
      'resource "azurerm_private_dns_zone_virtual_network_link" "db"',
      `private_dns_zone_name = ${ZONE}.name`,
      'resource_group_name = "rg"',
    ),
    output('capacity', `${ZONE}.max_number_of_record_sets`),
    output('zone', `${ZONE}.id`),
  );
  const server = (name: string) =>
    block(
      `resource "azurerm_postgresql_flexible_server" "${name}"`,
      'private_dns_zone_id = module.dns.zone',
      'tags = { a = module.dns.capacity }',
    );
  const root = hcl(call('dns'), server('a'), server('b'));

  test('are one finding, which one edge on the output of that parent repairs', () => {
    const source = { 'main.tf': root, 'dns/main.tf': dns };
    expect(check(folder(source)).findings).toHaveLength(1);
    const { files } = repaired(source);
    expect([files['main.tf'], entriesIn(files['dns/main.tf']).length]).toEqual([root, 1]);
    expect(files['dns/main.tf']).toMatch(/\.id\n\n {2}depends_on/);
  });

  test('are one finding for all root modules that share them', () => {
    const main = block('module "all"', 'source = "../all"');
    const path = folder({
      'dev/main.tf': main,
      'prod/main.tf': main,
      'all/main.tf': root,
      'all/dns/main.tf': dns,
    });
    expect(check(path, '--recursive').findings).toMatchObject([{ stacks: { length: 2 } }]);
  });
});

describe('a resource that needs one outside its module', () => {
  const source = {
    'main.tf': hcl(call('apis'), call('app')),
    'apis/main.tf': SERVICE,
    'app/main.tf': hcl(secret('a'), secret('b')),
    'app/variables.tf': block('variable "name"', 'default = ""'),
  };

  test('waits for a new variable, which the call sets', () => {
    const { code, files } = repaired(source);
    expect([code, entriesIn(files['app/main.tf'])]).toEqual([
      0,
      ['var.after_apis', 'var.after_apis'],
    ]);
    expect(files['app/variables.tf']).toMatch(/variable "after_apis" {[^}]*default += \[\]/);
    expect(files['main.tf']).toContain('"./app"\n\n  after_apis = [module.apis]\n}');
  });

  test('does so even if another call of the module leads to create_before_destroy', () => {
    const createsFirst = block(
      'resource "a_b" "c"',
      'id = module.late.id',
      'lifecycle { create_before_destroy = true }',
    );
    const late = block('module "late"', 'source = "./app"', 'depends_on = [module.apis]');
    const { code, files } = repaired({
      ...source,
      'main.tf': hcl(source['main.tf'], late, createsFirst),
      'app/outputs.tf': output('id', 'google_secret_manager_secret.a.id'),
    });
    expect([code, files['main.tf'].match(/after_apis/g)]).toEqual([0, ['after_apis']]);
  });

  test('declares the variable in its own file if that is linked into another module', () => {
    const path = folder({
      ...source,
      'main.tf': hcl(
        source['main.tf'],
        block('module "twin"', 'source = "./twin"', 'depends_on = [module.apis]'),
      ),
      'twin/variables.tf': source['app/variables.tf'],
    });
    symlinkSync('../app/main.tf', join(path, 'twin/main.tf'));
    expect(write(path).code).toBe(0);
    expect(contentsOf(path)['twin/main.tf']).toContain('variable "after_apis"');
  });

  test('leaves one blank line before the variable', () => {
    const { files } = repaired({
      ...source,
      'app/variables.tf': `${source['app/variables.tf']}\n`,
    });
    expect(files['app/variables.tf']).toContain('}\n\nvariable "after_apis"');
  });

  test('uses the variable that an earlier run has added', () => {
    const { files } = repaired(source);
    expect(repaired({ ...files, 'app/more.tf': secret('c') }).files).toEqual({
      ...files,
      'app/more.tf': secret('c', 'depends_on = [var.after_apis]'),
    });
  });

  test("leaves a variable of that name alone if it is the user's", () => {
    const files = { ...source, 'app/variables.tf': block('variable "after_apis"', 'default = ""') };
    expect(repaired(files)).toMatchObject({ code: 1, files });
  });

  test('gets no part of that edit when only one file may change', () => {
    const path = folder(source);
    expect(write(join(path, 'main.tf'))).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('variables.tf'),
    });
    expect(contentsOf(path)).toEqual(source);
  });

  test('gets none if another resource that waits for the variable would close a cycle', () => {
    const { files } = repaired(source);
    const later = {
      ...files,
      'main.tf': hcl(call('apis', 'id = module.app.id'), call('app')),
      'apis/id.tf': block('variable "id"'),
      'app/more.tf': hcl(
        block('resource "a_b" "c"', 'depends_on = [var.after_apis]'),
        output('id', 'a_b.c.id'),
      ),
    };
    expect(repaired(later)).toMatchObject({
      code: 1,
      files: later,
      stdout: expect.stringContaining('cycle'),
    });
  });
});

test('a caller that switches off one of the resources shares the finding of one that does not', () => {
  const main = (count: number) => block('module "all"', 'source = "../all"', `extra = ${count}`);
  const path = folder({
    'dev/main.tf': main(0),
    'prod/main.tf': main(1),
    'all/main.tf': hcl(
      block('variable "extra"'),
      SERVICE,
      secret('a'),
      secret('b', 'count = var.extra'),
    ),
  });
  expect(check(path, '--recursive').findings).toMatchObject([
    { stacks: { length: 2 }, resources: { length: 3 } },
  ]);
});

test('many resources wait for many by way of one local', () => {
  const numbered = (count: number, make: (name: string) => string) =>
    Array.from({ length: count }, (_, at) => make(`n${at}`));
  const rule = {
    id: 'ours',
    mustFollow: { dependents: { x_secret: ['vault'] }, prerequisites: { x_policy: ['vault'] } },
  };
  const path = folder({
    'safe-order.json': { rules: [rule] },
    'main.tf': hcl(
      ...numbered(40, (name) => block(`resource "x_policy" "${name}"`, 'vault = "v"')),
      ...numbered(300, (name) => block(`resource "x_secret" "${name}"`, 'vault = "v"')),
    ),
  });
  expect(write(path).stdout).toContain('Wrote 340 edges');
  expect(safeOrder('check', path).code).toBe(0);
});
