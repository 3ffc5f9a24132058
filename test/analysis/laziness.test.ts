// A check reads only the resources that it could report.
import { mustFollow } from '../../lib/hazards/rule';
import { parentNamedByText } from '../../lib/providers/general/parent-named-by-text';
import { propose } from '../../lib/repair/propose';
import { edgesOf, inventoryOf, jobs, parentOf, planOf, ruleOf } from './stacks';

test('no selector runs while the other side of its check is absent', () => {
  const selector = jest.fn(parentOf);
  const rule = ruleOf(
    'r',
    mustFollow({ dependents: { job: selector }, prerequisites: { report: parentOf } }),
  );
  planOf(jobs('ab'), [rule]);
  expect(selector).not.toHaveBeenCalled();
  planOf({ ...jobs('ab'), 'report.r': { parent: 'p' } }, [rule]);
  expect(selector).toHaveBeenCalledTimes(2);
});

describe('the rule on parents that are named by text', () => {
  const group = { 'azurerm_resource_group.g': { name: 'g' } };
  const networkIn = (name) => ({
    'azurerm_virtual_network.n': { name: 'n', resource_group_name: name },
  });
  const typesExpanded = (blocks) => {
    const inventory = inventoryOf(blocks);
    const instances = jest.spyOn(inventory.estate, 'instances');
    propose(inventory, [parentNamedByText]);
    return instances.mock.calls.flat();
  };

  test('expands no type that refers to its parent', () => {
    expect(typesExpanded({ ...group, ...networkIn('g') })).toContain('azurerm_virtual_network');
    const types = typesExpanded({ ...group, ...networkIn('${azurerm_resource_group.g.name}') });
    expect(types).not.toContain('azurerm_virtual_network');
    expect(types).not.toContain('*');
  });

  test('still finds a generic resource that stands for the parent', () => {
    const network =
      '/subscriptions/s/resourceGroups/g/providers/Microsoft.Network/virtualNetworks/v';
    const type = 'Microsoft.Network/virtualNetworks/subnets@2024-05-01';
    const blocks = {
      'azapi_resource.n': { type, parent_id: network, name: 'n' },
      'azurerm_private_endpoint.e': { subnet_id: `${network}/subnets/n` },
    };
    expect(edgesOf(planOf(blocks, [parentNamedByText]))).toEqual([
      'azurerm_private_endpoint.e -> azapi_resource.n',
    ]);
  });
});
