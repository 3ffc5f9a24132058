// What the AKS and Kusto constructs keep to.
import { after, identity, idOf, inGroup, many, named, role, subnet } from '../case';
import type { Case } from '../case';

const POOL = 'azurerm_kubernetes_cluster_node_pool';
const EXTENSION = 'azurerm_kubernetes_cluster_extension';
const CONFIGURATION = 'azurerm_kubernetes_flux_configuration';

const cluster = idOf('ContainerService/managedClusters/aks');
const other = `${cluster}2`;
const inCluster = { kubernetes_cluster_id: cluster };
const onCluster = { cluster_id: cluster };
const flux = { ...onCluster, extension_type: 'microsoft.flux' };
const createsFirst = { lifecycle: { create_before_destroy: true } };
const task = (name: string, trigger: string, parent = cluster) => ({
  triggers: { task: name, [trigger]: parent },
});

const nameTwice = (type: string, body: object): Case => ({
  rule: 'duplicate-name',
  title: `two of ${type}`,
  stack: { [`${type}.a`]: { ...body, name: 'logs' }, [`${type}.b`]: { ...body, name: 'Logs' } },
  onlyReports: ['a', 'b'],
  nearMisses: { 'two names': { b: { name: 'metrics' } } },
});

const afterWait = (title: string, type: string, body: object, name: string, more = {}): Case => ({
  rule: 'wait-until-idle-first',
  title,
  needs: 'null',
  stack: {
    'null_resource.wait': { ...task(name, 'parent_id'), ...more },
    [`${type}.first`]: { ...body, ...more },
  },
  repair: ['first -> wait'],
  nearMisses: { 'a wait for another cluster': { wait: task(name, 'parent_id', other) } },
});

export const aksOperations: Case[] = [
  {
    rule: 'aks-extensions-take-turns',
    title: 'two extensions',
    stack: many(2, EXTENSION, onCluster),
    repair: ['n02 -> n01'],
    nearMisses: { 'two clusters': { n02: { cluster_id: other } } },
  },
  {
    rule: 'aks-extensions-after-pools',
    title: 'an extension beside a pool',
    stack: { [`${POOL}.pool`]: inCluster, [`${EXTENSION}.dapr`]: onCluster },
    repair: ['dapr -> pool'],
    nearMisses: { 'the opposite order': { pool: after('dapr') } },
  },
  {
    rule: 'flux-configurations-after-extension',
    title: 'a configuration beside its extension',
    stack: {
      [`${EXTENSION}.flux`]: flux,
      [`${CONFIGURATION}.apps`]: { ...onCluster, git_repository: {} },
    },
    repair: ['apps -> flux'],
    nearMisses: { 'another extension': { flux: { extension_type: 'microsoft.dapr' } } },
  },
  {
    rule: 'aks-authorized-ranges-last',
    title: 'ranges beside a pool',
    needs: 'null',
    stack: {
      [`${POOL}.pool`]: inCluster,
      'null_resource.ranges': task('aks-authorized-ip-ranges', 'cluster_id'),
    },
    repair: ['pool -> ranges'],
    nearMisses: { "another cluster's pool": { pool: { kubernetes_cluster_id: other } } },
  },
  {
    rule: 'aks-extensions-after-pools',
    title: 'an extension beside a pool that grows',
    needs: 'null',
    stack: {
      [`${EXTENSION}.flux`]: flux,
      'null_resource.size': task('keep-pool-sizes', 'cluster_id'),
    },
    repair: ['flux -> size'],
    nearMisses: { "another cluster's extension": { flux: { cluster_id: other } } },
  },
  afterWait('a pool', POOL, inCluster, 'wait-until-idle'),
  afterWait('a pool that is created first', POOL, inCluster, 'wait-until-idle', createsFirst),
  afterWait('an extension', EXTENSION, onCluster, 'wait-until-idle-for-extensions'),
  {
    rule: 'approvals-take-turns',
    title: 'two approvals',
    needs: 'null',
    stack: many(2, 'null_resource', task('approve-connection', 'target_id')),
    repair: ['n02 -> n01'],
    nearMisses: { 'two targets': { n02: task('approve-connection', 'target_id', other) } },
  },
  nameTwice(POOL, inCluster),
  nameTwice(EXTENSION, onCluster),
  nameTwice(CONFIGURATION, onCluster),
  nameTwice('azurerm_kusto_cluster_managed_private_endpoint', { ...inGroup, cluster_name: 'logs' }),
  {
    rule: 'one-flux-extension',
    title: 'two Flux extensions',
    stack: many(2, EXTENSION, flux),
    onlyReports: ['n01', 'n02'],
    nearMisses: { 'two clusters': { n02: { cluster_id: other } } },
  },
  {
    rule: 'aks-identity-roles-before-cluster',
    title: 'an automatic cluster',
    needs: 'azurerm 5',
    stack: {
      ...identity,
      ...subnet('nodes'),
      ...role('grant', 'Network Contributor', '@identity.principal_id', '@net'),
      'azurerm_kubernetes_automatic_cluster.aks': {
        ...named('aks'),
        identity: { identity_ids: ['@identity'] },
        hosted_system: { node_subnet_id: '@nodes' },
      },
    },
    repair: ['aks -> grant'],
    nearMisses: { 'a network that AKS makes': { aks: { hosted_system: null } } },
  },
];
