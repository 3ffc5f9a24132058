import type { Rule } from '../planner/rule';
import { aksRules } from './azure/rules/aks';
import { apiManagementRules } from './azure/rules/api-management';
import { appConfigurationRules } from './azure/rules/app-configuration';
import { appServiceRules } from './azure/rules/app-service';
import { backupRules } from './azure/rules/backup';
import { cognitiveServicesRules } from './azure/rules/cognitive-services';
import { computeRules } from './azure/rules/compute';
import { containerAppsRules } from './azure/rules/container-apps';
import { cosmosDbRules } from './azure/rules/cosmos-db';
import { eventGridRules } from './azure/rules/event-grid';
import { firewallRules } from './azure/rules/firewall';
import { frontDoorRules } from './azure/rules/front-door';
import { gatewayRules } from './azure/rules/gateways';
import { keyVaultRules } from './azure/rules/key-vault';
import { kustoClusterWrites } from './azure/rules/kusto';
import { maasRules } from './maas/rules';
import { machineLearningRules } from './azure/rules/machine-learning';
import { managedIdentityRules } from './azure/rules/managed-identity';
import { managementLockRules } from './azure/rules/management-locks';
import { monitorRules } from './azure/rules/monitor';
import { mysqlRules } from './azure/rules/mysql';
import { nginxRules } from './azure/rules/nginx';
import { postgresqlRules } from './azure/rules/postgresql';
import { privateLinkRules } from './azure/rules/private-link';
import { redisRules } from './azure/rules/redis';
import { searchRules } from './azure/rules/search';
import { sentinelRules } from './azure/rules/sentinel';
import { signalRRules } from './azure/rules/signalr';
import { sqlRules } from './azure/rules/sql';
import { storageRules } from './azure/rules/storage';
import { synapseRules } from './azure/rules/synapse';
import { virtualNetworkRules } from './azure/rules/virtual-networks';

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
