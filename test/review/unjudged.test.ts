import { join } from 'node:path';
import { check, folder, KUSTO, safeOrder } from '../cli/harness';
import { endpointHcl, hcl } from '../cli/hcl';

const resource = (type: string, name: string, body = '') =>
  `resource "${type}" "${name}" {\n${body}\n}\n`;
const notesOf = (files, ...options: string[]) => check(folder(files), ...options).notes;
const summaryOf = (files) => safeOrder('check', folder(files)).stdout.replace(/\s+/g, ' ');

test('every provider without rules is named, also beside one that has rules', () => {
  const files = {
    'main.tf': hcl(
      ...['a', 'b', 'c'].map((name) => resource('aws_sqs_queue', name)),
      resource('acme_thing', 'a'),
      resource('zeta_thing', 'a'),
      resource('zeta_thing', 'b'),
      resource('random_id', 'a'),
    ),
  };
  expect(notesOf(files)).toEqual([
    expect.stringContaining('providers acme (1 resource), zeta (2 resources), so'),
  ]);
  expect(summaryOf(files)).toContain('in 7 resources. Not everything was checked');
  expect(summaryOf({ 'main.tf': resource('aws_sqs_queue', 'a') })).not.toContain('Not everything');
});

describe('the provider version that was assumed', () => {
  const pool = resource('azurerm_kubernetes_cluster_node_pool', 'a');
  const requiring = (version: string) =>
    `terraform {\n required_providers {\n azurerm = { version = "${version}" }\n}\n}\n`;

  test.each([
    ['', 'azurerm is 5.2.0'],
    [requiring('~> 4.0'), 'azurerm is the newest that "~> 4.0" allows'],
  ])('is named where hazards turn on it (%#)', (versions, text) => {
    expect(notesOf({ 'main.tf': versions + pool })).toEqual([expect.stringContaining(text)]);
  });

  test.each([
    ['a pinned version', { 'main.tf': requiring('4.50.0') + pool }],
    ['a type that no version changes', { 'main.tf': resource('azurerm_resource_group', 'a') }],
    [
      'a lock file',
      {
        'main.tf': pool,
        '.terraform.lock.hcl':
          'provider "registry.terraform.io/hashicorp/azurerm" {\n version = "4.50.0"\n}\n',
      },
    ],
  ])('is not, with %s', (_, files) => expect(notesOf(files)).toEqual([]));
});

test('a module that is not downloaded is no all-clear', () => {
  const files = { 'main.tf': 'module "m" {\n  source = "acme/m/aws"\n}\n' };
  expect(summaryOf(files)).toContain('Not everything was checked');
});

test('a folder with no resources names the root modules below it', () => {
  const files = { 'versions.tf': 'terraform {}\n', 'envs/prod/main.tf': endpointHcl('a') };
  expect(notesOf(files)).toEqual([expect.stringMatching(/not checked: .*prod\. Add --recursive/)]);
  expect(notesOf(files, '--recursive')).toEqual([]);
});

describe("a user's rule", () => {
  const members = ['a', 'b'].map((name) => resource('acme_member', name, 'group_id = "g"'));
  const withRule = (takesTurns, id = 'ours') => ({
    'main.tf': hcl(...members),
    'safe-order.json': { rules: [{ id, takesTurns }] },
  });

  test('that matches gets no note', () => {
    const { findings, notes } = check(folder(withRule({ acme_member: ['group_id'] })));
    expect([findings.length, notes]).toEqual([1, []]);
  });

  test.each([
    ...['acme_membre', 'acme_members', 'acme_memer', 'acme_mamber', 'acmemember', 'acm_member'].map(
      (type) => [type, 'group_id', 'acme_member'],
    ),
    ...['groupid', 'group_di', 'group', 'group_name', 'gruop_id'].map((name) => [
      'acme_member',
      name,
      'group_id',
    ]),
  ])('with a typing error fails the check: %s, %s', (type, attribute, meant) => {
    const path = folder(withRule({ [type]: [attribute] }));
    const { code, findings } = check(path);
    expect(code).toBe(1);
    expect(findings[0]).toMatchObject({
      rule: 'mistyped-rule',
      resources: ['acme_member.a', 'acme_member.b'],
      message: expect.stringContaining(`Did you mean ${meant}?`),
    });
    const ignores = ['mistyped-rule', 'ours'].flatMap((id) => ['--ignore', `${id}=Meant so.`]);
    expect(check(path, ...ignores).code).toBe(0);
  });

  test.each([
    ['acme_group', 'acme_member'],
    ['acme_eks_cluster', 'acme_ecs_cluster'],
    ['acme_member_v3', 'acme_member_v2'],
    ['acme_member_role', 'acme_member'],
  ])('for %s, which is nowhere, is only a note beside %s', (type, declared) => {
    const files = { ...withRule({ [type]: ['id'] }), 'main.tf': resource(declared, 'a', '') };
    expect(check(folder(files)).code).toBe(0);
    expect(notesOf(files)).toEqual([expect.stringContaining(`names the type ${type}`)]);
    expect(summaryOf(files)).toContain('Not everything was checked');
  });

  test.each([
    ['type', { acme_members: ['group_id'] }, resource('acme_members', 'x', 'group_id = "g"')],
    ['attribute', { acme_member: ['group'] }, resource('acme_member', 'x', 'group = "g"')],
  ])('whose %s only another root module has is no alarm here', (_, takesTurns, other) => {
    const files = { 'safe-order.json': { rules: [{ takesTurns }] }, 'a/main.tf': members[0] };
    const inA = (all) => check(join(folder(all), 'a'));
    expect(inA({ ...files, 'b/main.tf': other })).toMatchObject({ code: 0, notes: [] });
    expect(inA(files).findings).toMatchObject([{ rule: 'mistyped-rule' }]);
  });

  test('says so when it takes the place of a built-in one', () => {
    expect(notesOf(withRule({ acme_member: ['group_id'] }, KUSTO))).toEqual([
      expect.stringContaining('takes the place of the built-in one'),
    ]);
  });

  test('of order finds the missing edge', () => {
    const mustFollow = {
      dependents: { acme_member: ['group_id'] },
      prerequisites: { acme_group: ['name'] },
    };
    const groups = [
      resource('acme_group', 'g', 'name = "g"'),
      resource('acme_group', 'h', 'name = "h"'),
    ];
    const path = folder({
      'main.tf': hcl(members[0], ...groups),
      'safe-order.json': { rules: [{ mustFollow }] },
    });
    expect(check(path).findings).toMatchObject([
      { resources: ['acme_member.a', 'acme_group.g'], repairable: true },
    ]);
  });
});

test('broken settings in one root module hide no other', () => {
  const colliding = hcl(endpointHcl('a'), endpointHcl('b'));
  const path = folder({ 'a/main.tf': colliding, 'a/safe-order.json': '{', 'b/main.tf': colliding });
  const { code, stdout, stderr } = safeOrder('check', path, '--recursive', '--format', 'json');
  expect([code, JSON.parse(stdout).findings.length]).toEqual([2, 1]);
  expect(stderr).toContain('safe-order.json');
});
