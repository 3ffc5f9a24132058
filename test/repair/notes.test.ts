import { hcl, repaired } from '../cli/hcl';

const lock = (more = '') => `resource "azurerm_management_lock" "keep" {
  scope      = azurerm_storage_account.logs.id
  lock_level = "CanNotDelete"
${more}}
`;
const ACCOUNT = `resource "azurerm_storage_account" "logs" {
  name                = "logs"
  resource_group_name = "rg"
}

resource "azurerm_role_assignment" "reader" {
  scope = azurerm_storage_account.logs.id
}
`;

test('what is only a note is repaired with --notes, and that edge stays without it', () => {
  const source = { 'main.tf': hcl(ACCOUNT, lock()) };
  expect(repaired(source).files).toEqual(source);
  const { files } = repaired(source, '--notes');
  expect(files).toEqual({
    'main.tf': hcl(ACCOUNT, lock('\n  depends_on = [azurerm_role_assignment.reader]\n')),
  });
  expect(repaired(files).files).toEqual(files);
});
