import type { Resource } from '../../../hazards/resource';
import { keepsApart, type Rule, takesTurns } from '../../../hazards/rule';
import { inTurns } from '../../shared/remedies';
import { azurerm } from '../../shared/reports';
import { endpointTarget } from '../shared/selectors';

const services = {
  azurerm_monitor_private_link_scoped_service: (service: Resource) =>
    service.text('scope_resource_id') ??
    service.idByName('azurerm_monitor_private_link_scope', 'scope_name'),
};

export const monitorRules: readonly Rule[] = [
  {
    id: 'monitor-private-link-scope-services',
    severity: 'warning',
    cause:
      'A private link scope sometimes refuses a service or an endpoint while it is still adding another, and the provider does not retry.',
    error: 'Cannot modify resource while in provisioning state',
    retryOn: ['Cannot modify resource while in provisioning state'],
    remedy: `${inTurns('the services of one scope')} Its private endpoints follow the last.`,
    reports: azurerm(22236),
    checks: [
      takesTurns({ members: services }),
      keepsApart({ later: { azurerm_private_endpoint: endpointTarget }, earlier: services }),
    ],
  },
];
