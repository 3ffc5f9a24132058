import {
  after,
  identity,
  idOf,
  many,
  named,
  ownIdentity,
  principalOf,
  role,
  SOMEBODY_ELSE,
} from '../case';
import type { Case } from '../case';

const EXTENSION = 'azurerm_virtual_machine_extension';
const DISK = 'azurerm_virtual_machine_data_disk_attachment';

const machine = { 'azurerm_linux_virtual_machine.vm': named('vm') };
const onMachine = { virtual_machine_id: '@vm' };
const elsewhere = { virtual_machine_id: idOf('Compute/virtualMachines/other') };
const balancer = {
  'azurerm_lb.lb': named('lb'),
  'azurerm_lb_probe.probe': { name: 'probe', loadbalancer_id: '@lb' },
  'azurerm_lb_backend_address_pool.pool': { name: 'pool', loadbalancer_id: '@lb' },
};
const registry = { ...identity, 'azurerm_container_registry.acr': named('images') };
const pulls = (by: string) => ({
  registry: { server: '@acr.login_server', identity: by },
  template: { container: { image: '@acr.login_server/shop:1' } },
});

export const compute: Case[] = [
  {
    rule: 'data-disks-before-vm-extensions',
    title: 'a script and SQL Server beside a disk',
    stack: {
      ...machine,
      [`${DISK}.disk`]: onMachine,
      [`${EXTENSION}.script`]: onMachine,
      'azurerm_mssql_virtual_machine.sql': onMachine,
    },
    repair: ['script -> disk', 'sql -> disk'],
    nearMisses: { "another machine's disk": { disk: elsewhere } },
  },
  {
    rule: 'data-disks-before-vm-extensions',
    title: 'a script beside a disk',
    stack: { ...machine, [`${DISK}.disk`]: onMachine, [`${EXTENSION}.script`]: onMachine },
    repair: ['script -> disk'],
    noteUnless: { script: { type: 'AzureDiskEncryption' } },
    nearMisses: { 'an agent': { script: { type: 'AzureMonitorLinuxAgent' } } },
  },
  {
    rule: 'vm-concurrent-writes',
    title: 'two extensions and two disks',
    stack: {
      ...machine,
      ...many(2, DISK, onMachine),
      [`${EXTENSION}.a`]: onMachine,
      [`${EXTENSION}.b`]: onMachine,
    },
    repair: ['a -> n01', 'a -> n02', 'b -> a'],
    nearMisses: { 'disks alone, which the provider locks': { a: null, b: elsewhere } },
  },
  {
    rule: 'vm-script-timeout',
    title: 'a script and a command',
    stack: {
      [`${EXTENSION}.script`]: { type: 'CustomScript' },
      'azurerm_virtual_machine_run_command.command': { timeouts: { create: '2h' } },
    },
    repair: ['script create 95m', 'script update 95m', 'command update 95m'],
    nearMisses: { 'an agent': { script: { type: 'AzureMonitorLinuxAgent' }, command: null } },
  },
  {
    rule: 'nic-associations-before-vm',
    title: 'a machine behind a load balancer',
    stack: {
      'azurerm_network_interface.nic': named('nic'),
      'azurerm_network_interface_backend_address_pool_association.pooled': {
        network_interface_id: '@nic',
      },
      'azurerm_network_interface_security_group_association.secured': {
        network_interface_id: '@nic',
      },
      'azurerm_windows_virtual_machine.vm': { network_interface_ids: ['@nic'] },
    },
    repair: ['vm -> pooled', 'vm -> secured'],
    nearMisses: {
      'another interface': {
        vm: { network_interface_ids: [idOf('Network/networkInterfaces/other')] },
      },
      'associations that follow the machine': { pooled: after('vm'), secured: after('vm') },
    },
  },
  {
    rule: 'lb-rule-before-scale-set',
    title: 'scale sets that use a probe and a pool',
    stack: {
      ...balancer,
      'azurerm_lb_rule.rule': { probe_id: '@probe', backend_address_pool_ids: ['@pool'] },
      'azurerm_linux_virtual_machine_scale_set.probed': { health_probe_id: '@probe' },
      'azurerm_orchestrated_virtual_machine_scale_set.pooled': {
        network_interface: {
          ip_configuration: { load_balancer_backend_address_pool_ids: ['@pool'] },
        },
      },
    },
    repair: ['pooled -> rule', 'probed -> rule'],
    nearMisses: {
      'a rule that uses neither': { rule: { probe_id: null, backend_address_pool_ids: [] } },
    },
  },
  {
    rule: 'disk-encryption-set-grant',
    title: 'a disk and a machine',
    stack: {
      'azurerm_disk_encryption_set.set': { ...named('set'), ...ownIdentity },
      ...role(
        'grant',
        'Key Vault Crypto Service Encryption User',
        principalOf('set'),
        idOf('KeyVault/vaults/vault'),
      ),
      'azurerm_managed_disk.disk': { disk_encryption_set_id: '@set' },
      'azurerm_linux_virtual_machine.vm': { os_disk: { disk_encryption_set_id: '@set' } },
    },
    repair: ['disk -> grant', 'vm -> grant'],
    nearMisses: {
      "somebody else's grant": { grant: { principal_id: SOMEBODY_ELSE } },
      'a role that gives no key access': { grant: { role_definition_name: 'Reader' } },
    },
  },
  {
    rule: 'acr-pull-before-container-app',
    title: 'an app and a job that pull with a user-assigned identity',
    stack: {
      ...registry,
      ...role('pull', 'AcrPull', '@identity.principal_id', '@acr'),
      'azurerm_container_app.app': pulls('@identity'),
      'azurerm_container_app_job.job': {
        registry: { server: 'images.azurecr.io', identity: '@identity' },
      },
    },
    repair: ['app -> pull', 'job -> pull'],
    nearMisses: {
      'a role on another registry': { pull: { scope: idOf('ContainerRegistry/registries/other') } },
    },
  },
  {
    rule: 'acr-pull-before-container-app',
    title: 'an app in a new environment',
    stack: {
      ...registry,
      ...role('pull', 'AcrPull', '@identity.principal_id', '@acr'),
      'azurerm_log_analytics_workspace.logs': named('logs'),
      'azurerm_container_app_environment.apps': {
        ...named('apps'),
        log_analytics_workspace_id: '@logs',
      },
      'azurerm_container_app.app': { ...pulls('@identity'), container_app_environment_id: '@apps' },
    },
    repair: ['app -> pull'],
    noteUnless: { app: { container_app_environment_id: idOf('App/managedEnvironments/old') } },
    nearMisses: { 'a role that comes first': { app: after('pull') } },
  },
  {
    rule: 'acr-pull-before-container-app',
    title: 'an app that pulls with its own identity',
    stack: { ...registry, 'azurerm_container_app.app': pulls('System') },
    onlyReports: ['app'],
    nearMisses: {
      'a public image to start with': { app: { template: { container: { image: 'nginx:1' } } } },
    },
  },
  {
    rule: 'vm-concurrent-writes',
    title: 'an extension beside run commands',
    stack: {
      ...machine,
      ...many(2, 'azurerm_virtual_machine_run_command', onMachine),
      [`${EXTENSION}.agent`]: onMachine,
    },
    repair: ['agent -> n01', 'agent -> n02'],
    nearMisses: { 'run commands alone, which Azure runs side by side': { agent: null } },
  },
  {
    rule: 'disk-encryption-set-grant',
    title: 'a confidential machine whose set has a user-assigned identity',
    stack: {
      ...identity,
      'azurerm_disk_encryption_set.set': {
        ...named('set'),
        identity: { type: 'UserAssigned', identity_ids: ['@identity'] },
      },
      ...role(
        'grant',
        'Key Vault Crypto User',
        '@identity.principal_id',
        idOf('KeyVault/vaults/vault'),
      ),
      'azurerm_linux_virtual_machine.vm': { os_disk: { secure_vm_disk_encryption_set_id: '@set' } },
    },
    repair: ['vm -> grant'],
    nearMisses: { 'a set with its own identity': { set: ownIdentity } },
  },
  {
    rule: 'acr-pull-before-container-app',
    title: "an app that pulls with its environment's identity",
    stack: {
      ...registry,
      'azurerm_container_app_environment.apps': { ...named('apps'), ...ownIdentity },
      ...role('pull', 'AcrPull', principalOf('apps'), '@acr'),
      'azurerm_container_app.app': {
        ...pulls('system-environment'),
        container_app_environment_id: '@apps',
      },
    },
    repair: ['app -> pull'],
    nearMisses: { "somebody else's role": { pull: { principal_id: SOMEBODY_ELSE } } },
  },
  {
    rule: 'acr-pull-before-container-app',
    title: 'an identity from a module that cannot be read',
    needs: 'modules',
    stack: {
      'module.puller': { source: 'example/identity/azurerm' },
      'module.other': { source: 'example/identity/azurerm' },
      'azurerm_container_registry.acr': named('images'),
      ...role('pull', 'AcrPull', '@puller.principal_id', '@acr'),
      'azurerm_container_app.app': pulls('@puller.resource_id'),
    },
    repair: ['app -> pull'],
    nearMisses: { "another module's principal": { pull: { principal_id: '@other.principal_id' } } },
  },
  {
    rule: 'data-disks-before-vm-extensions',
    title: 'a script beside a disk',
    stack: {
      'azurerm_virtual_machine_data_disk_attachment.disk': {
        virtual_machine_id: idOf('Compute/virtualMachines/vm'),
      },
      'azurerm_virtual_machine_extension.setup': {
        virtual_machine_id: idOf('Compute/virtualMachines/vm'),
        type: 'CustomScript',
      },
    },
    repair: ['setup -> disk'],
    nearMisses: { 'an agent': { setup: { type: 'AzureMonitorLinuxAgent' } } },
  },
];
