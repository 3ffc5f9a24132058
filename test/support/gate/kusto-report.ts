// The configuration of the Kusto report: one instance of a module for each cluster and account.
import { RESOURCE_GROUP } from '../arm/ids';
import { seedKustoCluster, storageAccountId } from '../fixtures';
import { succeeded } from '../terraform/process';
import type { Testbed } from '../testbed';

const MODULE = `
variable "cluster" {}
variable "account" {}

resource "azurerm_kusto_cluster_managed_private_endpoint" "this" {
  name                     = var.account
  resource_group_name      = "${RESOURCE_GROUP}"
  cluster_name             = var.cluster
  private_link_resource_id = "${storageAccountId('${var.account}')}"
  group_id                 = "blob"
}
`;

export function kustoReport(clusters: readonly string[], accounts: readonly string[]) {
  return {
    'endpoint/main.tf': MODULE,
    'main.tf': `
provider "azurerm" {
  features {}
}

module "endpoint" {
  source   = "./endpoint"
  for_each = { for pair in setproduct(${JSON.stringify(clusters)}, ${JSON.stringify(accounts)}) : join("-", pair) => pair }
  cluster  = each.value[0]
  account  = each.value[1]
}
`,
  };
}

/** Makes the clusters exist, and declares their endpoints. */
export async function declareKustoReport(
  { arm, workspace }: Pick<Testbed, 'arm' | 'workspace'>,
  clusters: readonly string[],
  accounts: readonly string[],
  moreFiles: Record<string, string | object> = {},
): Promise<void> {
  for (const cluster of clusters) seedKustoCluster(arm, cluster);
  workspace.write({ ...kustoReport(clusters, accounts), ...moreFiles });
  succeeded('get', await workspace.run(['get']));
}
