import { comparableId } from '../ids';
import type { Resource } from '../../../hazards/resource';
import { keepsApart, type Rule, takesTurns } from '../../../hazards/rule';
import { lookup } from '../../shared/lookup';
import { inTurns, LOCKED_QUEUE_REMEDY } from '../../shared/remedies';
import { azurerm } from '../../shared/reports';
import { byId, each } from '../../shared/selectors';
import { ANOTHER_OPERATION } from '../shared/conflicts';

const RULE_GROUP = 'azurerm_firewall_policy_rule_collection_group';

const policy = byId('firewall_policy_id');
const ipGroup = byId('ip_group_id');
const ruleGroupsUsing = lookup({
  [RULE_GROUP]: [
    'application_rule_collection.rule.source_ip_groups',
    'nat_rule_collection.rule.source_ip_groups',
    'network_rule_collection.rule.source_ip_groups',
    'network_rule_collection.rule.destination_ip_groups',
  ],
});

/** Selects the entries of IP groups by the policies that a change to them reaches. */
const entries = {
  azurerm_ip_group_cidr: (entry: Resource) =>
    ruleGroupsUsing(entry, entry.text('ip_group_id')).flatMap(policy),
};

export const firewallRules: readonly Rule[] = [
  {
    id: 'firewall-policy-rule-group-queue',
    severity: 'warning',
    cause:
      'A firewall policy takes one change at a time, each for minutes. Rule collection groups and firewalls wait for a lock in the provider while their timeouts run; other stacks and aliases get AnotherOperationInProgress.',
    error: 'context deadline exceeded',
    otherErrors: ['FirewallPolicyUpdateFailed'],
    retryOn: [
      ...ANOTHER_OPERATION,
      'FirewallPolicyUpdateNotAllowedWhenUpdatingOrDeleting',
      'FirewallPolicyRuleCollectionGroupUpdateNotAllowedWhenUpdatingOrDeleting',
    ],
    remedy: LOCKED_QUEUE_REMEDY,
    reports: [...azurerm(32094, 32081, 15440), 'microsoft/AzureTRE#3775', 'Azure/bicep#1013'],
    checks: [
      takesTurns({
        members: each([RULE_GROUP, 'azurerm_firewall'], policy),
        lock: {
          minutesEach: { [RULE_GROUP]: 5, azurerm_firewall: 10 },
          timeoutMinutes: { [RULE_GROUP]: 30, azurerm_firewall: 90 },
        },
      }),
    ],
  },
  {
    id: 'ip-groups-used-by-firewall',
    severity: 'warning',
    cause:
      'A change to an IP group updates every firewall policy that uses it, and azurerm_ip_group_cidr locks only its own group.',
    error: 'IpGroupsUpdateFailed',
    remedy: `${inTurns('the entries of different groups')} The rule collection groups follow the last. Or list the ranges in azurerm_ip_group itself.`,
    reports: azurerm(19843, 27279),
    checks: [
      takesTurns({
        members: entries,
        when: (members) => new Set(members.flatMap(ipGroup).map(comparableId)).size > 1,
      }),
      keepsApart({ later: { [RULE_GROUP]: policy }, earlier: entries }),
    ],
  },
];
