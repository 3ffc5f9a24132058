import { Inventory } from '../../lib/hazards/inventory';
import { propose } from '../../lib/repair/propose';
import { proposeForStacks } from '../../lib/repair/between-stacks';
import { estatesOfJson } from '../support/estates';
import { builtInRules, providers } from '../../lib/providers';
import {
  azurerm,
  documentOf,
  identity,
  idOf,
  inGroup,
  many,
  role,
  SOMEBODY_ELSE,
  subnet,
} from './case';
import type { Stack } from './case';

const inventoriesOf = (stacks: Record<string, Stack>) =>
  Inventory.ofStacks(
    estatesOfJson(
      Object.fromEntries(Object.entries(stacks).map(([name, stack]) => [name, documentOf(stack)])),
    ),
    providers,
  );

const rulesBetween = (stacks: Record<string, Stack>, order: [string, string[]][] = []) =>
  proposeForStacks(inventoriesOf(stacks), new Map(order), builtInRules).findings.map(
    ({ rule }) => rule,
  );

test.each([
  [
    'vnet-subnet-writes-across-stacks',
    'azurerm_subnet',
    { ...inGroup, virtual_network_name: 'net' },
  ],
  [
    'federated-credentials',
    'azurerm_federated_identity_credential',
    { parent_id: idOf('ManagedIdentity/userAssignedIdentities/ci') },
  ],
  [
    'cosmos-role-writes',
    'azurerm_cosmosdb_sql_role_assignment',
    { ...inGroup, account_name: 'cosmos' },
  ],
  [
    'cognitive-account-children',
    'azurerm_cognitive_deployment',
    { cognitive_account_id: idOf('CognitiveServices/accounts/ai') },
  ],
  [
    'postgres-flexible-server-children',
    'azurerm_postgresql_flexible_server_database',
    { server_id: idOf('DBforPostgreSQL/flexibleServers/db') },
  ],
])("%s: the provider's lock protects one stack, but not two", (rule, type, body) => {
  const [together] = inventoriesOf({ both: many(2, type, body) });
  const apart = { a: many(1, type, body), b: many(1, type, body) };

  expect(propose(together, builtInRules).findings).toEqual([]);
  expect(rulesBetween(apart)).toEqual([rule]);
  expect(rulesBetween(apart, [['b', ['a']]])).toEqual([]);
});

test.each(['4.81.0', '5.2.0'])(
  "with azurerm %s, a peering is kept apart from another stack's subnet",
  (version) => {
    const stacks = (remote: string) => ({
      hub: { ...azurerm(version), ...subnet('shared', 'hub') },
      spoke: {
        ...azurerm(version),
        'azurerm_virtual_network_peering.toHub': {
          ...inGroup,
          virtual_network_name: 'spoke',
          remote_virtual_network_id: idOf(`Network/virtualNetworks/${remote}`),
        },
      },
    });
    expect(rulesBetween(stacks('hub'))).toEqual(['vnet-peering-during-subnet-writes']);
    expect(rulesBetween(stacks('elsewhere'))).toEqual([]);
  },
);

test('a grant is matched with an identity that another stack declares', () => {
  const read = (output: string) =>
    `\${data.terraform_remote_state.cross-stack-reference-input-shared.outputs.${output}}`;
  const findingsFor = (principal: string) => {
    const [, apps] = inventoriesOf({
      shared: {
        ...identity,
        'output.id': { value: '@identity' },
        'output.principal': { value: '@identity.principal_id' },
      },
      apps: {
        'data.terraform_remote_state.cross-stack-reference-input-shared': {},
        ...role('pull', 'AcrPull', principal, idOf('ContainerRegistry/registries/images')),
        'azurerm_container_app.app': {
          registry: { server: 'images.azurecr.io', identity: read('id') },
        },
      },
    });
    return propose(apps, builtInRules).findings.map(({ rule }) => rule);
  };
  expect(findingsFor(read('principal'))).toEqual(['acr-pull-before-container-app']);
  expect(findingsFor(SOMEBODY_ELSE)).toEqual([]);
});
