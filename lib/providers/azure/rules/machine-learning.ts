import { type Rule, takesTurns } from '../../../hazards/rule';
import { inTurns } from '../../shared/remedies';
import { reportsIn } from '../../shared/reports';
import { each } from '../../shared/selectors';

export const machineLearningRules: readonly Rule[] = [
  {
    id: 'machine-learning-outbound-rules',
    severity: 'warning',
    cause:
      "Outbound rules that are written together to a workspace's managed network can remove each other without an error.",
    remedy: inTurns('the outbound rules of one workspace'),
    reports: reportsIn('Azure/terraform-provider-azapi', 453, 720),
    checks: [
      takesTurns({
        members: each(
          [
            'azurerm_machine_learning_workspace_network_outbound_rule_fqdn',
            'azurerm_machine_learning_workspace_network_outbound_rule_private_endpoint',
            'azurerm_machine_learning_workspace_network_outbound_rule_service_tag',
          ],
          'workspace_id',
        ),
      }),
    ],
  },
];
