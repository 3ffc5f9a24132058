import { mustFollow, type Rule } from '../../../hazards/rule';
import { azurerm } from '../../shared/reports';
import { each } from '../../shared/selectors';

const ALERT_RULES = [
  'anomaly_built_in',
  'anomaly_duplicate',
  'fusion',
  'machine_learning_behavior_analytics',
  'ms_security_incident',
  'nrt',
  'scheduled',
  'threat_intelligence',
].map((kind) => `azurerm_sentinel_alert_rule_${kind}`);

const CONNECTORS = [
  'aws_cloud_trail',
  'aws_s3',
  'azure_active_directory',
  'azure_advanced_threat_protection',
  'azure_security_center',
  'dynamics_365',
  'iot',
  'microsoft_cloud_app_security',
  'microsoft_defender_advanced_threat_protection',
  'microsoft_threat_intelligence',
  'microsoft_threat_protection',
  'office_365',
  'office_365_project',
  'office_atp',
  'office_irm',
  'office_power_bi',
  'threat_intelligence',
  'threat_intelligence_taxii',
].map((kind) => `azurerm_sentinel_data_connector_${kind}`);

export const sentinelRules: readonly Rule[] = [
  {
    id: 'sentinel-onboarding-first',
    severity: 'error',
    cause:
      'Sentinel refuses rules, connectors and watchlists until their workspace has been onboarded.',
    error: 'is not onboarded to Microsoft Sentinel',
    otherErrors: ["Couldn't find workspaceMetadata"],
    remedy:
      'Take the workspace ID from the onboarding resource, or add that resource to depends_on.',
    reports: azurerm(20661, 11128, 26958),
    checks: [
      mustFollow({
        dependents: {
          ...each(
            [
              ...ALERT_RULES,
              ...CONNECTORS,
              'azurerm_sentinel_automation_rule',
              'azurerm_sentinel_watchlist',
            ],
            'log_analytics_workspace_id',
          ),
          ...each(
            ['azurerm_sentinel_metadata', 'azurerm_sentinel_threat_intelligence_indicator'],
            'workspace_id',
          ),
        },
        prerequisites: {
          azurerm_sentinel_log_analytics_workspace_onboarding: 'workspace_id',
        },
      }),
    ],
  },
];
