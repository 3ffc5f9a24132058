import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { check, colliding, ENDPOINT, folder, KUSTO, safeOrder } from '../cli/harness';
import { contentsOf, endpointHcl, hcl, repaired, waitsFor, write } from '../cli/hcl';

const CLUSTER = '"telemetry"';
const [a, b, c] = ['a', 'b', 'c'].map((name) => endpointHcl(name));
const bAfterA = endpointHcl('b', CLUSTER, waitsFor('a'));

describe('a root module', () => {
  test('gains the edges over all its files, and no anchor', () => {
    const { code, files, path } = repaired({ 'a.tf': a, 'b.tf': hcl(b, c) });
    expect(files).toEqual({
      'a.tf': a,
      'b.tf': hcl(bAfterA, endpointHcl('c', CLUSTER, waitsFor('b'))),
    });
    expect([code, check(path).code]).toEqual([0, 0]);
  });

  test.each([
    ['passes check', { 'main.tf': hcl(endpointHcl('a', CLUSTER, waitsFor('b')), b) }],
    ['passes check in JSON', { 'main.tf.json': '{"resource":{"terraform_data":{"a":{}}}}' }],
    ['ignores the rule', { 'main.tf': hcl(a, `# safe-order:ignore ${KUSTO} Applied alone\n${b}`) }],
    ['goes through the gate', { 'main.tf': hcl(a, b), 'safe-order.json': '{"gate": true}' }],
  ])('stays as it is when it %s', (_, files) => {
    expect(repaired(files)).toMatchObject({ code: 0, files });
  });

  test('is repaired for the variables that are given', () => {
    const text = hcl('variable "other" {}\n', a, endpointHcl('b', 'var.other'));
    expect(repaired({ 'main.tf': text }, '--var', 'other=logs').files['main.tf']).toBe(text);
    expect(repaired({ 'main.tf': text }, '--var', 'other=telemetry').files['main.tf']).toContain(
      waitsFor('a'),
    );
  });

  test('keeps a loop, and says what cures it', () => {
    const files = { 'main.tf': endpointHcl('a', CLUSTER, 'count = 2') };
    expect(repaired(files)).toMatchObject({
      code: 1,
      files,
      stdout: expect.stringContaining('safe-terraform'),
    });
  });

  test.each([
    ['a byte-order mark', (text) => `\uFEFF${text}`],
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['no last line break', (text) => text.trimEnd()],
  ])('keeps %s, written or applied as a diff', (_, saved) => {
    const files = { 'my main.tf': saved(hcl(b, a)), 'other.tf.json': saved('{}\n').trimStart() };
    const expected = { ...files, 'my main.tf': saved(hcl(bAfterA, a)) };
    expect(repaired(files).files).toEqual(expected);

    const cwd = folder(files);
    const { code, stdout, stderr } = safeOrder('fix', cwd);
    expect([code, contentsOf(cwd)]).toEqual([0, files]);
    expect(stderr).toContain('--write');
    execFileSync('git', ['apply', '--whitespace=nowarn'], { cwd, input: stdout });
    expect(contentsOf(cwd)).toEqual(expected);
  });

  test('is left whole when one of its files cannot be written without loss', () => {
    const path = folder({ 'a.tf': hcl(a, b), 'c.tf': Buffer.from(`# café\n${c}`, 'latin1') });
    const before = contentsOf(path);
    expect(write(path)).toMatchObject({ code: 2, stderr: expect.stringMatching(/c\.tf.*UTF-8/) });
    expect(contentsOf(path)).toEqual(before);
  });

  test('has its edge in the original block, since Terraform refuses one in an override', () => {
    const override = `resource "${ENDPOINT}" "b" {\n  cluster_name = ${CLUSTER}\n}\n`;
    const { files } = repaired({
      'a_override.tf': override,
      'main.tf': hcl(a, endpointHcl('b', '"x"')),
    });
    expect(files).toEqual({
      'a_override.tf': override,
      'main.tf': hcl(a, endpointHcl('b', '"x"', waitsFor('a'))),
    });
  });

  const subnets = `resource "azapi_resource" "subnet" {
  count     = 2
  type      = "Microsoft.Network/virtualNetworks/subnets@2024-05-01"
  name      = "s\${count.index}"
  parent_id = azurerm_virtual_network.hub.id
}
`;
  const network = 'resource "azurerm_virtual_network" "hub" {}\n';

  test('gains locks on a loop of azapi resources', () => {
    const { code, files } = repaired({ 'main.tf': subnets, 'network.tf': network });
    expect(files['main.tf']).toContain('\n\n  locks = [azurerm_virtual_network.hub.id]\n}');
    expect(code).toBe(0);
  });

  test.each([
    ['a data source', 'data "a_b" "c" {\n  id = local.subnet\n}\n'],
    [
      'replace_triggered_by',
      'resource "a_b" "c" {\n  lifecycle {\n    replace_triggered_by = [azapi_resource.subnet]\n  }\n}\n',
    ],
  ])('gains no lock where %s would notice that update', (_, more) => {
    const files = {
      'main.tf': hcl(
        subnets,
        network,
        'locals {\n  subnet = azapi_resource.subnet[0].id\n}\n',
        more,
      ),
    };
    expect(repaired(files)).toMatchObject({ code: 1, files });
  });

  const B = `${ENDPOINT}.b`;
  test.each([
    [
      'a validation',
      'var.x',
      `variable "x" {\n  validation {\n    condition = var.x != ${B}.id\n  }\n}\n`,
    ],
    ['a local named like a meta-argument', 'local.when', `locals {\n  when = ${B}.id\n}\n`],
    [
      'an input named like one',
      'module.m.out',
      `module "m" {\n  source = "./m"\n  iterator = ${B}.id\n}\n`,
    ],
    [
      'a provider of an unread module',
      'module.m.out',
      `provider "a" {\n  host = ${B}.id\n}\nmodule "m" {\n  source = "a/b/c"\n  providers = { a = a }\n}\n`,
    ],
    ['an import', '""', `import {\n  to = ${ENDPOINT}.a\n  id = ${B}.name\n}\n`],
  ])('closes no cycle through %s', (_, read, more) => {
    const { code, files } = repaired({
      'main.tf': hcl(endpointHcl('a', CLUSTER, `request_message = ${read}`), b, more),
      'm/main.tf': 'variable "iterator" {}\noutput "out" {\n  value = var.iterator\n}\n',
    });
    expect([code, files['main.tf']]).toEqual([0, expect.not.stringContaining(waitsFor('a'))]);
  });

  test('spreads no create_before_destroy that is an expression', () => {
    const first = endpointHcl('b', CLUSTER, 'lifecycle { create_before_destroy = !false }');
    expect(repaired({ 'a.tf': a, 'b.tf': first }).files['b.tf']).toBe(first);
  });

  test('indents an entry above one that closes its list', () => {
    const list = endpointHcl('b', CLUSTER, 'depends_on = [\n  var.x]');
    expect(repaired({ 'a.tf': a, 'b.tf': list }).files['b.tf']).toContain(
      `[\n    ${ENDPOINT}.a,\n  var.x]`,
    );
  });

  test.each([
    ['cdktf.out/stacks/s/cdk.tf.json', '.', ['--recursive']],
    ['.terraform/modules/m/main.tf.json', '.terraform/modules/m', []],
  ])('is left alone in %s', (name, target, options) => {
    const path = folder({ [name]: colliding });
    const before = contentsOf(path);
    expect(write(join(path, target), ...options)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Repair its source'),
    });
    expect(contentsOf(path)).toEqual(before);
  });
});

describe('a timeout', () => {
  const machine = (body) => `resource "maas_machine" "a" {\n${body}}\n`;

  test('is set', () => {
    expect(repaired({ 'main.tf': machine('') })).toMatchObject({
      code: 0,
      files: { 'main.tf': machine('  timeouts {\n    create = "60m"\n  }\n') },
    });
  });

  test.each([
    [
      'a dynamic block',
      { 'main.tf': machine('dynamic "timeouts" {\nfor_each = []\ncontent {}\n}\n') },
    ],
    ['an override file', { 'main.tf': machine(''), 'override.tf': machine('timeouts {}\n') }],
    [
      'the expression',
      {
        'main.tf': machine('timeouts { create = var.t }\n'),
        'v.tf': 'variable "t" { default = null }',
      },
    ],
  ])('is left to the user because of %s', (reason, files) => {
    expect(repaired(files)).toMatchObject({
      code: 1,
      files,
      stdout: expect.stringContaining(reason),
    });
  });
});

describe('anchors', () => {
  const anchorsIn = (files) =>
    Object.values(files)
      .join('')
      .match(/members = ".*"/g);
  const listing = (...names) => [`members = "${names.map((name) => `${ENDPOINT}.${name}`)}"`];

  test('are added when asked, also to a queue that is in order', () => {
    const { files, stdout } = repaired({ 'a.tf': a, 'b.tf': bAfterA }, '--anchors');
    expect(anchorsIn(files)).toEqual(listing('a', 'b'));
    expect(files['a.tf']).toContain('depends_on = [terraform_data.safe_order_anchor_');
    expect(stdout).not.toContain('terraform init');
  });

  test('are kept up to date without being asked for again', () => {
    const { files } = repaired({ 'a.tf': a, 'b.tf': b }, '--anchors');
    expect(anchorsIn(repaired({ ...files, 'c.tf': c }).files)).toEqual(listing('a', 'b', 'c'));
  });

  test('go with their edges once a data source observes them', () => {
    const { files } = repaired({ 'main.tf': hcl(a, b) }, '--anchors');
    const observer = `module "m" {\n  source = "x/y/z"\n  depends_on = [${ENDPOINT}.b]\n}\n`;
    expect(repaired({ ...files, 'm.tf': observer }).files['main.tf']).toBe(hcl(a, bAfterA));
  });
});

describe('a module', () => {
  const pair = hcl(
    'variable "cluster" {}\n',
    ...['a', 'b'].map((n) => endpointHcl(n, 'var.cluster')),
  );
  const output = (name) => `output "${name}" {\n  value = ${ENDPOINT}.${name}.id\n}\n`;
  const call = (name, source = './pair', ...more) =>
    `module "${name}" {\n  source  = "${source}"\n  cluster = "${name}"\n${more.join('\n')}\n}\n`;
  /** It is read late whenever anything that `b` waits for changes. */
  const observerOf = (module) =>
    `data "terraform_remote_state" "s" {\n  depends_on = [local.b]\n}\nlocals {\n  b = module.${module}.b\n}\n`;
  const count = (text, part) => text.split(part).length - 1;

  test('is edited once for all its callers', () => {
    const files = { 'main.tf': hcl(call('east'), call('west')), 'pair/main.tf': pair };
    const { code, files: after } = repaired(files, '--anchors');
    expect(count(after['pair/main.tf'], waitsFor('a'))).toBe(1);
    expect(count(after['pair/main.tf'], 'resource "terraform_data"')).toBe(1);
    expect([code, after['main.tf']]).toEqual([0, files['main.tf']]);
  });

  describe.each([
    ['the same root module', 'east/more.tf', 'east', []],
    ['another root module', 'west/main.tf', '.', ['--recursive']],
    ['a root module that was not named', 'west/main.tf', 'east', []],
  ])('with a second caller in %s', (_, name, target, options) => {
    const separate = pair.replace(/var\.cluster(?![^]*var\.cluster)/, 'var.other');
    const run = (more) => {
      const path = folder({
        '.git/HEAD': '',
        'east/main.tf': call('east', '../pair', 'other = "east"'),
        [name]: hcl(call('west', '../pair', 'other = "apart"'), more),
        'pair/main.tf': hcl('variable "other" {}\n', separate, output('b')),
      });
      return { ...write(join(path, target), ...options), text: contentsOf(path)['pair/main.tf'] };
    };

    test('is edited when that does the caller no harm', () => {
      expect(run('')).toMatchObject({ code: 0, text: expect.stringContaining(waitsFor('a')) });
    });

    test('is not edited when a data source of that caller would be read late', () => {
      expect(run(observerOf('west'))).toMatchObject({
        code: 1,
        text: expect.not.stringContaining('depends_on'),
        stdout: expect.stringMatching(/module\.west .*same source.*read late/),
      });
    });
  });

  test.each([
    ['', 0],
    [observerOf('east'), 1],
  ])('is judged by its callers when one of its files is named', (more, code) => {
    const path = folder({
      '.git/HEAD': '',
      'main.tf': hcl(call('east'), more),
      'pair/main.tf': hcl(pair, output('b')),
    });
    expect(write(join(path, 'pair/main.tf')).code).toBe(code);
  });

  test('is not edited when the edge would close a cycle for another caller', () => {
    const text = hcl(
      'variable "cluster" {}\nvariable "first" { default = "telemetry" }\n',
      endpointHcl('a', 'var.first'),
      endpointHcl('b', 'var.cluster'),
      output('b'),
    );
    const files = {
      'main.tf': hcl(call('telemetry'), call('west', './pair', 'first = module.west.b')),
      'pair/main.tf': text,
    };
    expect(repaired(files)).toMatchObject({
      code: 1,
      files,
      stdout: expect.stringContaining('cycle'),
    });
  });

  test('is joined to the root module by depends_on on the output that is read', () => {
    const name = 'output "name" {\n  value = var.cluster\n}\n';
    const { code, files } = repaired({
      'main.tf': hcl(call('east', './one'), endpointHcl('b', 'module.east.name')),
      'one/main.tf': hcl('variable "cluster" {}\n', endpointHcl('a', 'var.cluster'), name),
    });
    expect(files['one/main.tf']).toContain(`value = var.cluster\n\n  ${waitsFor('a')}\n}`);
    expect(code).toBe(0);
  });

  test('is never edited when it was downloaded', () => {
    const Dir = '.terraform/modules/east';
    const files = {
      'main.tf': call('east', 'acme/pair/azurerm'),
      '.terraform/modules/modules.json': JSON.stringify({
        Modules: [{ Key: 'east', Source: 'registry.terraform.io/acme/pair/azurerm', Dir }],
      }),
      [`${Dir}/main.tf`]: pair,
    };
    expect(repaired(files)).toMatchObject({ code: 1, files });
  });
});

test('a file that two root modules link to gains no edge to what only one declares', () => {
  const path = folder({ 'east/a.tf': a, 'east/b.tf': b, 'west/main.tf': '' });
  fs.symlinkSync('../east/b.tf', join(path, 'west/b.tf'));
  expect(write(path, '--recursive').code).toBe(1);
  expect(contentsOf(path)['east/b.tf']).toBe(b);
});

test.each([
  [['--out', 'x'], '--out is for one file'],
  [['--write', '--out', 'x'], '--out is for one file'],
])('fix DIR %j is refused', (options, message) => {
  expect(safeOrder('fix', folder({ 'main.tf.json': colliding }), ...options)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});
