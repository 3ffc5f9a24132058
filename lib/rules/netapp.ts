import { type Rule, takesTurns } from '../graph/rule';
import { azurerm } from './shared/reports';
import { byName } from './shared/selectors';

export const netAppRules: readonly Rule[] = [
  {
    id: 'netapp-volume-creation',
    severity: 'warning',
    cause:
      'NetApp Files can refuse a volume while it is creating another, and the provider does not retry.',
    error: 'Another volume creation is in progress',
    remedy: 'Chain the volumes of the account with depends_on.',
    reports: azurerm(33215),
    checks: [
      takesTurns({
        members: { azurerm_netapp_volume: byName('azurerm_netapp_account', 'account_name') },
      }),
    ],
  },
];
