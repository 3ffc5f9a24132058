import { alarmsOf } from '../../bench/trust/precision';
import { missedEdges } from '../../bench/trust/recall';
import { folder } from '../cli/harness';
import { resource } from '../providers/source';

const TYPE = 'azurerm_kusto_cluster_managed_private_endpoint';
const endpoint = (name: string, cluster: string, ...more: string[]) =>
  resource(`${TYPE}.${name}`, `cluster_name = ${cluster}`, 'resource_group_name = "rg"', ...more);
const after = (name: string) => `depends_on = [${TYPE}.${name}]`;

const estates = folder({
  'an+estate/main.tf': 'module "links" {\n source = "./links"\n wanted = 1\n}',
  'an+estate/links/main.tf': [
    'variable "wanted" { default = 0 }',
    endpoint('a', '"one"'),
    endpoint('needed', '"one"', after('a'), 'count = var.wanted'),
    endpoint('needless', '"two"', after('a')),
    endpoint('off', '"one"', after('a'), 'count = 0'),
    endpoint('x', '"three"'),
    endpoint('y', '"three"'),
  ].join('\n'),
});
const site = { repo: 'an/estate', folder: 'links' };

test('a finding counts once however many callers repeat it, and takes the label that fits it', () => {
  const labelsFor = (...names: string[]) => {
    const addresses = names.map((name) => `${TYPE}.${name}`);
    const label = { ...site, rule: 'kusto-cluster-writes', addresses, label: 'false' as const };
    return alarmsOf(estates, [label]).alarms.map((alarm) => alarm.label);
  };
  expect(labelsFor('x', 'y')).toEqual(['false']);
  expect(labelsFor('x', 'a')).toEqual([undefined]);
});

test('an edge is noticed if its folder or a caller misses it', () => {
  const edges = ['needed', 'needless', 'off'].map((name) => ({
    ...site,
    edge: { from: `${TYPE}.${name}`, dependsOn: `${TYPE}.a` },
  }));
  expect(missedEdges(estates, edges)).toMatchObject(edges.slice(1));
});

test('an edge that time covers is missed, and told from one that nothing names', () => {
  const stream = (name: string, group: string) =>
    resource(
      `aws_cloudwatch_log_stream.${name}`,
      `log_group_name = "${group}"`,
      'depends_on = [aws_db_instance.slow, aws_cloudwatch_log_group.logs]',
    );
  const logs = folder({
    'an+estate/main.tf': [
      resource('aws_db_instance.slow'),
      resource('aws_cloudwatch_log_group.logs', 'name = "app"'),
      stream('late', 'app'),
      stream('other', 'elsewhere'),
    ].join('\n'),
  });
  const edges = ['late', 'other'].map((name) => ({
    repo: 'an/estate',
    folder: '.',
    edge: { from: `aws_cloudwatch_log_stream.${name}`, dependsOn: 'aws_cloudwatch_log_group.logs' },
  }));
  expect(missedEdges(logs, edges).map(({ isNoted }) => isNoted)).toEqual([true, false]);
});
