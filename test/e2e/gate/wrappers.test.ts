// The gate behind wrapper scripts, and engines that provisioners run.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeE2e, describeEachEngine } from '../../support/e2e';
import { ITEMS_TAKE_TURNS, itemsBlock } from '../../support/gate/items';
import { nothingLeftOf, processesOf, Running, until } from '../../support/gate/running';
import { APPLY, holdItems, itemSite } from './site';

const QUEUE = {
  'main.tf': itemsBlock('a', 3, 'parent = "p"'),
  'safe-order.json': { rules: [ITEMS_TAKE_TURNS] },
};
const accountsOf = (items) => [...new Set(items.calls.map(({ account }) => account))];

describeE2e('behind a wrapper', () => {
  test.each([
    [
      'exports credentials for the apply alone',
      '[ $1 = apply ] && export ACCOUNT=right; "$ENGINE" "$@"',
    ],
    ['changes folder', 'cd "$HOME/module"; ACCOUNT=right exec "$ENGINE" "$@"'],
    ['adds -chdir', 'cd "$HOME"; ACCOUNT=right exec "$ENGINE" -chdir=module "$@"'],
    [
      'plans first',
      'export ACCOUNT=right; [ $1 = apply ] || exec "$ENGINE" "$@"; "$ENGINE" plan -out=p && "$ENGINE" apply p',
    ],
  ])('that %s, providers get its environment and changes take turns', async (how, wrapper) => {
    const { items, workspace } = await itemSite(QUEUE, { env: { ACCOUNT: 'wrong' } });
    items.wrapEngine(wrapper);
    const line = workspace.commandLine(APPLY);
    const from = wrapper.startsWith('cd') ? '/' : '.';
    workspace.commandLine = () => ['sh', '-c', `cd ${from}; exec "$@"`, how, ...line];
    const release = holdItems(items);
    const run = new Running(workspace, []);
    await until(() => run.output.match(/create x_item\.a\[\d] waits for/g)?.length === 2);
    release();
    expect((await run.ended).code).toBe(0);
    expect([accountsOf(items), items.stored.size, items.peak]).toEqual([['right'], 3, 1]);
    await nothingLeftOf(workspace);
  });

  test.each([
    ['[ $1 = apply ] && cd "$HOME/module" || cd /', 'but runs other commands with /,'],
    ['[ $1 = apply ] && shift && set -- apply -parallelism=2 "$@"', 'Pass -parallelism=2 yourself'],
  ])('that does %s, the apply is stopped', async (step, message) => {
    const { items, workspace } = await itemSite(QUEUE);
    items.wrapEngine(`${step}; exec "$ENGINE" "$@"`);
    const { code, stderr } = await workspace.run(APPLY);
    expect([code === 0, stderr, items.writes]).toEqual([
      false,
      expect.stringContaining(message),
      [],
    ]);
  });

  test('that hides its engine, nothing is applied', async () => {
    const { items, workspace } = await itemSite(QUEUE);
    // The engine is no descendant of the wrapper, as when a service runs it.
    const done = join(workspace.root, 'done');
    items.wrapEngine(
      `rm -f ${done}; ( ("$ENGINE" "$@"; touch ${done}) & ); until [ -e ${done} ]; do sleep 0.05; done`,
    );
    const { code, stderr } = await workspace.run(APPLY);
    expect([code, stderr, items.calls]).toEqual([
      1,
      expect.stringContaining('Cannot see with which environment'),
      [],
    ]);
  });

  test.each([
    ['gate', 'SIGTERM'],
    ['gate', 'SIGKILL'],
    ['terminal', 'Ctrl-C'],
  ])('without exec, a cancel reaches the engine once: %s, %s', async (target, signal) => {
    const { items, workspace } = await itemSite((site) => ({
      'main.tf': `resource "terraform_data" "slow" {\n${site.provisioner('exec sleep 600')}\n}\n${itemsBlock('a', 1, 'value = terraform_data.slow.id')}`,
    }));
    items.wrapEngine('"$ENGINE" "$@"; exit $?');
    const run = new Running(workspace, APPLY, { onTerminal: target === 'terminal' });
    await until(() => items.peak > 0);
    if (target === 'terminal') run.child.stdin.write('\x03');
    else run.signal('gate', signal as NodeJS.Signals);
    await run.ended;
    await nothingLeftOf(workspace);
    expect(run.output).toContain('Interrupt received');
    expect(run.output).not.toContain('Two interrupts');
    expect([items.writes, workspace.state().resources[0].instances[0].status]).toEqual([
      [],
      'tainted',
    ]);
  });
});

describeEachEngine('an engine that a provisioner runs', (engine) => {
  const nesting = (program) => (items) => ({
    'inner/main.tf': itemsBlock('inner', 1),
    'main.tf': `${itemsBlock('outer', 1)}
      resource "terraform_data" "nested" {
        depends_on = [x_item.outer]
        provisioner "local-exec" {
          command     = "${program(items)} init -plugin-dir=${items.provider.mirror} && ${program(items)} apply -auto-approve"
          working_dir = "inner"
          environment = { ACCOUNT = "inner" }
          on_failure  = continue
        }
      }
      ${itemsBlock('later', 1, 'value = terraform_data.nested.id')}`,
  });
  const options = { engine, env: { ACCOUNT: 'outer' } };

  test('installs and uses its own providers, and may be interrupted alone', async () => {
    const { items, workspace } = await itemSite(
      nesting(() => engine),
      options,
    );
    const release = holdItems(items, ({ name }) => name === 'inner0');
    const run = new Running(workspace, APPLY);
    await until(() => items.writes.length === 2);
    const [inner] = processesOf(workspace).filter(({ pid }) =>
      readFileSync(`/proc/${pid}/cmdline`, 'utf8').startsWith(`${engine}\0apply`),
    );
    process.kill(inner.pid, 'SIGINT');
    await run.printed('Interrupt received');
    release();
    expect((await run.ended).code).toBe(0);
    expect([...items.stored.keys()]).toEqual(['outer/outer0', 'inner/inner0', 'outer/later0']);
    expect(existsSync(join(workspace.dir, 'inner/.terraform.lock.hcl'))).toBe(true);
  });

  const byPath = (site) => site.workspace.engine.executable;
  const shim = 'PATH="${ENGINE%/*}:$PATH" exec "$ENGINE" "$@"';

  test.each([
    ['by its path', byPath, undefined, false],
    ['by name behind a shim', () => engine, shim, false],
    ['by name behind another wrapper', () => engine, 'exec "$ENGINE" "$@"', true],
    ['without the variable', (site) => `unset TF_REATTACH_PROVIDERS; ${byPath(site)}`, shim, true],
  ])('%s does what it does under the plain engine', async (_, program, wrapper, isGated) => {
    const { items, workspace } = await itemSite(nesting(program), options);
    if (wrapper) items.wrapEngine(wrapper);
    const { stderr } = await workspace.apply();
    expect([...items.stored.keys()]).toEqual(['outer/outer0', 'inner/inner0', 'outer/later0']);
    expect(stderr).toMatch(isGated ? '2 changes' : /NOT GATED: the provisioner of \S*main.tf:/);
  });

  test('does not start ungated where other applies count on its turns', async () => {
    const { items, workspace } = await itemSite(nesting(byPath), options);
    workspace.env.SAFE_ORDER_LOCKS = 'postgres://127.0.0.1/locks';
    await expect(workspace.apply()).rejects.toThrow(/NOT GATED.*no turns.*nothing was applied/);
    expect(items.stored.size).toBe(0);
  });

  test('finds their lock store in the folder that a wrapper enters', async () => {
    const settings = { 'safe-order.json': { locks: 'postgres://127.0.0.1/locks' } };
    const files = (site) => ({ ...nesting(byPath)(site), ...settings });
    const { items, workspace } = await itemSite(files, options);
    items.wrapEngine('cd "$HOME/module"; exec "$ENGINE" "$@"');
    const line = workspace.commandLine(APPLY);
    workspace.commandLine = () => ['sh', '-c', 'cd /; exec "$@"', 'sh', ...line];
    await expect(workspace.apply()).rejects.toThrow(/NOT GATED.*no turns.*nothing was applied/);
    expect(items.stored.size).toBe(0);
  });

  test('fails, and writes nothing, if the source does not show the call', async () => {
    const { items, workspace } = await itemSite(
      nesting(() => '$HIDDEN'),
      options,
    );
    workspace.env.HIDDEN = workspace.engine.executable;
    const { flat } = await workspace.apply();
    expect(flat).toMatch(/Error: .* reattachment/i);
    expect([...items.stored.keys()]).toEqual(['outer/outer0', 'outer/later0']);
    await nothingLeftOf(workspace);
  });
});

describeE2e('a provisioner', () => {
  test('keeps its terminal when all three streams are redirected', async () => {
    const { workspace } = await itemSite((items) => ({
      'main.tf': itemsBlock('a', 1, items.provisioner('echo hello-terminal >/dev/tty')),
    }));
    const script = join(workspace.root, 'redirected');
    writeFileSync(script, `${workspace.commandLine(APPLY).join(' ')} </dev/null >/dev/null 2>&1`);
    workspace.commandLine = () => ['sh', script];
    const run = new Running(workspace, [], { onTerminal: true });
    expect([(await run.ended).code, run.output.trim()]).toEqual([0, 'hello-terminal']);
  });
});
