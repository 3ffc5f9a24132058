import { mustFollow, needsTimeout, type Rule } from '../../../hazards/rule';
import { azurerm } from '../../shared/reports';
import { allowsLessThanAnHour, byId, each, onlyIf } from '../../shared/selectors';

const originGroup = byId('cdn_frontdoor_origin_group_id');

export const frontDoorRules: readonly Rule[] = [
  {
    id: 'front-door-origin-before-route',
    severity: 'error',
    cause: 'Front Door refuses a route or rule whose origin group has no enabled origin yet.',
    error: 'at least one enabled origin is created under the origin group',
    remedy: "List the origins in a route's cdn_frontdoor_origin_ids, or in a rule's depends_on.",
    reports: [
      ...azurerm(29350, 15140),
      'Azure/bicep-types-az#1923',
      'Azure/azure-quickstart-templates#8981',
    ],
    checks: [
      mustFollow({
        dependents: {
          // One origin is enough, and a route that lists any waits for it.
          azurerm_cdn_frontdoor_route: onlyIf(
            (route) => !route.has('cdn_frontdoor_origin_ids'),
            originGroup,
          ),
          azurerm_cdn_frontdoor_rule: [
            'actions.route_configuration_override_action.cdn_frontdoor_origin_group_id',
            'actions.route_configuration_override.origin_group.cdn_frontdoor_origin_group_id',
          ],
        },
        prerequisites: {
          azurerm_cdn_frontdoor_origin: onlyIf(
            (origin) => origin.flag('enabled') !== false,
            originGroup,
          ),
        },
        reverseIsSafe: true,
        oneIsEnough: true,
      }),
    ],
  },
  {
    id: 'front-door-timeouts',
    severity: 'warning',
    cause:
      'A Front Door change can take longer to spread than the 30 minutes that the provider allows before 4.72.0.',
    error: 'context deadline exceeded',
    remedy:
      'Require azurerm 4.72.0 or later, or set its defaults yourself: 4h to create and update, 6h to delete.',
    precaution: true,
    reports: azurerm(30997, 31647, 32980),
    checks: [
      needsTimeout({
        resources: each(
          [
            'azurerm_cdn_frontdoor_route',
            'azurerm_cdn_frontdoor_rule',
            'azurerm_cdn_frontdoor_origin',
            'azurerm_cdn_frontdoor_security_policy',
            'azurerm_cdn_frontdoor_custom_domain_association',
          ],
          allowsLessThanAnHour('create', 'update', 'delete'),
        ),
        timeouts: { create: '4h', update: '4h', delete: '6h' },
        versions: { before: '4.72.0' },
      }),
    ],
  },
];
