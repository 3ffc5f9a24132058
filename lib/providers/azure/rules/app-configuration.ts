import type { Rule } from '../../../hazards/rule';
import { needsDeployerGrant, roles } from '../shared/grants';
import { azurerm } from '../../shared/reports';
import { each } from '../../shared/selectors';

export const appConfigurationRules: readonly Rule[] = [
  {
    id: 'app-configuration-role-before-keys',
    severity: 'warning',
    cause:
      "Keys and features wait for the deployer's data role while they hold Terraform's parallel slots, so the role may never get one, and a destroy may remove it first.",
    error: 'Forbidden',
    otherErrors: ['permission to be propagated', 'error response cannot be parsed', 'Status=403'],
    remedy: 'Add the App Configuration Data Owner assignment to depends_on. No delay is needed.',
    reports: azurerm(13229, 13502, 23858, 20324, 21337),
    checks: [
      ...needsDeployerGrant(
        each(
          ['azurerm_app_configuration_key', 'azurerm_app_configuration_feature'],
          'configuration_store_id',
        ),
        roles(/^App Configuration Data Owner$/i),
      ),
    ],
  },
];
