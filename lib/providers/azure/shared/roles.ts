import type { Resource } from '../../../hazards/resource';
import { isSymbolic } from '../../../terraform/symbols';
import { lookup } from '../../shared/lookup';
import { nameIn } from '../ids';

/** The built-in roles that some rule asks for by name. */
const NAMES_BY_ID = new Map([
  ['7f951dda-4ed3-4680-a7ca-43fe172d538d', 'AcrPull'],
  ['8311e382-0749-4cb8-b61a-304f252e45ec', 'AcrPush'],
  ['5ae67dd6-50cb-40e7-96ff-dc2bfa4b606b', 'App Configuration Data Owner'],
  ['2efddaa5-3f1f-4df3-97df-af3f13818f4c', 'Container Registry Repository Contributor'],
  ['b93aa761-3e63-49ed-ac28-beffa264f7ac', 'Container Registry Repository Reader'],
  ['2a1e307c-b015-4ebd-883e-5b7698a07328', 'Container Registry Repository Writer'],
  ['00482a5a-887f-4fb3-b363-3b7fe8e74483', 'Key Vault Administrator'],
  ['db79e9a7-68ee-4b58-9aeb-b90e7c24fcba', 'Key Vault Certificate User'],
  ['a4417e6f-fecd-4de8-b567-7b0420556985', 'Key Vault Certificates Officer'],
  ['14b46e9e-c2b7-41b4-b07b-48a6ebf60603', 'Key Vault Crypto Officer'],
  ['e147488a-f6f5-4113-8e2d-b22465e65bf6', 'Key Vault Crypto Service Encryption User'],
  ['12338af0-0e69-4776-bea7-57ae8d297424', 'Key Vault Crypto User'],
  ['b86a8fe4-44ce-4948-aee5-eccb2c155cd7', 'Key Vault Secrets Officer'],
  ['4633458b-17de-408a-b874-0445c86b69e6', 'Key Vault Secrets User'],
  ['ba92f5b4-2d11-453d-a403-e96b0029c9fe', 'Storage Blob Data Contributor'],
  ['b7e6dc6d-f1e8-4753-8033-0f276bb0955b', 'Storage Blob Data Owner'],
]);

const definitionsAt = lookup({
  'data.azurerm_role_definition': (role) => [role.id, role.attribute('role_definition_id')],
});

/** The name of an assignment's role, or else its GUID. Returns nothing where it could be any. */
export function roleOf(assignment: Resource): string | undefined {
  const id = assignment.text('role_definition_id');
  const role =
    assignment.text('role_definition_name') ??
    definitionsAt(assignment, id)[0]?.text('name') ??
    (id && nameIn(id).toLowerCase());
  return role === undefined || isSymbolic(role) ? undefined : (NAMES_BY_ID.get(role) ?? role);
}
