import { type Rule, takesTurns } from '../../../hazards/rule';
import { inTurns } from '../../shared/remedies';
import { azurerm } from '../../shared/reports';
import { each } from '../../shared/selectors';
import { ANOTHER_OPERATION } from '../shared/conflicts';

export const nginxRules: readonly Rule[] = [
  {
    id: 'nginx-deployment-children',
    severity: 'error',
    cause:
      'An NGINX deployment changes one certificate or configuration at a time, and the provider neither locks it nor retries.',
    error: 'AnotherOperationInProgress',
    retryOn: ANOTHER_OPERATION,
    remedy: inTurns('the certificates and the configuration'),
    reports: azurerm(26635),
    checks: [
      takesTurns({
        members: each(
          ['azurerm_nginx_certificate', 'azurerm_nginx_configuration'],
          'nginx_deployment_id',
        ),
      }),
    ],
  },
];
