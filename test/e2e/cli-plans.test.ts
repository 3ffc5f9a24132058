// How order and change show in real plans. terraform_data needs no provider, so these are quick.
import { readPlan } from '../../lib/sources/plan/read-plan';
import { repair } from '../support/repair';
import { Inventory } from '../../lib/hazards/inventory';
import { propose } from '../../lib/repair/propose';
import { providers } from '../../lib/providers';
import { ModuleReader } from '../../lib/sources/module-reader';
import { takesTurns } from '../../lib/hazards/rule';
import { file, folder, safeOrder } from '../cli/harness';
import { ruleOf } from '../analysis/stacks';
import { describeEachEngine, temporaryWorkspace } from '../support/e2e';

const rule = ruleOf(
  'turns',
  takesTurns({ members: { terraform_data: (job) => job.text('input') } }),
);

const job = (name, parent, more = '') =>
  `resource "terraform_data" "${name}" {\n  input = ${parent}\n  ${more}\n}\n`;
const after = (name) => `depends_on = [terraform_data.${name}]`;
const call = (name, source, ...lines) =>
  `module "${name}" {\n  source = "./${source}"\n  ${lines.join('\n  ')}\n}\n`;

const MODULES = {
  'job/main.tf': `
    variable "parent" {}
    variable "gate" { default = null }
    ${job('this', 'var.parent', 'triggers_replace = var.gate')}
    output "id" { value = terraform_data.this.id }
    output "parent" { value = var.parent }`,
  'outer/main.tf': `variable "parent" {}\n${call('inner', '../job', 'count = 2', 'parent = var.parent')}`,
};

describeEachEngine('safe-order on plans', (engine) => {
  async function findingsOf(workspace, args = []) {
    const { estate, reword } = readPlan(
      await workspace.planJson({ args }),
      folder(),
      new ModuleReader(),
    );
    const findings = propose(new Inventory(estate, providers), [rule]).findings.map((each) =>
      reword(each, false),
    );
    const short = (address) => address.replace(/module\.|\.?terraform_data\.(this$)?/g, '');
    return Object.fromEntries(findings.map((each) => [each.resources.map(short).join(' '), each]));
  }

  test('follows count, nested modules, outputs and unknown parents', async () => {
    const workspace = temporaryWorkspace({ engine });
    workspace.write({
      ...MODULES,
      'main.tf': [
        'resource "terraform_data" "parent" { count = 3 }\n',
        job('shared', 'terraform_data.parent[0].id', 'count = 2'),
        job('apart', 'terraform_data.own[count.index].id', 'count = 2'),
        'resource "terraform_data" "own" { count = 2 }\n',
        call('nested', 'outer', 'parent = terraform_data.parent[1].id'),
        call('first', 'job', 'parent = "gated"'),
        call('second', 'job', 'parent = "gated"', 'gate = module.first.id'),
        // This output does not wait for the module's resource.
        call('third', 'job', 'parent = terraform_data.parent[2].id'),
        call('fourth', 'job', 'parent = module.third.parent'),
        'locals { gate = terraform_data.early.id }\n',
        job('early', '"hidden"'),
        job('late', '"hidden"', 'triggers_replace = local.gate'),
      ].join(''),
    });
    expect((await workspace.run(['get'])).code).toBe(0);

    const findings = await findingsOf(workspace);
    expect(Object.keys(findings).sort()).toEqual([
      'early late',
      'fourth third',
      'nested.inner[0] nested.inner[1]',
      'shared[0] shared[1]',
    ]);
    expect(findings['fourth third'].remedy).toBe(rule.remedy);
    expect(findings['early late'].message).toContain('order that passes through local.gate');
  });

  test('counts only what changes, removals included', async () => {
    const workspace = temporaryWorkspace({ engine });
    const staying = job('idle1', '"idle"') + job('idle2', '"idle"') + job('old', '"grows"');
    const chain = (more = '') =>
      job('head', '"chain"', more) + job('middle', '"chain"', after('head'));
    workspace.write({
      'main.tf':
        staying + job('gone', '"swap"') + chain() + job('tail', '"chain"', after('middle')),
    });
    await workspace.apply();

    const destroying = await findingsOf(workspace, ['-destroy']);
    expect(Object.keys(destroying)).toEqual(['idle1 idle2']);

    // The removal of the tail precedes the replacement of the head, for which it used to wait.
    workspace.write({
      'main.tf':
        staying +
        job('new', '"grows"') +
        job('successor', '"swap"') +
        chain('triggers_replace = 1'),
    });
    expect(await findingsOf(workspace)).toEqual({
      'gone successor': expect.objectContaining({
        repairable: false,
        remedy: expect.stringContaining('one apply at a time'),
      }),
    });

    const shown = file((await workspace.run(['show', '-json'])).stdout, 'shown.json');
    expect(safeOrder('check', workspace.stateFile).stderr).toContain('is a state file');
    expect(safeOrder('check', shown).stderr).toContain('prints the state');
  });

  test('a swap is quiet once fix has given the queue its anchor', async () => {
    const workspace = temporaryWorkspace({ engine });
    const write = (...names) => {
      const terraform_data = Object.fromEntries(names.map((name) => [name, { input: 'swap' }]));
      workspace.write({
        'main.tf.json': repair(JSON.stringify({ resource: { terraform_data } }), [rule]),
      });
    };
    write('a', 'b');
    await workspace.apply();
    write('c', 'd');
    expect(await findingsOf(workspace)).toEqual({});
  });
});
