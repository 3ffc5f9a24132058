import { check, folder } from '../cli/harness';
import { endpointHcl, hcl } from '../cli/hcl';

const gated = (source: string) =>
  check(folder({ 'main.tf': source, 'safe-order.json': { gate: true } }));
const rulesOf = (findings) => findings.map(({ rule }) => rule);

test('a queue is covered', () => {
  const { findings, covered } = gated(hcl(endpointHcl('a'), endpointHcl('b')));
  expect([findings, rulesOf(covered)]).toEqual([[], ['kusto-cluster-writes']]);
});

test('Flux after its pools is not, since taking turns lets Flux go first', () => {
  const { findings, covered } = gated(`
    resource "azurerm_kubernetes_cluster_node_pool" "a" { kubernetes_cluster_id = "/c" }
    resource "azurerm_kubernetes_cluster_extension" "a" { cluster_id = "/c" }
  `);
  expect(rulesOf(findings)).toContain('aks-extensions-after-pools');
  expect(covered).toEqual([]);
});
