import { dirname } from 'node:path';
import { Declared } from '../../../lib/gate/schedule/declared';
import { Rulebook } from '../../../lib/gate/schedule/rulebook';
import { catalogue } from '../../../lib/providers';
import { ModuleReader } from '../../../lib/sources/module-reader';
import { sourceStack } from '../../../lib/sources/source-stack';
import { file } from '../../cli/harness';
import { change } from '../requests';

const TYPE = 'azurerm_kusto_cluster_managed_private_endpoint';
const VALUES = { name: 'a', resource_group_name: 'rg', cluster_name: 'logs' };
const endpoint = (group = '"rg"') =>
  `resource "${TYPE}" "a" {\nname = "a"\ncluster_name = "logs"\nresource_group_name = ${group}\n}\n`;
const GROUP = 'resource "azurerm_resource_group" "a" {\nname = "rg"\n}\n';

function needsPlan(hcl, request = change(TYPE, null, VALUES)) {
  const folder = hcl && dirname(file(hcl, 'main.tf'));
  const reading = { reader: new ModuleReader(), variables: [] };
  const declared = new Declared(
    () => folder && sourceStack({ name: folder, folder }, reading).estate,
  );
  const via = { id: '', settings: new Map() };
  return new Rulebook(catalogue, {}, 1, declared).judge(request, via).needsPlan;
}

test.each([
  ['nothing that it could name is declared', false, endpoint()],
  ['it refers to its group', false, GROUP + endpoint('azurerm_resource_group.a.name')],
  ['a data source is read beforehand', false, `${endpoint()}data "x_look" "a" {}`],
  ['it spells the name of a group', true, GROUP + endpoint()],
  ['the source is not known', true, undefined],
  ['a generic resource may be its group', true, `${endpoint()}resource "azapi_resource" "a" {}`],
  [
    'a later plan could not be made',
    true,
    `${endpoint()}locals { id = ${TYPE}.a.id }\ndata "x_look" "a" { id = local.id }`,
  ],
])('where %s, a create needs the plan: %s', (_, expected, hcl) => {
  expect(needsPlan(hcl)).toBe(expected);
});

test('a delete needs it whatever is declared, since what names its object may be gone too', () => {
  expect(needsPlan(endpoint(), change(TYPE, VALUES, null))).toBe(true);
});
