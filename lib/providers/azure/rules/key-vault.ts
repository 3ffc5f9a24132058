import type { Resource } from '../../../hazards/resource';
import { mustFollow, type Rule } from '../../../hazards/rule';
import { lookup } from '../../shared/lookup';
import { azurerm } from '../../shared/reports';
import { each, is, mayBeFalse, waitsFor } from '../../shared/selectors';
import { needsDeployerGrant } from '../shared/grants';
import { zoneLink, zoneLinks } from '../shared/networks';
import { endpointTarget } from '../shared/selectors';
import { type Right, vaultGrants, vaultsAt } from '../shared/vaults';

/** Each kind of item, and what it takes to write it. */
const ITEMS: Readonly<Record<string, Right>> = {
  azurerm_key_vault_secret: {
    roles: /^Key Vault (Administrator|Secrets Officer)/i,
    argument: 'secret_permissions',
    permissions: /^set$/i,
  },
  azurerm_key_vault_key: {
    roles: /^Key Vault (Administrator|Crypto Officer)/i,
    argument: 'key_permissions',
    permissions: /^create$/i,
  },
  azurerm_key_vault_certificate: {
    roles: /^Key Vault (Administrator|Certificates Officer)/i,
    argument: 'certificate_permissions',
    permissions: /^(create|import)$/i,
  },
};

const endpoints = { azurerm_private_endpoint: endpointTarget };
const endpointsOf = lookup(endpoints);

/** A vault that admits some addresses or subnets is taken to admit the deployer's. */
function isPrivate(vault: Resource): boolean {
  return (
    mayBeFalse('public_network_access_enabled')(vault) ||
    (is('network_acls.default_action', 'Deny')(vault) &&
      !vault.has('network_acls.ip_rules') &&
      !vault.has('network_acls.virtual_network_subnet_ids'))
  );
}

/** Of several endpoints, the deployer's is the one that the item waits for, if it waits for any. */
function pathsOf(item: Resource, vault: string | undefined): readonly Resource[] {
  const all = endpointsOf(item, vault);
  const awaited = all.filter((endpoint) => waitsFor(item, endpoint));
  return all.length > 1 && awaited.length > 0 ? awaited : all;
}

/** Selects the vault, for its endpoints, and the zone links that resolve its name. */
function privatePathTo(item: Resource) {
  const vault = item.text('key_vault_id');
  if (!vaultsAt(item, vault).some(isPrivate)) return undefined;
  const paths = pathsOf(item, vault);
  const links = paths.flatMap((endpoint) =>
    endpoint
      .texts('private_dns_zone_group.private_dns_zone_ids')
      .map((zone) => zoneLink(item, zone, endpoint.text('subnet_id'))),
  );
  return [paths.length < endpointsOf(item, vault).length ? undefined : vault, ...links];
}

export const keyVaultRules: readonly Rule[] = [
  {
    id: 'key-vault-grant-before-items',
    severity: 'error',
    cause:
      "The provider fails at once on a vault that the deployer cannot read yet, and a destroy may remove the deployer's access before the item.",
    error: 'does not have secrets get permission on key vault',
    otherErrors: [
      'ForbiddenByRbac',
      'ForbiddenByPolicy',
      'Caller is not authorized to perform action on resource',
      'permission on key vault',
      'AccessDenied',
      '403 Forbidden',
      'StatusCode=403',
    ],
    remedy:
      "Add the deployer's access policy or role assignment to the item's depends_on. A new role may also need a time_sleep to take effect.",
    reports: [
      ...azurerm(4569, 6385, 11850, 9114, 17015, 19926, 10329, 6032),
      'terraform-linters/tflint-ruleset-azurerm#428',
    ],
    checks: Object.entries(ITEMS).flatMap(([type, right]) =>
      needsDeployerGrant({ [type]: 'key_vault_id' }, vaultGrants(right)),
    ),
  },
  {
    id: 'key-vault-endpoint-before-items',
    severity: 'error',
    cause:
      'A vault that is closed to public networks can be reached only once its private endpoint and DNS link exist.',
    error: '403 Forbidden',
    otherErrors: [
      'ForbiddenByConnection',
      'ForbiddenByFirewall',
      'Public network access is disabled',
      'Client address is not authorized',
      'Connection is not an approved private link',
      'StatusCode=403',
    ],
    remedy:
      "Add the private endpoint and the zone's network link to the item's depends_on. Name resolution can still lag, and a second apply may be needed.",
    reports: azurerm(18659),
    checks: [
      mustFollow({
        dependents: each(Object.keys(ITEMS), privatePathTo),
        prerequisites: { ...endpoints, ...zoneLinks },
        reverseIsSafe: true,
      }),
    ],
  },
];
