import { hazardOf } from '../../lib/hazards/compile';
import { keepsApart, mustFollow, needsTimeout, takesTurns } from '../../lib/hazards/rule';
import { propose } from '../../lib/repair/propose';
import { ruleOf } from '../analysis/stacks';
import { inventoryOf } from '../providers/review';

const CLUSTER = '/subscriptions/s/resourceGroups/rg/providers/Microsoft.Kusto/clusters/logs';
const inventory = inventoryOf({
  resource: {
    azurerm_kusto_cluster: { a: { name: 'logs', resource_group_name: 'rg' } },
    azurerm_kusto_script: { a: { database_id: `${CLUSTER}/databases/d` } },
    azurerm_kusto_database: { a: { cluster_name: 'LOGS', resource_group_name: 'rg' } },
    x_key: { a: { cluster_id: CLUSTER }, b: { cluster_id: CLUSTER } },
  },
});
const first = (type: string) => inventory.resources(type)[0];

test('every way to name a parent gives the same claim', () => {
  const members = {
    azurerm_kusto_cluster: 'id',
    azurerm_kusto_script: { on: 'azurerm_kusto_cluster', above: 'database_id' },
    azurerm_kusto_database: { on: 'azurerm_kusto_cluster', named: 'cluster_name' },
    x_key: (key) => key.text('cluster_id'),
  };
  const hazard = hazardOf(ruleOf('r', takesTurns({ members })));
  const claims = Object.keys(members).flatMap((type) => hazard.claims(first(type)));

  expect(claims.map(({ lock, parent }) => `${lock} ${parent.key}`)).toEqual(
    Array(4).fill(`r/turns ${CLUSTER.replace('/s/', '/*/').toLowerCase()}`),
  );
});

test('a lock keeps its name when a check is put before it', () => {
  const queue = takesTurns({ members: { x_key: 'cluster_id' } });
  const other = keepsApart({ later: { x_a: 'id' }, earlier: { x_b: 'id' } });
  const claimsUnder = (...checks) => hazardOf(ruleOf('r', ...checks)).claims(first('x_key'));
  expect(claimsUnder(other, queue)).toEqual(claimsUnder(queue));
});

test('a dependent needs what its prerequisite provides, and claims nothing', () => {
  const check = mustFollow({
    dependents: { x_key: 'cluster_id' },
    prerequisites: { azurerm_kusto_cluster: 'id' },
  });
  const hazard = hazardOf(ruleOf('r', check));
  const [key, cluster] = [first('x_key'), first('azurerm_kusto_cluster')];

  expect(hazard.needs(key)[0].key).toBe(hazard.provides(cluster)[0].key);
  expect([hazard.provides(key), hazard.needs(cluster), hazard.claims(key)]).toEqual([[], [], []]);
  expect(hazard.failingTypes).toEqual(['x_key']);
});

test('the longest timeout holds', () => {
  const needs = (timeouts) => needsTimeout({ resources: { x_key: true }, timeouts });
  const hazard = hazardOf(
    ruleOf('r', needs({ create: '2h' }), needs({ create: '90m', delete: '1h' })),
  );
  expect(hazard.timeoutsOf(first('x_key'))).toEqual({ create: '2h', delete: '1h' });
  expect(hazard.timeoutsOf(first('azurerm_kusto_script'))).toEqual({});
});

test('a check with a note gives advice, and still claims its parent', () => {
  const rule = ruleOf('r', takesTurns({ members: { x_key: 'cluster_id' }, note: 'Seldom.' }));
  const { findings, advice } = propose(inventory, [rule]);
  expect(findings).toEqual([]);
  expect(advice).toMatchObject([{ severity: 'info', message: expect.stringContaining('Seldom.') }]);
  expect(hazardOf(rule).claims(first('x_key'))).toHaveLength(1);
});
