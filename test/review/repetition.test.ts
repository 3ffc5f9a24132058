import { builtInRules } from '../../lib/providers/index';
import { check, ENDPOINT, folder, safeOrder } from '../cli/harness';
import { endpointHcl } from '../cli/hcl';

test('the notes of one rule stand together, and give its cause and remedy once', () => {
  const lockedVault = `
    resource "azurerm_key_vault" "this" {
      name                = "keys"
      resource_group_name = "shared"
    }
    resource "azurerm_management_lock" "this" {
      scope      = azurerm_key_vault.this.id
      lock_level = "CanNotDelete"
    }
    resource "azurerm_role_assignment" "reader" {
      scope = azurerm_key_vault.this.id
    }
  `;
  const { cause, remedy } = builtInRules.find(({ id }) => id === 'management-lock-last');
  const path = folder({ 'a/main.tf': lockedVault, 'b/main.tf': lockedVault });
  const [first, second] = check(path, '--recursive').notes;

  expect(first).toMatch(/a.main\.tf:6:5: management-lock-last/);
  expect(first).toContain(`${cause} ${remedy}`);
  expect(second).toMatch(
    /b.main\.tf:6:5: management-lock-last: .* destroy\. See the note above\.$/,
  );
});

test('the instances of a block share one line of the text, and keep their places in JSON', () => {
  const path = folder({ 'main.tf': endpointHcl('a', '"telemetry"', 'count = 3') });

  expect(safeOrder('check', path).stdout.match(/main\.tf:1:1.*/g)).toEqual([
    `main.tf:1:1  ${ENDPOINT}.a[0] and 2 other instances`,
  ]);
  expect(check(path).findings[0].places).toHaveLength(3);
});
