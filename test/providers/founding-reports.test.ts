// The five reports that the constructs answer, in HCL and with their authors' provider versions.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { builtInRules } from '../../lib/providers';
import { check, folder } from '../cli/harness';
import { afterFix, inputs, report, resource } from './source';

const fixture = (name: string) => join(__dirname, 'fixtures', 'founding', name);
const edited = (name: string, from: string | RegExp, to: string) =>
  folder({ 'main.tf': readFileSync(join(fixture(name), 'main.tf'), 'utf8').replace(from, to) });

test("Kusto: each cluster's endpoints collide across module instances, which the gate cures", () => {
  const collision = (cluster: string) => ({
    rule: 'kusto-cluster-writes',
    resources: Array(3).fill(expect.stringContaining(`module.link["${cluster}-`)),
    remedy: expect.stringContaining('`safe-terraform`'),
    repairable: false,
  });
  expect(check(fixture('kusto')).findings).toMatchObject([collision('east'), collision('west')]);
  expect(check(fixture('kusto'), '--var', 'accounts=["raw"]').findings).toEqual([]);
});

test('Kusto: without the values of its variables, a note names the same cure', () => {
  const path = folder();
  cpSync(fixture('kusto'), path, { recursive: true, filter: (file) => !file.endsWith('.tfvars') });
  expect(check(path).undecided).toMatchObject([
    { rule: 'kusto-cluster-writes', remedy: expect.stringMatching(/--var-file.*`safe-terraform`/) },
  ]);
});

test.each(['3.114.0', '4.55.0', '4.74.0'])(
  'node pools on azurerm %s: one note gives the minutes that four lose on one subnet',
  (version) => {
    const { code, notes } = check(edited('node-pools', '3.114.0', version));
    expect(code).toBe(0);
    expect(notes).toEqual([expect.stringMatching(/21 minutes are lost.*"lanes".*safe-terraform/)]);
  },
);

test('Flux: the timeouts are too short, and fix sets them', () => {
  expect(check(fixture('flux')).findings).toMatchObject([
    { rule: 'aks-extension-timeout', remedy: expect.stringContaining('timeouts block') },
  ]);
  expect(check(afterFix(fixture('flux'))).findings).toEqual([]);
});

test('Flux: a second extension and a pool on its cluster collide, and fix orders them', () => {
  const cluster = 'azurerm_kubernetes_cluster.main.id';
  const path = edited(
    'flux',
    /$/,
    [
      resource('azurerm_kubernetes_cluster_extension.dapr', `cluster_id = ${cluster}`),
      resource('azurerm_kubernetes_cluster_node_pool.apps', `kubernetes_cluster_id = ${cluster}`),
    ].join('\n'),
  );
  expect(check(path).findings.map(({ rule }) => rule)).toEqual(
    expect.arrayContaining(['aks-extensions-take-turns', 'aks-extensions-after-pools']),
  );
  expect(check(afterFix(path)).findings).toEqual([]);
});

test('IP ranges: they are set too early, and setting them afterwards cures it', () => {
  expect(check(fixture('ip-ranges')).findings).toMatchObject([
    {
      rule: 'aks-authorized-ip-ranges',
      remedy: expect.stringContaining('apply without authorized_ip_ranges'),
    },
  ]);
  const update = resource(
    'azapi_update_resource.ranges',
    'type = "Microsoft.ContainerService/managedClusters@2025-10-01"',
    'resource_id = azurerm_kubernetes_cluster.main.id',
    'body = { properties = { apiServerAccessProfile = { authorizedIPRanges = ["20.50.0.4/32"] } } }',
  );
  const deferred = edited('ip-ranges', /api_server_authorized_ip_ranges.*([^]*)/, `$1${update}`);
  expect(check(deferred).findings).toEqual([]);
});

test('MAAS: both instances start before the machine is ready, and fix orders them', () => {
  const { findings } = check(fixture('maas'));
  const of = (id: string) =>
    findings.filter(({ rule }) => rule === id).map((each) => each.resources);
  expect(of('maas-machine-before-instance')).toEqual([
    ['maas_instance.any', 'maas_instance.named', 'maas_machine.rack1'],
  ]);
  expect(of('maas-bare-metal-timeouts')).toEqual([
    ['maas_instance.any', 'maas_instance.named', 'maas_machine.rack1'],
  ]);
  expect(check(afterFix(fixture('maas'))).findings).toEqual([]);
});

describe('a remedy', () => {
  const kusto = (name: string, ...more: string[]) =>
    resource(
      `azurerm_kusto_cluster_managed_private_endpoint.${name}`,
      'cluster_name = "logs"',
      'resource_group_name = "rg"',
      ...more,
    );
  const subnets = resource(
    'azapi_resource.subnet',
    'for_each = toset(["a", "b"])',
    'type = "Microsoft.Network/virtualNetworks/subnets@2024-01-01"',
    'parent_id = var.network',
    'locks = [each.key]',
  );

  test.each([
    ['separate blocks', [kusto('a'), kusto('b')], 'depends_on'],
    ['a loop', [kusto('a', 'count = 2')], '`safe-terraform`'],
    ['an azapi loop', [inputs('network'), subnets], '`locks` to a list of the parent_id'],
  ])('for %s names the cure that fits', (_, blocks, cure) => {
    expect(report(...blocks).findings).toMatchObject([{ remedy: expect.stringContaining(cure) }]);
  });

  test('for two calls of one module puts no depends_on on either', () => {
    const call = (name: string) => `module "${name}" { source = "./link" }`;
    const path = folder({ 'main.tf': `${call('a')}\n${call('b')}`, 'link/main.tf': kusto('this') });
    const [{ remedy }] = check(path).findings;
    expect(remedy).toContain('`safe-terraform`');
    expect(remedy).not.toContain('depends_on');
  });

  test('never says only that things should take turns', () => {
    const vague = builtInRules.filter(
      ({ remedy }) => /^Chain|take turns/.test(remedy) && !/depends?[ _]on/.test(remedy),
    );
    expect(vague.map(({ id }) => id)).toEqual([]);
  });
});
