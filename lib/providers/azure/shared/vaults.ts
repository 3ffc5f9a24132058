// Who may use what in a Key Vault.
import type { Resource } from '../../../hazards/resource';
import type { ParentSources } from '../../../hazards/rule';
import { isSymbolic } from '../../../terraform/symbols';
import { lookup, withDataSources } from '../../shared/lookup';
import { byId, onlyIf, selected } from '../../shared/selectors';
import {
  access,
  ANYWHERE,
  DEPLOYER,
  granted,
  holdersBehind,
  OUTSIDER,
  roles,
  vaultNamed,
} from './grants';

/** What it takes to do one thing with one kind of item: a role, or a permission in a policy. */
export interface Right {
  readonly roles: RegExp;
  readonly argument: `${'secret' | 'key' | 'certificate'}_permissions`;
  readonly permissions: RegExp;
}

export const USE_KEYS: Right = {
  roles: /^(Key Vault (Administrator|Crypto)|Managed HSM )/i,
  argument: 'key_permissions',
  permissions: /./,
};
export const READ_SECRETS: Right = {
  roles: /^Key Vault (Administrator|Secrets|Certificate)/i,
  argument: 'secret_permissions',
  permissions: /^get$/i,
};

export const vaultsAt = lookup({ azurerm_key_vault: 'id' });
const deployersPoliciesOf = lookup({
  azurerm_key_vault_access_policy: onlyIf(
    (policy) => holdersBehind(policy, 'object_id').includes(DEPLOYER),
    byId('key_vault_id'),
  ),
});

/** A vault heeds either roles or policies. 5.0 drops `enable_rbac_authorization`. */
function usesRoles(from: Resource, path: string): boolean | undefined {
  const [vault] = vaultsAt(from, from.text(path));
  return vault?.flag('rbac_authorization_enabled') ?? vault?.flag('enable_rbac_authorization');
}

/** A policy that lists no permission at all has them from somewhere that is not seen. */
function allows(policy: Resource, { argument, permissions }: Right): boolean {
  const names = [...policy.instance.names()];
  return (
    !names.some((name) => name.endsWith('_permissions')) ||
    policy.texts(argument).some((text) => isSymbolic(text) || permissions.test(text))
  );
}

/**
 * No right on a new vault comes from above unless it uses roles. So if the deployer is to have one,
 * and no policy is known to give it, one of those for a principal that is not known does.
 */
function mayBeDeployers(policy: Resource, right: Right): boolean {
  const id = policy.text('key_vault_id');
  const [vault] = vaultsAt(policy, id);
  const principal = policy.text('object_id');
  return (
    (principal === undefined || isSymbolic(principal)) &&
    vault?.has('access_policy') === false &&
    !deployersPoliciesOf(policy, id).some((other) => allows(other, right))
  );
}

/** The role assignments and access policies that give a right. */
export function vaultGrants(right: Right): ParentSources {
  const { azurerm_role_assignment: assigned } = roles(right.roles);
  return {
    azurerm_role_assignment: (assignment) =>
      usesRoles(assignment, 'scope') === false ? undefined : selected(assigned, assignment),
    azurerm_key_vault_access_policy: (policy) => {
      if (usesRoles(policy, 'key_vault_id') === true || !allows(policy, right)) return undefined;
      const known = holdersBehind(policy, 'object_id');
      const isOpen = known.every((holder) => holder === OUTSIDER);
      const holders = isOpen && mayBeDeployers(policy, right) ? [DEPLOYER] : known;
      return granted(holders, policy.text('key_vault_id'));
    },
  };
}

/** An item as a scope of role assignments, for a resource that names it within `key_vault_id`. */
export function scopeOfItem(resource: Resource, collection: string, nameArgument = 'name') {
  const name = resource.text(nameArgument) ?? '';
  return resource.texts('key_vault_id').map((vault) => `${vault}/${collection}/${name}`);
}

const scopeOf = (item: Resource) =>
  scopeOfItem(item, item.type.endsWith('_key') ? 'keys' : 'secrets');
const spellings =
  (...urls: string[]) =>
  (item: Resource) => [...urls.map((name) => item.attribute(name)), ...scopeOf(item)];
const itemsAt = lookup({
  ...withDataSources(
    ['azurerm_key_vault_key', 'azurerm_key_vault_secret'],
    spellings('id', 'versionless_id'),
  ),
  ...withDataSources(
    ['azurerm_key_vault_certificate'],
    spellings('secret_id', 'versionless_secret_id'),
  ),
});

/** Selects the grants that let the holders use items, each given by its URL or as a scope. */
export function accessToItems(
  from: Resource,
  holders: readonly (string | undefined)[],
  items: readonly string[],
) {
  const targets = items.flatMap((spelling) => {
    const [item] = itemsAt(from, spelling);
    if (!item) return spelling.startsWith('/') ? spelling : vaultAt(spelling);
    const ids = ['resource_id', 'resource_versionless_id'];
    const isCertificate = item.type === 'azurerm_key_vault_certificate';
    return [...scopeOf(item), ...(isCertificate ? [] : ids.map((name) => item.attribute(name)))];
  });
  return access(holders, targets);
}

function vaultAt(url: string): string {
  const name = /^https:\/\/([\w-]+)\.vault\./i.exec(url)?.[1];
  return name === undefined ? ANYWHERE : vaultNamed(name);
}
