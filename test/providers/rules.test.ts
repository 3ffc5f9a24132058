import { builtInRules } from '../../lib/providers';
import { changed, documentOf, labelOf } from './case';
import { cases } from './cases';
import { only, repaired, review } from './review';

describe.each(cases)(
  '$rule: $title',
  ({ rule, stack, repair = [], onlyReports = [], nearMisses }) => {
    test('is reported, with exactly the edits that it needs', () => {
      const { findings, edits } = review(documentOf(stack), only(rule));
      const beyondRepair = findings.filter(({ repairable }) => !repairable);

      expect(findings).not.toEqual([]);
      expect(edits).toEqual([...repair].sort());
      expect(findings.some(({ repairable }) => repairable)).toBe(repair.length > 0);
      expect(beyondRepair.flatMap(({ resources }) => resources.map(labelOf))).toEqual(onlyReports);
    });

    test('leaves nothing to repair after one repair by all rules', () => {
      const document = repaired(documentOf(stack));
      const { findings, edits } = review(document);
      const own = findings.filter((finding) => finding.rule === rule);

      expect(own.flatMap(({ resources }) => resources.map(labelOf))).toEqual(onlyReports);
      expect(findings.filter(({ repairable }) => repairable)).toEqual([]);
      expect(edits).toEqual([]);
    });

    test.each(Object.entries(nearMisses))('is quiet for %s', (_, change) => {
      const document = documentOf(changed(stack, change));
      expect(review(document, only(rule))).toEqual({ findings: [], edits: [] });
    });
  },
);

// A precaution on a queue repairs nothing outside the constructs, whose tests cover it.
const checked = builtInRules.filter(
  ({ checks, precaution }) =>
    checks.length > 0 && !(precaution && checks[0]?.shape === 'takes-turns'),
);

test('every rule has a case with a near miss', () => {
  const covered = cases.filter(({ nearMisses }) => Object.keys(nearMisses).length > 0);
  expect(new Set(covered.map(({ rule }) => rule))).toEqual(new Set(checked.map(({ id }) => id)));
});

test('every check of every rule fires in some case', () => {
  const idle = checked.flatMap((rule) => {
    const documents = cases
      .filter((each) => each.rule === rule.id)
      .map(({ stack }) => documentOf(stack));
    return rule.checks.flatMap((check, index) => {
      const alone = [{ ...rule, checks: [check] }];
      const fires = documents.some((document) => review(document, alone).findings.length > 0);
      return fires ? [] : [`${rule.id} #${index + 1}`];
    });
  });
  expect(idle).toEqual([]);
});

// Suppressions, and the anchors in users' state, are named after these.
test('no released ID is gone, and none is taken twice', () => {
  const ids = builtInRules.map(({ id }) => id);
  expect(new Set(ids).size).toBe(ids.length);
  expect(ids).toEqual(
    expect.arrayContaining([
      'acr-pull-before-container-app',
      'aks-authorized-ip-ranges',
      'aks-cluster-update-during-pool-operation',
      'aks-egress-before-cluster',
      'aks-extension-timeout',
      'aks-identity-roles-before-cluster',
      'aks-node-pool-subnet-queue',
      'aks-node-pools-shared-vnet',
      'apim-apis-sharing-tags',
      'apim-disable-public-access',
      'apim-key-vault-hostname',
      'apim-policy-references',
      'apim-subnet-nsg',
      'apim-subscriptions',
      'app-configuration-role-before-keys',
      'backup-container-before-file-share',
      'backup-vault-role-before-instance',
      'cognitive-account-busy-for-private-endpoint',
      'cognitive-account-children',
      'cosmos-role-writes',
      'data-disks-before-vm-extensions',
      'disk-encryption-set-grant',
      'dns-link-before-flexible-server',
      'dns-records-before-hostname-binding',
      'event-grid-role-before-subscription',
      'express-route-gateway-connections',
      'federated-credentials',
      'firewall-policy-rule-group-queue',
      'flex-function-apps-same-subnet',
      'front-door-origin-before-route',
      'front-door-timeouts',
      'gateway-before-remote-gateway-peering',
      'ip-groups-used-by-firewall',
      'key-grant-before-customer-managed-key',
      'key-vault-endpoint-before-items',
      'key-vault-grant-before-items',
      'kusto-cluster-writes',
      'lb-rule-before-scale-set',
      'maas-bare-metal-timeouts',
      'maas-configure-before-deploy',
      'maas-machine-before-instance',
      'maas-vlan-dhcp',
      'maas-vm-host-not-ready',
      'machine-learning-outbound-rules',
      'management-lock-last',
      'monitor-private-link-scope-services',
      'mysql-flexible-server-children',
      'nginx-deployment-children',
      'nic-associations-before-vm',
      'nsg-rules-before-subnet-association',
      'postgres-flexible-server-children',
      'postgres-replica-queue',
      'postgres-replicas-before-virtual-endpoint',
      'private-endpoint-during-subnet-writes',
      'private-endpoints-same-target',
      'redis-access-policy-queue',
      'search-shared-private-links',
      'sentinel-onboarding-first',
      'signalr-web-pubsub-children',
      'sql-managed-instance-subnet',
      'storage-account-exclusive-writes',
      'storage-firewall-after-contents',
      'storage-role-before-data-plane',
      'synapse-firewall-before-data-plane',
      'transit-peering-before-spoke-peering',
      'virtual-hub-queue',
      'vm-concurrent-writes',
      'vm-script-timeout',
      'vnet-gateway-connections',
      'vnet-name-locks-in-v5',
      'vnet-peering-during-subnet-writes',
      'vnet-subnet-writes-across-stacks',
      'web-apps-same-plan',
    ]),
  );
});
