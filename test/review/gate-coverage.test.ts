import { hazardOf } from '../../lib/hazards/compile';
import { catalogue } from '../../lib/providers';
import { inventoryOf } from '../providers/review';
import { check, folder } from '../cli/harness';
import { endpointHcl, hcl } from '../cli/hcl';

const gated = (source: string) =>
  check(folder({ 'main.tf': source, 'safe-order.json': { gate: true } }));
const rulesOf = (findings) => findings.map(({ rule }) => rule);

test('a queue is covered', () => {
  const { findings, covered } = gated(hcl(endpointHcl('a'), endpointHcl('b')));
  expect([findings, rulesOf(covered)]).toEqual([[], ['kusto-cluster-writes']]);
});

const POOL =
  'resource "azurerm_kubernetes_cluster_node_pool" "a" { kubernetes_cluster_id = "/c" }\n';
const flux = (more = '') => `resource "azurerm_kubernetes_cluster_extension" "a" {
  cluster_id     = "/c"
  extension_type = "microsoft.flux"
  ${more}
}\n`;

test('Flux after its pools is covered, since the gate keeps that order and not just turns', () => {
  expect(rulesOf(gated(POOL + flux()).covered)).toContain('aks-extensions-after-pools');
  const hazard = hazardOf(catalogue.find('aks-extensions-after-pools'));
  const inventory = inventoryOf({
    resource: { azurerm_kubernetes_cluster_extension: { a: { cluster_id: '/c' } } },
  });
  expect(hazard.needs(inventory.resources('*')[0])).toHaveLength(1);
});

test('a timeout is covered only while the user has set none', () => {
  const RULE = 'aks-extension-timeout';
  const short = flux('timeouts {\n create = "1m"\n update = "1m"\n delete = "1m"\n}');
  expect(rulesOf(gated(flux()).covered)).toContain(RULE);
  expect(rulesOf(gated(short).covered)).not.toContain(RULE);
  expect(rulesOf(gated(short).findings)).toContain(RULE);
});

describe('a prerequisite', () => {
  const ordered = (type: string, more = '') => {
    const mustFollow = { dependents: { x_router: ['name'] }, prerequisites: { [type]: ['input'] } };
    const { findings, covered } = check(
      folder({
        'main.tf': `resource "x_router" "a" { name = "n" }\nresource "${type}" "a" {\n input = "n"\n ${more}\n}\n`,
        'safe-order.json': { gate: true, rules: [{ mustFollow }] },
      }),
    );
    return { findings: findings.length, covered: covered.length };
  };

  test('is covered', () => expect(ordered('x_service')).toEqual({ findings: 0, covered: 1 }));

  test('is not if the user has the reverse order', () => {
    expect(ordered('x_service', 'depends_on = [x_router.a]')).toEqual({ findings: 1, covered: 0 });
  });

  test('is not if a provisioner does its work', () => {
    expect(ordered('terraform_data')).toEqual({ findings: 1, covered: 0 });
  });
});
