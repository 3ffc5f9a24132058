// Configurations of any size, in the shapes that cost a checker most.
const ENDPOINT = 'azurerm_kusto_cluster_managed_private_endpoint';

const times = (count: number, text: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => text(at)).join('\n');

const block = (header: string, ...lines: string[]) =>
  `${header} {\n${lines.map((line) => `  ${line}\n`).join('')}}\n`;

const endpoint = (name: string, cluster: string, ...more: string[]) =>
  block(
    `resource "${ENDPOINT}" "${name}"`,
    `name = "${name}"`,
    `cluster_name = ${cluster}`,
    'resource_group_name = "g"',
    ...more,
  );

const VAULT = 'key_vault_id = azurerm_key_vault.main.id';

const inFolders = (count: number, name: string, text: (at: number) => string) =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`f${at}/${name}`, text(at)]));

/** Each lacks one edge. */
export const rootModules = (count: number) =>
  inFolders(count, 'main.tf', (at) => endpoint('a', `"c${at}"`) + endpoint('b', `"c${at}"`));

export interface Shape {
  /** What the larger size is. */
  readonly title: string;
  readonly size: number;
  readonly exitCode: number;
  readonly options?: readonly string[];
  readonly filesOf: (size: number) => Record<string, string>;
}

export const SHAPES: Record<string, Shape> = {
  chained: {
    title: '6,000 chained endpoints with computed cluster names',
    size: 6_000,
    exitCode: 0,
    filesOf: (size) => ({
      'main.tf':
        block('variable "name"') +
        times(size, (at) =>
          endpoint(
            `e${at}`,
            `replace(var.name, "${at}", "")`,
            at > 0 ? `depends_on = [${ENDPOINT}.e${at - 1}]` : '',
          ),
        ),
    }),
  },
  vault: {
    title: '4,500 secrets and 500 access policies on one vault',
    size: 5_000,
    exitCode: 1,
    filesOf: (size) => ({
      'main.tf':
        block('data "azurerm_client_config" "me"') +
        block('resource "azurerm_key_vault" "main"', 'name = "main"', 'resource_group_name = "g"') +
        times(size * 0.9, (at) =>
          block(`resource "azurerm_key_vault_secret" "s${at}"`, `name = "s${at}"`, VAULT),
        ) +
        times(size * 0.1, (at) =>
          block(
            `resource "azurerm_key_vault_access_policy" "p${at}"`,
            VAULT,
            'object_id = data.azurerm_client_config.me.object_id',
            'secret_permissions = ["Get", "Set"]',
          ),
        ),
    }),
  },
  counted: {
    title: '3,000 blocks of `count = 1000`',
    size: 3_000,
    exitCode: 1,
    filesOf: (size) => ({
      'main.tf': times(size, (at) => endpoint(`e${at}`, `"c${at}"`, 'count = 1000')),
    }),
  },
  modules: {
    title: 'A chain of 10,000 modules',
    size: 10_000,
    exitCode: 0,
    filesOf: (size) => ({
      'main.tf': times(size, (at) =>
        block(
          `module "m${at}"`,
          'source = "./m"',
          `after = ${at > 0 ? `module.m${at - 1}.id` : '""'}`,
        ),
      ),
      'm/main.tf':
        block('variable "after"') +
        endpoint('e', '"logs"').replace('name = "e"', 'name = var.after') +
        block('output "id"', `value = ${ENDPOINT}.e.id`),
    }),
  },
  queue: {
    title: '10,000 endpoints of one cluster, with no order',
    size: 10_000,
    exitCode: 1,
    filesOf: (size) => ({ 'main.tf': times(size, (at) => endpoint(`e${at}`, '"logs"')) }),
  },
  units: {
    title: '2,000 Terragrunt units, two on each cluster',
    size: 2_000,
    exitCode: 1,
    options: ['--recursive'],
    filesOf: (size) => ({
      'root.hcl': block('terraform', 'source = "${get_parent_terragrunt_dir()}/module"'),
      'module/main.tf':
        block('variable "name"') +
        block('variable "cluster"') +
        endpoint('e', 'var.cluster').replace('name = "e"', 'name = var.name'),
      ...inFolders(size, 'terragrunt.hcl', (at) =>
        [
          block('include', 'path = find_in_parent_folders("root.hcl")'),
          `inputs = { name = "e${at}", cluster = "c${Math.floor(at / 2)}" }`,
        ].join(''),
      ),
    }),
  },
};
