// Units that use each feature of Terragrunt's that is read. The real `terragrunt render` says what is right.

const CONTEXT = `{
    dir      = get_terragrunt_dir()
    original = get_original_terragrunt_dir()
    parent   = get_parent_terragrunt_dir()
    to       = path_relative_to_include()
    from     = path_relative_from_include()
    absolute = abspath("x")
    commands = [get_terraform_commands_that_need_input(), get_terraform_commands_that_need_locking(), get_terraform_commands_that_need_parallelism()]
    text     = trimspace(file("name.txt"))
  }`;

const unit = (includes: string, more = '') => `${includes}
terraform {
  source = "../../../modules//echo"
}
dependency "base" {
  config_path  = "../base"
  skip_outputs = true
  mock_outputs = { id = "mock" }
}
dependencies {
  paths = ["../other"]
}
generate "own" {
  path      = "own.tf"
  if_exists = "overwrite"
  contents  = "# \${basename(get_terragrunt_dir())}"
}
inputs = {
  tags  = { own = "unit", both = "unit" }
  zones = ["3"]
  id    = dependency.base.outputs.id
  unset = null
  ${more}
}
`;

const include = (label: string, file: string, more = '') =>
  `include ${label} {\n  path = find_in_parent_folders("${file}")\n  ${more}\n}\n`;

const MINIMAL = 'terraform {\n  source = "../../../modules//echo"\n}\n';

export const ESTATE = {
  'modules/echo/main.tf': '',
  'live/name.txt': 'live\n',
  'live/common.tfvars': 'sizes = { small = 1 }\n',
  'live/root.hcl': `
locals {
  env    = read_terragrunt_config(find_in_parent_folders("env.hcl"))
  absent = read_terragrunt_config("absent.hcl", { locals = { region = "default" } })
}
generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = <<-EOT
    provider "azurerm" {
      subscription_id = "\${local.env.locals.subscription}"
    }
  EOT
}
dependencies {
  paths = ["../base"]
}
feature "big" {
  default = true
}
inputs = merge(local.env.inputs, {
  tags     = { root = "root", both = "root" }
  zones    = ["1", "2"]
  unset    = "root"
  region   = local.absent.locals.region
  fallback = find_in_parent_folders("absent.yaml", "none")
  setting  = get_env("SAFE_ORDER_TEST_UNSET", "default")
  sizes    = jsondecode(read_tfvars_file("\${get_parent_terragrunt_dir()}/common.tfvars")).sizes
  size     = feature.big.value ? 10 : 1
  commands = sort(get_terraform_commands_that_need_vars())
  in_root  = ${CONTEXT}
})
`,
  'live/second.hcl': `
generate = { extra = { path = "extra.tf", if_exists = "skip", contents = "# extra" } }
inputs = { tags = { second = "second", both = "second" }, zones = ["9"], region = "second" }
`,
  'live/prod/name.txt': 'prod\n',
  'live/prod/env.hcl': `
locals {
  subscription = "sub-\${local.name}"
  name         = basename(get_terragrunt_dir())
}
inputs = { in_env = { dir = get_terragrunt_dir(), original = get_original_terragrunt_dir(), text = file("name.txt") } }
`,
  'live/prod/base/terragrunt.hcl': MINIMAL,
  'live/prod/other/terragrunt.hcl': MINIMAL,
  'live/prod/alone/terragrunt.hcl': unit('', `in_unit = ${CONTEXT}`),
  'live/prod/alone/name.txt': 'alone\n',
  'live/prod/shallow/terragrunt.hcl': unit(include('"root"', 'root.hcl'), `in_unit = ${CONTEXT}`),
  'live/prod/shallow/name.txt': 'shallow\n',
  'live/prod/deep/terragrunt.hcl': unit(include('"root"', 'root.hcl', 'merge_strategy = "deep"')),
  'live/prod/bare/terragrunt.hcl': unit(
    include('', 'root.hcl', 'expose = true'),
    'exposed = include.locals.absent',
  ),
  'live/prod/unmerged/terragrunt.hcl': unit(
    include('"root"', 'root.hcl', 'expose = true\n  merge_strategy = "no_merge"'),
    'exposed = include.root.inputs.zones',
  ),
  'live/prod/two/terragrunt.hcl': unit(
    include('"root"', 'root.hcl', 'merge_strategy = "deep"') + include('"second"', 'second.hcl'),
    'named = path_relative_to_include("second")',
  ),
  'live/prod/mixed/terragrunt.hcl': unit(
    include('', 'root.hcl') + include('"second"', 'second.hcl', 'expose = true'),
    'exposed = include.second.inputs.zones\n  platform = get_platform()',
  ),
  'live/prod/locals/terragrunt.hcl': unit('locals {\n  a = 1\n  b = local.a + 1\n}\n').replace(
    /inputs = (\{.*\})/s,
    'inputs = merge(local, $1)',
  ),
};

export const UNITS = ['alone', 'shallow', 'deep', 'bare', 'unmerged', 'two', 'mixed', 'locals'].map(
  (name) => `live/prod/${name}`,
);
