import type { Rule } from '../graph/rule';
import { aksRules } from './aks';
import { apiManagementRules } from './api-management';
import { appConfigurationRules } from './app-configuration';
import { appServiceRules } from './app-service';
import { backupRules } from './backup';
import { cognitiveServicesRules } from './cognitive-services';
import { computeRules } from './compute';
import { containerAppsRules } from './container-apps';
import { cosmosDbRules } from './cosmos-db';
import { eventGridRules } from './event-grid';
import { firewallRules } from './firewall';
import { frontDoorRules } from './front-door';
import { gatewayRules } from './gateways';
import { keyVaultRules } from './key-vault';
import { kustoClusterWrites } from './kusto';
import { maasRules } from './maas';
import { machineLearningRules } from './machine-learning';
import { managedIdentityRules } from './managed-identity';
import { managementLockRules } from './management-locks';
import { monitorRules } from './monitor';
import { mysqlRules } from './mysql';
import { nginxRules } from './nginx';
import { postgresqlRules } from './postgresql';
import { privateLinkRules } from './private-link';
import { redisRules } from './redis';
import { searchRules } from './search';
import { sentinelRules } from './sentinel';
import { signalRRules } from './signalr';
import { sqlRules } from './sql';
import { storageRules } from './storage';
import { synapseRules } from './synapse';
import { virtualNetworkRules } from './virtual-networks';

/** Every hazard that `SafeOrdering` and `safe-order` look for. */
export const builtInRules: readonly Rule[] = [
  ...aksRules,
  ...apiManagementRules,
  ...appConfigurationRules,
  ...appServiceRules,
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
  ...maasRules,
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
  ...virtualNetworkRules,
];
