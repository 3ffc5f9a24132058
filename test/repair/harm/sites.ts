// Kusto clusters whose endpoint `live` has something downstream that an edge could harm.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { DataAzurermKustoCluster } from '@cdktf/provider-azurerm/lib/data-azurerm-kusto-cluster';
import type { KustoClusterManagedPrivateEndpoint } from '@cdktf/provider-azurerm/lib/kusto-cluster-managed-private-endpoint';
import { VirtualNetwork } from '@cdktf/provider-azurerm/lib/virtual-network';
import { type App, TerraformHclModule, type TerraformStack } from 'cdktf';
import { KustoManagedEndpointSet } from 'cdktf-safe-order';
import { RESOURCE_GROUP as resourceGroupName, storageAccountId } from '../../support';

export const MODULES = join(__dirname, 'modules');

export function callModule(stack: TerraformStack, id: string, name: string, options: object) {
  const folder = join((stack.node.root as App).outdir, 'stacks', stack.node.id);
  cpSync(MODULES, join(folder, 'modules'), { recursive: true });
  return new TerraformHclModule(stack, id, {
    source: `./modules/${name}`,
    skipAssetCreationFromLocalModules: true,
    ...options,
  });
}

type Downstream = (
  stack: TerraformStack,
  name: string,
  live: KustoClusterManagedPrivateEndpoint,
) => unknown;

/** By the name of the cluster. */
export const SITES = {
  module: (stack, name, live) =>
    callModule(stack, 'app', 'network', { dependsOn: [live], variables: { name } }),

  condition(stack, name, live) {
    const found = new DataAzurermKustoCluster(stack, 'checked', {
      name: live.clusterName,
      resourceGroupName,
      lifecycle: { postcondition: [{ condition: '${self.uri != ""}', errorMessage: 'No URI.' }] },
    });
    const addressSpace = ['10.0.0.0/16'];
    const { location } = found;
    new VirtualNetwork(stack, 'network', { name, resourceGroupName, location, addressSpace });
  },

  successor: (stack, _, live) =>
    callModule(stack, 'reader', 'successor', { variables: { name: live.id } }),
} satisfies Record<string, Downstream>;

/** @param targets the storage account of each endpoint, by key */
export function declareSite(
  stack: TerraformStack,
  name: string,
  targets: Record<string, string>,
  downstream: Downstream = SITES[name],
  props = {},
) {
  const cluster = { name, resourceGroupName };
  const set = new KustoManagedEndpointSet(stack, `${name}-links`, { cluster, ...props });
  for (const [key, account] of Object.entries(targets)) {
    set.addStorageAccount(key, { id: storageAccountId(account) });
  }
  downstream(stack, name, set.endpoints.live);
  return set;
}

/** The endpoints before a change that adds one, and replaces one that sorts ahead of `live`. */
export const BEFORE = { early: 'first', live: 'live' };
export const AFTER = { added: 'added', early: 'second', live: 'live' };
