import { catalogue } from '../../lib/providers';
import { ruleOf } from '../analysis/stacks';

test("a user's rule takes the place of the built-in one with its ID", () => {
  const own = ruleOf('kusto-cluster-writes');
  const { rules } = catalogue.with([own]);
  expect(rules.filter(({ id }) => id === own.id)).toEqual([own]);
  expect(rules).toHaveLength(catalogue.rules.length);
});

test.each([
  ['azurerm_subnet', 'Code="AnotherOperationInProgress"', 'AnotherOperationInProgress'],
  ['azapi_resource', 'anotheroperationinprogress', 'AnotherOperationInProgress'],
  ['azurerm_kusto_script', 'ServiceIsInMaintenance', 'ServiceIsInMaintenance'],
  ['aws_vpc', 'AnotherOperationInProgress', undefined],
  ['kafka_topic', 'java.util.ConcurrentModificationException', undefined],
  ['azurerm_subnet', 'ServiceIsInMaintenance', undefined],
  ['azurerm_subnet', 'context deadline exceeded: AnotherOperationInProgress', undefined],
])('on %s, "%s" passes as %s', (type, message, text) => {
  expect(catalogue.transientIn(message, type)).toBe(text);
});

test("a user's error holds on every provider, in any script and across lines", () => {
  const own = catalogue.with([{ ...ruleOf('r'), retryOn: ['сервер занят'] }]);
  expect(own.transientIn('Сервер\n  занят.', 'kafka_topic')).toBe('сервер занят');
  expect(own.transientIn('No such topic', 'kafka_topic')).toBeUndefined();
});
