import { after } from '../case';
import type { Case } from '../case';

const two = (type: string, body: object, second: object = {}) => ({
  [`${type}.one`]: body,
  [`${type}.two`]: { ...body, ...second },
});

const vault = (type: string, argument: string): Case => ({
  rule: 'vault-shared-lists',
  title: `two of ${type}, through two provider configurations`,
  stack: two(type, { [argument]: 'a' }, { provider: 'vault.other' }),
  repair: ['two -> one'],
  nearMisses: {
    'one configuration, which has a lock': { two: { provider: null } },
    'another parent': { two: { [argument]: 'b' } },
  },
});

export const smallProviders: Case[] = [
  vault('vault_identity_group_member_entity_ids', 'group_id'),
  vault('vault_identity_entity_policies', 'entity_id'),
  vault('vault_identity_oidc_key_allowed_client_id', 'key_name'),
  {
    rule: 'consul-attachments',
    title: 'a policy and a role on one token',
    stack: {
      'consul_acl_token.token': {},
      'consul_acl_token_policy_attachment.policy': { token_id: '@token' },
      'consul_acl_token_role_attachment.role': { token_id: '@token' },
    },
    repair: ['role -> policy'],
    nearMisses: { 'another token': { role: { token_id: 'other' } } },
  },
  {
    rule: 'auth0-trigger-actions',
    title: 'two actions on one trigger',
    stack: two('auth0_trigger_action', { trigger: 'post-login' }),
    repair: ['two -> one'],
    nearMisses: { 'another trigger': { two: { trigger: 'pre-user-registration' } } },
  },
  {
    rule: 'helm-webhook-before-charts',
    title: 'a chart beside the load balancer controller',
    stack: {
      'helm_release.controller': { chart: 'eks/aws-load-balancer-controller' },
      'helm_release.app': { chart: 'external-secrets' },
    },
    repair: ['app -> controller'],
    nearMisses: {
      'the other order': { controller: after('app') },
      'another cluster': { app: { provider: 'helm.other' } },
      'a chart that the controller needs': { app: { chart: 'cilium' } },
      'no webhook': {
        controller: { set: [{ name: 'enableServiceMutatorWebhook', value: 'false' }] },
      },
    },
  },
  {
    rule: 'openstack-subnet-before-server',
    title: 'servers that know only the network',
    stack: {
      'openstack_networking_network_v2.net': { name: 'lab' },
      'openstack_networking_subnet_v2.subnet': { network_id: '@net' },
      'openstack_compute_instance_v2.by_id': { network: { uuid: '@net' } },
      'openstack_compute_instance_v2.by_name': { network: { name: '@net.name' } },
    },
    repair: ['by_id -> subnet', 'by_name -> subnet'],
    nearMisses: { "another network's subnet": { subnet: { network_id: 'other' } } },
  },
  {
    rule: 'proxmox-clones',
    title: 'two clones of one template',
    stack: two('proxmox_virtual_environment_vm', { clone: { vm_id: 9000 } }),
    repair: ['two -> one'],
    nearMisses: {
      'another template': { two: { clone: { vm_id: 9001 } } },
      retries: { two: { clone: { vm_id: 9000, retries: 5 } } },
    },
  },
];
