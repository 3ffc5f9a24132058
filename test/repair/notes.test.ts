import { check, folder } from '../cli/harness';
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

test("a queue that only a note's edge would order is not called repairable", () => {
  const grant = (role: string, more: string) => `resource "postgresql_grant" "${role}" {
  database    = "app"
  role        = "${role}"
  object_type = "schema"
${more}
}
`;
  const source = {
    'main.tf': hcl(
      ...['owner', 'reader'].map((name) => `module "${name}" {\n  source = "./${name}"\n}\n`),
    ),
    'owner/main.tf': hcl(
      'resource "postgresql_schema" "sales" {\n  name = "sales"\n}\n',
      grant('writer', '  schema = postgresql_schema.sales.name'),
    ),
    'reader/main.tf': hcl(
      'resource "time_sleep" "first" {\n  create_duration = "5m"\n}\n',
      grant('reader', '  schema = "sales"\n  depends_on = [time_sleep.first]'),
    ),
  };
  expect(check(folder(source)).findings).toMatchObject([
    { rule: 'postgresql-grants', repairable: false },
  ]);
  expect(repaired(source)).toMatchObject({ code: 1, files: source });
  expect(repaired(source, '--notes').code).toBe(0);
});
