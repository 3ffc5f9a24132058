import type { Rule } from '../../hazards/rule';
import type { Provider } from '../../hazards/provider';
import { azapiEquivalents } from './azapi/present';
import { azapiSafeguards } from './azapi/safeguards';
import { azureIdentity } from './identity';
import { azureSignIn } from './sign-in';
import { enclosingOfType } from './ids';
import { aksNodePoolsSharedVnet, aksNodePoolSubnetQueue } from './rules/aks-node-pools';
import { aksOperationRules } from './rules/aks-operations';
import { fallbackRules } from './rules/fallbacks';
import { nameRules } from './rules/names';
import { aksRules } from './rules/aks';
import { apiManagementRules } from './rules/api-management';
import { appConfigurationRules } from './rules/app-configuration';
import { appServiceRules } from './rules/app-service';
import { azapiRules } from './rules/azapi';
import { backupRules } from './rules/backup';
import { cognitiveServicesRules } from './rules/cognitive-services';
import { computeRules } from './rules/compute';
import { transientConflicts } from './rules/conflicts';
import { containerAppsRules } from './rules/container-apps';
import { cosmosDbRules } from './rules/cosmos-db';
import { eventGridRules } from './rules/event-grid';
import { firewallRules } from './rules/firewall';
import { frontDoorRules } from './rules/front-door';
import { gatewayRules } from './rules/gateways';
import { keyVaultRules } from './rules/key-vault';
import { kustoClusterWrites } from './rules/kusto';
import { machineLearningRules } from './rules/machine-learning';
import { managedIdentityRules } from './rules/managed-identity';
import { managementLockRules } from './rules/management-locks';
import { monitorRules } from './rules/monitor';
import { mysqlRules } from './rules/mysql';
import { nginxRules } from './rules/nginx';
import { postgresqlRules } from './rules/postgresql';
import { privateLinkRules } from './rules/private-link';
import { redisRules } from './rules/redis';
import { searchRules } from './rules/search';
import { sentinelRules } from './rules/sentinel';
import { signalRRules } from './rules/signalr';
import { sqlRules } from './rules/sql';
import { storageRules } from './rules/storage';
import { synapseRules } from './rules/synapse';
import { vaultUserRules } from './rules/vault-users';
import { virtualNetworkRules } from './rules/virtual-networks';

const rules: readonly Rule[] = [
  ...aksRules,
  ...aksOperationRules,
  ...fallbackRules,
  ...nameRules,
  ...apiManagementRules,
  ...appConfigurationRules,
  ...appServiceRules,
  ...azapiRules,
  ...backupRules,
  ...cognitiveServicesRules,
  ...computeRules,
  ...containerAppsRules,
  ...cosmosDbRules,
  ...eventGridRules,
  ...firewallRules,
  ...frontDoorRules,
  ...gatewayRules,
  ...keyVaultRules,
  kustoClusterWrites,
  ...machineLearningRules,
  ...managedIdentityRules,
  ...managementLockRules,
  ...monitorRules,
  ...mysqlRules,
  ...nginxRules,
  ...postgresqlRules,
  ...privateLinkRules,
  ...redisRules,
  ...searchRules,
  ...sentinelRules,
  ...signalRRules,
  ...sqlRules,
  ...storageRules,
  ...synapseRules,
  ...vaultUserRules,
  ...virtualNetworkRules,
  transientConflicts,
];

export const azure: Provider = {
  names: ['azurerm', 'azapi'],
  ...azureIdentity,
  rules,
  equivalents: azapiEquivalents,
  safeguardsOf: azapiSafeguards,
  signInOf: azureSignIn,
  enclosing: enclosingOfType,
};

/** Those of the rules that the Azure constructs keep to, with no further call. */
export const azureConstructRules: readonly Rule[] = [
  kustoClusterWrites,
  aksNodePoolSubnetQueue,
  aksNodePoolsSharedVnet,
  ...aksOperationRules,
  ...fallbackRules,
  ...nameRules,
];
