// Our reading of Terragrunt's units, beside Terragrunt's own.
import { execFileSync } from 'node:child_process';
import { appendFileSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { ModuleReader } from '../../lib/sources/module-reader';
import { Units } from '../../lib/sources/terragrunt/units';
import { toJson } from '../../lib/terraform/evaluation/functions/encodings';
import { partAt } from '../../lib/terraform/values';
import { check, KUSTO, safeOrder } from '../cli/harness';
import { contentsOf, endpointHcl } from '../cli/hcl';
import { ESTATE, UNITS } from '../sources/terragrunt/estate';
import { describeOn, temporaryWorkspace } from '../support/e2e';
import { gateTools, whyNoGateTools } from '../support/gate/tools';
import { runProcess, succeeded } from '../support/terraform/process';

function estateOf(files) {
  const workspace = temporaryWorkspace();
  workspace.write(files);
  const root = realpathSync(workspace.dir);
  const env = { ...workspace.env, TG_TF_PATH: workspace.engine.executable };
  const terragrunt = async (unit, ...args) => {
    const program = join(gateTools(), 'bin/terragrunt');
    const result = await runProcess(program, args, { cwd: join(root, unit), env });
    succeeded(args.join(' '), result);
    return result.stdout;
  };
  return {
    root,
    terragrunt,
    units: new Units(root, { reader: new ModuleReader(), variables: [] }),
  };
}

const plain = (value) => JSON.parse(toJson(value));

describeOn(
  undefined,
  'a Terragrunt unit',
  () => {
    test.each(UNITS)('%s reads as `terragrunt render` has it', async (unit) => {
      const { root, terragrunt, units } = estateOf(ESTATE);
      const theirs = JSON.parse(await terragrunt(unit, 'render', '--json'));
      const folder = join(root, unit);
      const config = units.configOf(folder);

      expect(plain(config.setting('inputs'))).toEqual(theirs.inputs);
      expect(partAt(config.setting('terraform'), ['source'])).toBe(theirs.terraform.source);
      const paths = [...theirs.dependencies.paths, theirs.dependency.base.config_path];
      expect(new Set(units.dependenciesOf(folder))).toEqual(
        new Set(paths.map((path) => resolve(folder, path))),
      );
      const generated = [...config.labelled('generate')];
      expect(generated.map(([label]) => label).sort()).toEqual(Object.keys(theirs.generate).sort());
      for (const [label, { value }] of generated)
        expect(theirs.generate[label]).toMatchObject(plain(value));
    });

    test('of a stack is read once it is generated, and its template is no unit', async () => {
      const block = (name, cluster, more = '') =>
        `unit "${name}" {\n  source = "../catalog"\n  path = "${name}"\n  values = { name = "${name}", cluster = "${cluster}" }\n${more}\n}\n`;
      const autoinclude = `autoinclude {
        dependency "a" {
          config_path  = unit.a.path
          skip_outputs = true
        }
        inputs = { cluster = "logs", tags = { added = 1 } }
      }`;
      const { root, terragrunt, units } = estateOf({
        'catalog/main.tf': `variable "name" {}\nvariable "cluster" {}\n${endpointHcl('x', 'var.cluster').replace('= "x"', '= var.name')}`,
        'catalog/terragrunt.hcl':
          'inputs = { name = try(values.name, "own"), cluster = try(values.cluster, "logs"), tags = { own = 1 } }\n',
        'live/terragrunt.stack.hcl': [
          block('a', 'logs'),
          block('after-a', 'overridden', autoinclude),
          block('c', 'metrics'),
          block('d', 'metrics', 'no_dot_terragrunt_stack = true'),
        ].join(''),
      });
      const report = () => check(root, '--recursive');
      expect(report().notes).toContainEqual(expect.stringContaining('terragrunt stack generate'));

      const experiment = ['--experiment', 'stack-dependencies'];
      await terragrunt('live', 'stack', 'generate', ...experiment);
      for (const unit of ['live/.terragrunt-stack/after-a', 'live/d']) {
        const theirs = JSON.parse(await terragrunt(unit, 'render', '--json', ...experiment));
        expect(plain(units.configOf(join(root, unit)).setting('inputs'))).toEqual(theirs.inputs);
      }
      const stacks = ['live/.terragrunt-stack/c', 'live/d'].map((unit) => join(root, unit));
      expect(report()).toMatchObject({ findings: [{ rule: KUSTO, stacks }], notes: [] });

      const copy = join(root, 'live/d');
      appendFileSync(join(copy, 'main.tf'), endpointHcl('y', 'var.cluster'));
      const before = contentsOf(copy);
      expect(safeOrder('fix', copy, '--write').stdout).toContain('would write it again');
      expect(contentsOf(copy)).toEqual(before);
    });

    test('with a remote source is read from the cache that `terragrunt init` fills', async () => {
      const { root, terragrunt } = estateOf({
        'remote/modules/pair/main.tf': ['a', 'b']
          .map((name) => `resource "terraform_data" "${name}" {\n  input = "parent"\n}\n`)
          .join(''),
        'unit/safe-order.json': {
          rules: [{ id: 'ours', takesTurns: { terraform_data: ['input'] } }],
        },
        'unit/terragrunt.hcl':
          'terraform {\n  source = "git::file://${get_terragrunt_dir()}/../remote//modules/pair?ref=v1"\n}\n',
      });
      const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];
      for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Pair'], ['tag', 'v1']])
        execFileSync('git', [...author, ...args], { cwd: join(root, 'remote'), stdio: 'ignore' });

      expect(safeOrder('check', join(root, 'unit')).stderr).toContain('terragrunt init');
      await terragrunt('unit', 'init');
      expect(check(join(root, 'unit')).findings).toMatchObject([{ rule: 'ours' }]);
    });

    test('gives the variables the values that an apply gives them', async () => {
      const types = {
        text: 'string',
        untyped: '',
        any: 'any',
        decoded: 'list(string)',
        unset: 'string',
        file: 'string',
        generated: 'string',
        option: 'string',
        extra: 'string',
        exported: 'string',
      };
      const { root, terragrunt, units } = estateOf({
        'module/main.tf': Object.entries(types)
          .map(
            ([name, type]) =>
              `variable "${name}" {\n  default = ${name === 'decoded' ? '[]' : '"default"'}\n  ${type && `type = ${type}`}\n}\n`,
          )
          .join(''),
        'module/outputs.tf': 'output "all" {\n  value = "replaced"\n}\n',
        'unit/outputs.tf': `output "all" {\n  value = [${Object.keys(types)
          .map((name) => `var.${name}`)
          .join(', ')}]\n}\n`,
        'unit/terraform.tfvars': 'file = "tfvars"\nextra = "tfvars"\n',
        'extra.tfvars': 'extra = "extra"\n',
        'unit/terragrunt.hcl': `
terraform {
  source = "../module"
  extra_arguments "variables" {
    commands           = get_terraform_commands_that_need_vars()
    arguments          = ["-var", "option=a=b"]
    optional_var_files = ["\${get_terragrunt_dir()}/../extra.tfvars", "absent.tfvars"]
  }
  extra_arguments "environment" {
    commands = get_terraform_commands_that_need_locking()
    env_vars = { TF_VAR_exported = "exported", TF_VAR_file = "exported" }
  }
}
generate "values" {
  path      = "values.auto.tfvars"
  if_exists = "overwrite"
  contents  = "generated = \\"generated\\""
}
inputs = { text = 1, untyped = ["a"], any = { a = [1] }, decoded = "[1, 2]", unset = null, file = "input", exported = "input" }
`,
      });
      await terragrunt('unit', 'apply', '-auto-approve');
      const theirs = JSON.parse(await terragrunt('unit', 'output', '-json', 'all'));
      expect(plain(units.stackOf(join(root, 'unit'))?.estate.output('all'))).toEqual(theirs);
    });
  },
  whyNoGateTools,
);
