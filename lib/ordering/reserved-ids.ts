const IDS = `
  acr-pull-before-container-app aks-authorized-ip-ranges aks-cluster-update-during-pool-operation
  aks-egress-before-cluster aks-extension-timeout aks-identity-roles-before-cluster
  aks-node-pool-subnet-queue aks-node-pools-shared-vnet apim-apis-sharing-tags
  apim-disable-public-access apim-key-vault-hostname apim-policy-references apim-subnet-nsg
  apim-subscriptions app-configuration-role-before-keys backup-container-before-file-share
  backup-vault-role-before-instance cognitive-account-busy-for-private-endpoint
  cognitive-account-children construct-dependency cosmos-role-writes
  data-disks-before-vm-extensions disk-encryption-set-grant dns-link-before-flexible-server
  dns-records-before-hostname-binding event-grid-role-before-subscription
  express-route-gateway-connections federated-credentials firewall-policy-rule-group-queue
  flex-function-apps-same-subnet front-door-origin-before-route front-door-timeouts
  gateway-before-remote-gateway-peering ip-groups-used-by-firewall
  key-grant-before-customer-managed-key key-vault-endpoint-before-items
  key-vault-grant-before-items kusto-cluster-writes lb-rule-before-scale-set
  maas-bare-metal-timeouts maas-configure-before-deploy maas-machine-before-instance
  maas-vlan-dhcp maas-vm-host-not-ready machine-learning-outbound-rules management-lock-last
  monitor-private-link-scope-services mysql-flexible-server-children nginx-deployment-children
  nic-associations-before-vm nsg-rules-before-subnet-association postgres-flexible-server-children
  postgres-replica-queue postgres-replicas-before-virtual-endpoint
  private-endpoint-during-subnet-writes private-endpoints-same-target redis-access-policy-queue
  search-shared-private-links sentinel-onboarding-first signalr-web-pubsub-children
  sql-managed-instance-subnet storage-account-exclusive-writes storage-firewall-after-contents
  storage-role-before-data-plane synapse-firewall-before-data-plane
  transit-peering-before-spoke-peering virtual-hub-queue vm-concurrent-writes vm-script-timeout
  vnet-gateway-connections vnet-name-locks-in-v5 vnet-peering-during-subnet-writes
  vnet-subnet-writes-across-stacks web-apps-same-plan`;

/**
 * The IDs that a user's rule has never been allowed. A built-in rule that came later gives way to a
 * user's rule of the same ID, so that adding one breaks no program. The list therefore never grows.
 */
export const RESERVED_IDS: ReadonlySet<string> = new Set(IDS.trim().split(/\s+/));
