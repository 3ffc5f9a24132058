import { hinders } from '../../../lib/gate/locks/claim';
import { Rulebook } from '../../../lib/gate/schedule/rulebook';
import { builtInRules, catalogue } from '../../../lib/providers';
import { parseSettings } from '../../../lib/sources/settings';
import { SourceFile } from '../../../lib/terraform/syntax/source-file';
import { change, dynamic, UNKNOWN } from '../requests';

const id = (path, subscription = 'one') =>
  `/subscriptions/${subscription}/resourceGroups/rg/providers/Microsoft.${path}`;
const create = (type, values) => change(type, null, { id: UNKNOWN, ...values });
const ENDPOINT = 'azurerm_kusto_cluster_managed_private_endpoint';
const on = (cluster) => ({ cluster_name: cluster, resource_group_name: 'rg' });
const endpoint = (cluster) => create(ENDPOINT, on(cluster));
const script = (subscription) =>
  create('azurerm_kusto_script', {
    database_id: id('Kusto/Clusters/EAST/databases/logs', subscription),
  });
const pool = (subnet, more = {}) =>
  create('azurerm_kubernetes_cluster_node_pool', {
    kubernetes_cluster_id: id('ContainerService/managedClusters/aks'),
    vnet_subnet_id: id(`Network/virtualNetworks/net/subnets/${subnet}`),
    pod_subnet_id: null,
    ...more,
  });
const inNetwork = (name) => ({ name, virtual_network_name: 'net', resource_group_name: 'rg' });
const peering = create('azurerm_virtual_network_peering', inNetwork('peering'));
const subnetRemoval = change('azurerm_subnet', inNetwork('old'), null);

/** Whether the second change must wait for the first on every lane. */
function waits(first, second, { lanes = 1, version = '4.74.0', rules = [], settings = [] } = {}) {
  const own = parseSettings(new SourceFile('safe-order.json', JSON.stringify({ rules }))).rules;
  const rulebook = new Rulebook(catalogue.with(own), { azurerm: version }, lanes);
  const [held, wanted] = [first, second].map(
    (each, at) =>
      rulebook.judge(each, { id: 'default', settings: new Map(Object.entries(settings[at] ?? {})) })
        .claimsByLane,
  );
  return wanted.every((claims) =>
    claims.some((claim) => held[0].some((hold) => hinders(hold, claim))),
  );
}

const azapiEndpoint = create('azapi_resource', {
  type: 'Microsoft.Kusto/clusters/managedPrivateEndpoints@2023-08-15',
  parent_id: id('Kusto/clusters/east'),
  body: dynamic({ properties: { groupId: 'blob' } }),
});
const grant = (role, objects = null) =>
  create('postgresql_grant', {
    role,
    objects,
    database: 'db',
    schema: 'app',
    object_type: 'table',
  });
const PODS = { pod_subnet_id: id('Network/virtualNetworks/net/subnets/pods') };
const OURS = { rules: [{ takesTurns: { ours: ['list.name'] } }] };
const list = (...names) => ({ list: names.map((name) => ({ name })) });
const IN_ONE = { settings: [{ subscription_id: 'one' }] };

test.each([
  ['endpoints of one cluster', endpoint('east'), endpoint('East'), {}],
  ['a delete and a create', change(ENDPOINT, on('east'), null), endpoint('east'), {}],
  ['a name and an ID of one cluster', endpoint('east'), script('one'), {}],
  ['azapi and azurerm', azapiEndpoint, endpoint('east'), {}],
  ['a peering and the removal of a subnet', peering, subnetRemoval, {}],
  ['pools with no lanes', pool('a'), pool('a'), {}],
  ['pools on lanes that have pod subnets', pool('a', PODS), pool('a', PODS), { lanes: 4 }],
  ['grants to two roles', grant('a'), grant('b'), {}],
  ['one of several parents', create('ours', list('a', 'b')), create('ours', list('b')), OURS],
  ['a parent that is left', change('ours', list('a'), list('b')), create('ours', list('a')), OURS],
])('takes turns: %s', (_, first, second, options) => {
  expect(waits(first, second, options)).toBe(true);
});

test.each([
  ['endpoints of two clusters', endpoint('east'), endpoint('west'), {}],
  ['one name in two subscriptions', script('one'), script('two'), {}],
  ['a subscription from the provider', endpoint('east'), script('two'), IN_ONE],
  ['a provider version without the hazard', peering, subnetRemoval, { version: '3.48.0' }],
  ['one side of what is kept apart', peering, peering, {}],
  ['pools on lanes', pool('a'), pool('a'), { lanes: 2 }],
  ['grants on different tables', grant('a', ['x']), grant('b', ['y']), {}],
  ['two servers', grant('a'), grant('b'), { settings: [{ host: 'one' }, { host: 'two' }] }],
  ['a type that no rule knows', create('other_thing', {}), create('other_thing', {}), {}],
])('runs side by side: %s', (_, first, second, options) => {
  expect(waits(first, second, options)).toBe(false);
});

const judge = (each) => new Rulebook(catalogue, {}, 2).judge(each, { id: '', settings: new Map() });

test("a rule's errors hold for its types, and those of a rule without checks for its provider's", () => {
  const other = create('azurerm_other', {});
  const passes = (each, error) => judge(each).transientIn(error) === error;
  expect(passes(endpoint('east'), 'ServiceIsInMaintenance')).toBe(true);
  expect(passes(azapiEndpoint, 'ServiceIsInMaintenance')).toBe(true);
  expect(passes(other, 'ServiceIsInMaintenance')).toBe(false);
  expect(passes(other, 'AnotherOperationInProgress')).toBe(true);
});

test('no built-in rule fails on a resource whose values are missing or odd', () => {
  const types = builtInRules
    .flatMap(({ checks }) => checks)
    .flatMap(({ members, earlier, later }) => Object.keys({ ...members, ...earlier, ...later }));
  const odd = { id: '«', name: UNKNOWN, body: dynamic(7), tags: JSON.parse('{"__proto__":"x"}') };
  expect(types.length).toBeGreaterThan(100);
  for (const type of new Set(types))
    expect(() => [{}, odd].map((values) => judge(change(type, values, values)))).not.toThrow();
});
