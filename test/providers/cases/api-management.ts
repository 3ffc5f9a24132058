import { identity, idOf, inGroup, named, ownIdentity, principalOf, subnet } from '../case';
import type { Case, Stack } from '../case';

const service = (more = {}): Stack => ({
  'azurerm_api_management.apim': { ...named('apim'), ...ownIdentity, ...more },
});
const inService = { ...inGroup, api_management_name: '@apim.name' };
const certificate = { key_vault_certificate_id: 'https://vault.vault.azure.net/secrets/tls' };
const imports = (content_value: string) => ({ ...inService, import: { content_value } });

export const apiManagement: Case[] = [
  {
    rule: 'apim-disable-public-access',
    title: 'a service that is born private',
    stack: service({ public_network_access_enabled: false }),
    onlyReports: ['apim'],
    nearMisses: { 'public access': { apim: { public_network_access_enabled: true } } },
  },
  {
    rule: 'apim-policy-references',
    title: 'a policy and a backend that mention things by name',
    stack: {
      ...service(),
      'azurerm_api_management_named_value.key': { ...inService, display_name: 'api-key' },
      'azurerm_api_management_named_value.region': { ...inService, display_name: 'region' },
      'azurerm_api_management_named_value.unused': { ...inService, display_name: 'unused' },
      'azurerm_api_management_backend.backend': {
        ...inService,
        name: 'orders',
        credentials: { header: { 'x-key': '{{api-key}}' } },
      },
      'azurerm_api_management_policy_fragment.fragment': {
        api_management_id: '@apim',
        name: 'cors',
        value: '<fragment>{{region}}</fragment>',
      },
      'azurerm_api_management_api_policy.policy': {
        ...inService,
        xml_content:
          '<set-backend-service backend-id="orders" /><include-fragment fragment-id="cors" />',
      },
    },
    repair: ['backend -> key', 'fragment -> region', 'policy -> backend', 'policy -> fragment'],
    nearMisses: {
      'references in the text': {
        backend: { credentials: { header: { 'x-key': '{{@key.display_name}}' } } },
        fragment: { value: '<fragment>{{@region.display_name}}</fragment>' },
        policy: { xml_content: '<set-backend-service backend-id="@backend.name" />' },
      },
      'the same names in another service': {
        key: { api_management_name: 'other' },
        region: { api_management_name: 'other' },
        policy: { api_management_name: 'third' },
      },
    },
  },
  {
    rule: 'apim-subscriptions',
    title: 'two subscriptions to one product',
    stack: {
      ...service(),
      'azurerm_api_management_product.gold': { ...inService, product_id: 'gold' },
      'azurerm_api_management_subscription.a': { ...inService, product_id: '@gold' },
      'azurerm_api_management_subscription.b': {
        ...inService,
        product_id: idOf('ApiManagement/service/apim/products/gold'),
      },
    },
    repair: ['b -> a'],
    nearMisses: { 'two products': { gold: { product_id: 'silver' } } },
  },
  {
    rule: 'apim-subnet-nsg',
    title: 'a service in a subnet',
    stack: {
      ...subnet('apis'),
      ...service({ virtual_network_configuration: { subnet_id: '@apis' } }),
      'azurerm_network_security_group.group': named('group'),
      'azurerm_network_security_rule.port': {
        ...inGroup,
        network_security_group_name: '@group.name',
      },
      'azurerm_subnet_network_security_group_association.secured': {
        subnet_id: '@apis',
        network_security_group_id: '@group',
      },
    },
    repair: ['apim -> port', 'apim -> secured'],
    nearMisses: {
      "another subnet's group": { ...subnet('other'), secured: { subnet_id: '@other' } },
    },
  },
  {
    rule: 'apim-key-vault-hostname',
    title: 'an inline host name that the own identity reads',
    stack: service({ hostname_configuration: { proxy: certificate } }),
    onlyReports: ['apim'],
    nearMisses: {
      'a user-assigned identity': {
        ...identity,
        apim: {
          hostname_configuration: {
            proxy: { ...certificate, ssl_keyvault_identity_client_id: '@identity.client_id' },
          },
        },
      },
    },
  },
  {
    rule: 'apim-key-vault-hostname',
    title: 'a custom domain beside its grant',
    stack: {
      ...service(),
      'azurerm_key_vault.vault': named('vault'),
      'azurerm_key_vault_access_policy.grant': {
        key_vault_id: '@vault',
        object_id: principalOf('apim'),
      },
      'azurerm_api_management_custom_domain.domain': {
        api_management_id: '@apim',
        gateway: certificate,
      },
    },
    repair: ['domain -> grant'],
    nearMisses: { 'a grant on another vault': { vault: named('other') } },
  },
  {
    rule: 'apim-apis-sharing-tags',
    title: 'a JSON and a YAML definition with one tag',
    stack: {
      ...service(),
      'azurerm_api_management_api.a': imports('{"paths":{"/a":{"get":{"tags":["pets","cats"]}}}}'),
      'azurerm_api_management_api.b': imports(
        'paths:\n  /b:\n    get:\n      tags:\n        - pets\n',
      ),
      'azurerm_api_management_api.c': imports('{"paths":{"/c":{"get":{"tags":["stock"]}}}}'),
    },
    repair: ['b -> a'],
    nearMisses: { 'different tags': { a: imports('{"paths":{"/a":{"get":{"tags":["cats"]}}}}') } },
  },
];
