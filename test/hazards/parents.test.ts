import { enclosingId } from '../../lib/providers/azure/ids';
import { takesTurns } from '../../lib/hazards/rule';
import { planOf, ruleOf } from '../analysis/stacks';

const clusterId = (name = 'logs', group = 'rg', subscription = '1111') =>
  `/subscriptions/${subscription}/resourceGroups/${group}/providers/Microsoft.Kusto/clusters/${name}`;

const rule = ruleOf(
  'turns',
  takesTurns({
    members: {
      azurerm_job: (job) =>
        job.text('cluster_id') ??
        enclosingId(job.text('database_id'), 'clusters') ??
        job.idByName('azurerm_kusto_cluster', 'cluster_name'),
    },
  }),
);

const surroundings = {
  'azurerm_resource_group.g': { name: 'rg' },
  'azurerm_kusto_cluster.c': {
    name: 'logs',
    resource_group_name: '${azurerm_resource_group.g.name}',
  },
  'azurerm_kusto_cluster.each': {
    for_each: '${toset(["logs", "audit"])}',
    name: '${each.key}',
    resource_group_name: 'rg',
  },
  'azurerm_kusto_database.d': {
    name: 'db',
    cluster_name: '${azurerm_kusto_cluster.c.name}',
    resource_group_name: 'rg',
  },
  'data.azurerm_kusto_cluster.c': { name: 'logs', resource_group_name: 'RG' },
  'data.azurerm_client_config.me': {},
  'local.cluster': '${azurerm_kusto_cluster.c.id}',
  'var.cluster': { default: 'logs' },
  'var.open': {},
};

function planFor(a, b, more = {}) {
  return planOf({ ...surroundings, ...more, 'azurerm_job.a': a, 'azurerm_job.b': b }, [rule]);
}
const shareAQueue = (a, b, more?) => planFor(a, b, more).queues.length === 1;
const named = (cluster_name, more = {}) => ({ cluster_name, resource_group_name: 'rg', ...more });

describe('one parent', () => {
  const spellings = Object.entries({
    'a reference': { cluster_id: '${azurerm_kusto_cluster.c.id}' },
    'a data source': { cluster_id: '${data.azurerm_kusto_cluster.c.id}' },
    'an instance': { cluster_id: '${azurerm_kusto_cluster.each["logs"].id}' },
    'a local': { cluster_id: '${local.cluster}' },
    'a literal ID': { cluster_id: clusterId() },
    'an ID in capitals': { cluster_id: clusterId().toUpperCase() },
    'an ID with a trailing slash': { cluster_id: `${clusterId()}/` },
    'an ID built on its group': {
      cluster_id: '${azurerm_resource_group.g.id}/providers/Microsoft.Kusto/clusters/logs',
    },
    'an ID with the current subscription': {
      cluster_id: clusterId('logs', 'rg', '${data.azurerm_client_config.me.subscription_id}'),
    },
    'a name in another case': named('LOGS'),
    "a variable's default": named('${var.cluster}'),
    'the attributes of the resource': {
      cluster_name: '${azurerm_kusto_cluster.c.name}',
      resource_group_name: '${azurerm_kusto_cluster.c.resource_group_name}',
    },
    'a child': { database_id: '${azurerm_kusto_database.d.id}' },
    "a child's literal ID": { database_id: `${clusterId()}/Databases/db` },
  });

  test.each(spellings)('is recognized by %s', (_, spelling) => {
    expect(shareAQueue(named('logs'), spelling)).toBe(true);
    expect(shareAQueue(named('other'), spelling)).toBe(false);
  });

  test('has one anchor address for all spellings', () => {
    const addresses = spellings.map(([, body]) => planFor(body, body).anchors[0].address);
    expect(new Set(addresses).size).toBe(1);
  });

  test.each(['${var.open}', '${format("logs%s", var.open)}'])(
    'is recognized when its name is %s',
    (name) => {
      const cluster = { 'azurerm_kusto_cluster.c': { name, resource_group_name: 'rg' } };
      const byId = { cluster_id: '${azurerm_kusto_cluster.c.id}' };
      expect(shareAQueue(byId, named('${azurerm_kusto_cluster.c.name}'), cluster)).toBe(true);
      expect(shareAQueue(byId, named(name), cluster)).toBe(true);
    },
  );

  test('is recognized through two aliases, unless both state another subscription', () => {
    const hub = named('logs', { provider: 'azurerm.hub' });
    const providers = (main, other) => ({
      'provider.azurerm': { subscription_id: main },
      'provider.azurerm.hub': { alias: 'hub', subscription_id: other },
    });
    expect(shareAQueue(named('logs'), hub, providers('1111', '1111'))).toBe(true);
    expect(shareAQueue(named('logs'), hub, providers(undefined, '2222'))).toBe(true);
    expect(shareAQueue(named('logs'), hub, providers('${var.open}', '2222'))).toBe(true);
    expect(shareAQueue(named('logs'), hub, providers('1111', '2222'))).toBe(false);
  });
});

describe('two parents', () => {
  test.each([
    ['resource group', clusterId('logs', 'other')],
    ['subscription', clusterId('logs', 'rg', '2222')],
    ['suffix', clusterId('logs2')],
  ])('may differ in their %s alone, and have an anchor each', (_, cluster_id) => {
    const { queues, anchors, findings } = planFor({ cluster_id: clusterId() }, { cluster_id });
    expect(queues).toHaveLength(2);
    expect(new Set(anchors.map(({ address }) => address)).size).toBe(2);
    expect(findings).toEqual([]);
  });

  test('may be two instances whose names are computed', () => {
    const clusters = {
      'azurerm_kusto_cluster.each': {
        count: 2,
        name: '${format("c%d", count.index)}',
        resource_group_name: 'rg',
      },
    };
    const [a, b] = [0, 1].map((n) => ({ cluster_id: `\${azurerm_kusto_cluster.each[${n}].id}` }));
    expect(shareAQueue(a, b, clusters)).toBe(false);
  });
});

describe('a computed parent', () => {
  const computed = '${format("%s", var.open)}';

  test('that could be the parent of another resource is reported, and not ordered', () => {
    const { undecided, queues } = planFor(named(computed), named('logs'));
    expect(queues).toHaveLength(2);
    expect(undecided).toMatchObject([{ resources: ['azurerm_job.a'] }]);
  });

  test.each([
    ['its known part differs', named(`audit-${computed}`)],
    ['the two are ordered anyway', named(computed, { depends_on: ['azurerm_job.b'] })],
  ])('is no finding when %s', (_, body) => {
    expect(planFor(body, named('logs')).undecided).toEqual([]);
  });
});
