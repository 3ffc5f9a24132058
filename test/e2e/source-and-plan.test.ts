// `check` on source, against `check` on the plan that the engine makes of it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { check, folder, safeOrder } from '../cli/harness';
import { describeEachEngine, jsonLines, temporaryWorkspace } from '../support/e2e';
import { picker } from '../terraform/random-source';

const SETTINGS = {
  'safe-order.json': { rules: [{ id: 'jobs', takesTurns: { terraform_data: ['input'] } }] },
};

const block = (header, ...lines) =>
  `${header} {\n${lines
    .filter(Boolean)
    .map((line) => `  ${line}\n`)
    .join('')}}\n`;
const job = (name, ...lines) => block(`resource "terraform_data" "${name}"`, ...lines);

/** A module of random jobs and calls, each of which may read an earlier one. */
function randomModule(pick, callees: string[]): string {
  const oneOf = (...choices) => choices[pick(choices.length)];
  const earlier: string[] = ['var.after'];
  const blocks = Array.from({ length: 2 + pick(2) }, (_, at) => {
    const [loop, key] = oneOf(
      ...Array(5).fill(['', '"k"']),
      [`count = ${oneOf('0', '2', 'var.parent == "" ? 2 : 1')}`, 'count.index'],
      [
        `for_each = ${oneOf('toset(["x", "y"])', '{ for n in range(2) : "n${n}" => n }')}`,
        'each.key',
      ],
    );
    const parent = oneOf(
      'var.parent',
      'lower(var.parent)',
      `"\${var.parent}-\${${key}}"`,
      `format("%s-%d", var.parent, ${pick(2)})`,
    );
    const after = oneOf('null', oneOf(...earlier));
    if (callees.length > 0 && pick(2) === 0) {
      earlier.push(loop ? `module.m${at}` : `module.m${at}.${oneOf('last', 'parent')}`);
      return block(
        `module "m${at}"`,
        `source = "${oneOf(...callees)}"`,
        loop,
        `parent = ${oneOf(parent, `"\${var.parent}/${at}/\${${key}}"`, `"\${var.parent}/${at}"`)}`,
        `after = ${after}`,
      );
    }
    earlier.push(oneOf(`terraform_data.j${at}[*]`, `local.j${at}`));
    return (
      job(`j${at}`, loop, `input = ${parent}`, `triggers_replace = ${after}`) +
      block('locals', `j${at} = terraform_data.j${at}`)
    );
  });
  const outputs =
    block('output "last"', `value = ${earlier.at(-1)}`) +
    block('output "parent"', 'value = var.parent');
  return [block('variable "parent"'), block('variable "after"'), ...blocks, outputs].join('\n');
}

/** Many small estates side by side, each on parents of its own, so that one plan serves all. */
function randomEstates(count: number) {
  const pick = picker(1);
  const files = { ...SETTINGS, 'main.tf': '' };
  for (let at = 0; at < count; at++) {
    files['main.tf'] += block(
      `module "e${at}"`,
      `source = "./e${at}"`,
      `parent = "e${at}"`,
      'after = null',
    );
    files[`e${at}/main.tf`] = randomModule(pick, ['./inner']);
    files[`e${at}/inner/main.tf`] = randomModule(pick, []);
  }
  return files;
}

const namesIn = ({ findings }) => findings.map(({ resources }) => resources.join(' ')).sort();

describeEachEngine('source and plan', (engine) => {
  async function open(files) {
    const workspace = temporaryWorkspace({ engine });
    workspace.write(files);
    expect((await workspace.run(['get'])).code).toBe(0);
    return workspace;
  }

  /** Saves the plan in its own folder, and in another. */
  async function plansOf(workspace) {
    const plan = await workspace.planJson();
    writeFileSync(join(workspace.dir, 'plan.json'), JSON.stringify(plan));
    return [workspace.dir, folder({ ...SETTINGS, 'plan.json': plan })].map((each) =>
      join(each, 'plan.json'),
    );
  }

  /** The jobs that began while another on their parent ran. Each takes a moment, by a provisioner. */
  async function overlapsIn(workspace) {
    const events = jsonLines((await workspace.apply({ args: ['-json'] })).stdout);
    const { resources } = workspace.state();
    const parents = new Map<string, string>(
      resources.flatMap(({ module, name, instances }) =>
        instances.map(({ index_key, attributes }) => [
          `${module}.terraform_data.${name}${index_key === undefined ? '' : `[${JSON.stringify(index_key)}]`}`,
          attributes.input.value,
        ]),
      ),
    );
    const running = new Map();
    const collided = new Set();
    for (const { type, hook } of events.filter((event) =>
      /^apply_(start|complete)$/.test(event.type),
    )) {
      const parent = parents.get(hook.resource.addr);
      running.set(parent, (running.get(parent) ?? 0) + (type === 'apply_start' ? 1 : -1));
      if (running.get(parent) > 1) collided.add(parent);
    }
    return { collided, parents };
  }

  test('name the same instances on generated estates, and what fix repairs no longer collides', async () => {
    const files = randomEstates(30);
    const slow = (text) =>
      text.replace(
        /^ {2}input = .*\n/gm,
        '$&  provisioner "local-exec" {\n    command = "sleep 0.3"\n  }\n',
      );
    const slowed = Object.fromEntries(
      Object.entries(files).map(([name, text]) => [name, name.endsWith('.tf') ? slow(text) : text]),
    );
    const workspace = await open(slowed);
    const [own, elsewhere] = await plansOf(workspace);
    const before = check(workspace.dir);
    expect(before.findings.length).toBeGreaterThan(20);
    expect(namesIn(check(own))).toEqual(namesIn(before));
    // Away from its source, a plan lacks the order that passes through locals, and the lines by
    // which findings are merged.
    const everyName = ({ findings }) => findings.flatMap(({ resources }) => resources);
    expect(everyName(check(elsewhere))).toEqual(expect.arrayContaining(everyName(before)));

    const naive = await overlapsIn(await open(slowed));
    safeOrder('fix', workspace.dir, '--write');
    const parentsIn = ({ findings }) =>
      new Set(everyName({ findings }).map((name) => naive.parents.get(name)));
    const [found, left] = [parentsIn(before), parentsIn(check(workspace.dir))];
    expect([...naive.collided].filter((parent) => !found.has(parent))).toEqual([]);
    expect([...naive.collided].filter((parent) => !left.has(parent)).length).toBeGreaterThan(3);
    expect(
      [...(await overlapsIn(workspace)).collided].filter((parent) => !left.has(parent)),
    ).toEqual([]);
  });

  test('a plan takes places from its source, unless that has changed', async () => {
    const main = job('a', 'input = "p"') + job('b', 'input = "p"');
    const workspace = await open({ ...SETTINGS, 'main.tf': main });
    const [own, elsewhere] = await plansOf(workspace);
    expect(check(own).findings[0].places.map(({ line }) => line)).toEqual([1, 4]);
    expect(check(elsewhere).findings[0].places).toEqual([]);

    safeOrder('fix', workspace.dir, '--write');
    expect(check(own)).toMatchObject({
      code: 1,
      notes: [expect.stringContaining('differs from the plan in terraform_data.b')],
    });
  });

  describe('a replacement', () => {
    const estate = ({
      version = 1,
      reads = 'data.terraform_remote_state.s.outputs',
      dependsOn = true,
    } = {}) => ({
      'main.tf':
        job('first', `input = ${version}`) +
        block(
          'module "app"',
          'source = "./app"',
          dependsOn && 'depends_on = [terraform_data.first]',
        ),
      'app/main.tf':
        block(
          'data "terraform_remote_state" "s"',
          'backend = "local"',
          'config = { path = "other.tfstate" }',
        ) +
        block('locals', 'read = data.terraform_remote_state.s.outputs') +
        job('network', `triggers_replace = ${reads}`),
      'other.tfstate': { version: 4, serial: 1, lineage: 'x', outputs: {}, resources: [] },
    });
    const after = async (change, common = {}) => {
      const workspace = await open(estate(common));
      await workspace.apply();
      workspace.write(estate({ ...common, ...change }));
      return (await plansOf(workspace)).map((plan) => check(plan));
    };
    const reported = {
      code: 1,
      findings: [
        {
          rule: 'late-read-replaces',
          resources: [
            'module.app.terraform_data.network',
            'module.app.data.terraform_remote_state.s',
          ],
        },
      ],
    };

    test('that comes only from a late read is reported', async () => {
      expect(await after({ version: 2 })).toMatchObject([reported, reported]);
    });

    test('through a local needs the source', async () => {
      expect(await after({ version: 2 }, { reads: 'local.read' })).toMatchObject([
        reported,
        { code: 0, undecided: [{ rule: 'late-read-replaces' }] },
      ]);
    });

    test('that the user asked for is not', async () => {
      expect(await after({ version: 2, reads: '"other"' })).toMatchObject([
        { code: 0 },
        { code: 0 },
      ]);
    });
  });
});
