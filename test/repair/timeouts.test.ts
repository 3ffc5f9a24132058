// azapi plans an update for a new `timeouts` block, which azurerm does not.
import { join } from 'node:path';
import { check, folder } from '../cli/harness';
import { contentsOf, hcl, repaired, write } from '../cli/hcl';

const FLUX = `resource "azapi_resource" "flux" {
  type      = "Microsoft.KubernetesConfiguration/extensions@2023-05-01"
  name      = "flux"
  parent_id = "cluster"
  body      = { properties = { extensionType = "microsoft.flux" } }
}
`;
const readerOf = (value: string) => `data "a_b" "c" {\n  id = ${value}\n}\n`;

test('an azapi resource gains its timeouts where nothing notices the update', () => {
  expect(repaired({ 'main.tf': FLUX })).toMatchObject({
    code: 0,
    files: { 'main.tf': expect.stringContaining('timeouts {') },
  });
});

test.each([
  ['a data source', readerOf('azapi_resource.flux.id')],
  [
    'replace_triggered_by',
    'resource "a_b" "c" {\n  lifecycle {\n    replace_triggered_by = [azapi_resource.flux]\n  }\n}\n',
  ],
])('it gains none where %s would', (_, more) => {
  const files = { 'main.tf': hcl(FLUX, more) };
  expect(repaired(files)).toMatchObject({ code: 1, files });
  expect(check(folder(files)).findings).toMatchObject([
    { repairable: false, remedy: expect.stringContaining('plans an update') },
  ]);
});

test('it gains none where another caller of its module would', () => {
  const call = 'module "m" {\n  source = "../m"\n}\n';
  const files = {
    '.git/HEAD': '',
    'east/main.tf': call,
    'west/main.tf': hcl(call, readerOf('module.m.id')),
    'm/main.tf': hcl(FLUX, 'output "id" {\n  value = azapi_resource.flux.id\n}\n'),
  };
  const path = folder(files);
  expect([write(join(path, 'east')).code, contentsOf(path)]).toEqual([1, files]);
});

test('an azurerm resource gains them whatever reads it', () => {
  const flux =
    'resource "azurerm_kubernetes_cluster_extension" "flux" {\n  extension_type = "microsoft.flux"\n}\n';
  expect(
    repaired({ 'main.tf': hcl(flux, readerOf('azurerm_kubernetes_cluster_extension.flux.id')) })
      .code,
  ).toBe(0);
});
