import { Forecast } from '../../../lib/gate/plan/forecast';
import { Rulebook } from '../../../lib/gate/schedule/rulebook';
import { catalogue } from '../../../lib/providers';
import { change } from '../requests';

const connection = () => ({ id: '', settings: new Map() });
const nothingDeclared = { mayHave: () => false, mayHavePrerequisite: () => false };
const endpoint = (name) =>
  change('azurerm_kusto_cluster_managed_private_endpoint', null, {
    name,
    resource_group_name: 'rg',
    cluster_name: 'logs',
  });

test('two changes on one parent need the plan, and one that is planned twice does not', () => {
  const forecast = new Forecast(new Rulebook(catalogue, {}, 1, nothingDeclared));
  const [planning, applying] = [connection(), connection()];
  expect([
    forecast.needsPlan(endpoint('a'), planning),
    forecast.needsPlan(endpoint('a'), applying),
    forecast.needsPlan(endpoint('b'), applying),
  ]).toEqual([false, false, true]);
});
