import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { jsonLines, temporaryWorkspace } from '../../support/e2e';
import { BUSY, keysOf, LABEL, labelsIn, recorded, TAKE_TURNS } from '../../support/gate/labels';
import { gateProgram } from '../../support/gate/program';
import { nothingLeftOf, processesOf, Running, until } from '../../support/gate/running';
import { gateTools, initialize, sourceOf } from '../../support/gate/tools';
import { APPLY, describeEachWithTools, describeWithTools, hold, site } from './site';

const KEYS = keysOf(['a'], 3);
const AS_WINDOWS = "data:text/javascript,Object.defineProperty(process,'platform',{value:'win32'})";
const read = (workspace, name) => fs.readFileSync(join(workspace.dir, name), 'utf8');

const aliased = (service, name) => `
provider "gitlab" {
  alias    = "${name}"
  base_url = "${service.url}"
  token    = "${name}"
}

resource "${LABEL}" "${name}" {
  provider = gitlab.${name}
  project  = "a"
  name     = "${name}"
  color    = "#336699"
}`;

describeEachWithTools('the gate in place of its engine', (engine) => {
  test('writes the same output, state and lock file, and keeps the exit codes', async () => {
    const results = [];
    for (const gated of [true, false]) {
      const { workspace } = await site({ engine, gated, keys: ['a/1', 'b/1'] });
      const planned = await workspace.run(['plan', '-detailed-exitcode']);
      const { stdout } = await workspace.apply({ args: ['-json'] });
      const mistaken = await workspace.run(['apply', '-parallelism=many']);
      results.push({
        planned: [planned.code, planned.stdout, planned.stderr],
        mistaken: [mistaken.code, mistaken.stdout, mistaken.stderr],
        lines: stdout.trim().split('\n').length,
        events: jsonLines(stdout)
          .map(({ type }) => type)
          .sort(),
        state: { ...workspace.state(), lineage: '', serial: 0 },
        lock: read(workspace, '.terraform.lock.hcl'),
        files: fs.readdirSync(workspace.dir),
      });
      await nothingLeftOf(workspace);
    }
    expect(results[0]).toEqual(results[1]);
    expect(results[0]).toMatchObject({ planned: { 0: 2 }, mistaken: { 0: 1 } });
    expect(results[0].lock).toContain('h1:');
  });

  test('applies a saved plan under -chdir, TF_DATA_DIR and the plugin cache', async () => {
    const { service, workspace } = await site({ engine, keys: KEYS });
    const cache = join(workspace.root, 'cache');
    fs.mkdirSync(cache);
    workspace.write({
      'unit/main.tf': labelsIn(service, KEYS),
      'unit/safe-order.json': { rules: [TAKE_TURNS] },
    });
    const env = { TF_DATA_DIR: 'data', TF_PLUGIN_CACHE_DIR: cache };
    await initialize(workspace, ['-chdir=unit'], env);
    await workspace.run(['-chdir=unit', 'plan', '-out=saved'], env);
    const { code } = await workspace.run(['-chdir=unit', 'apply', '-input=false', 'saved'], env);
    expect([code, service.labels.size, service.refused]).toEqual([0, 3, []]);
    expect(fs.readdirSync(cache)).toEqual(['registry.terraform.io']);

    workspace.gated = false;
    const plain = await workspace.run(['-chdir=unit', 'destroy', '-auto-approve'], env);
    expect(plain.flat).toContain(BUSY);
  });

  test('prompts in colour on a terminal, and keeps aliases apart in few processes', async () => {
    const { service, workspace } = await site({ engine, keys: [] });
    const aliases = ['east', 'west'].map((name) => aliased(service, name)).join('\n');
    fs.writeFileSync(join(workspace.dir, 'main.tf'), labelsIn(service, ['a/default'], aliases));
    const release = hold(service);
    const env = { TF_INPUT: '1', TF_CLI_ARGS: '' };
    const run = new Running(workspace, ['apply'], { onTerminal: true, env });
    await run.printed('Enter a value');
    run.child.stdin.write('yes\n');
    await until(() => run.output.match(/ waits for /g)?.length === 2);
    // The plain engine has one for each configuration. Those that served the plan must be gone.
    await until(() => processesOf(workspace).filter(({ role }) => role === 'provider').length <= 4);
    release();

    expect((await run.ended).code).toBe(0);
    expect(run.output).toContain('\x1b[32m');
    expect(service.writes.map(({ name, token }) => `${name} ${token}`).sort()).toEqual([
      'default default',
      'east east',
      'west west',
    ]);
  });

  test('refuses a provider that does not match the lock file, as the engine does', async () => {
    const { service, workspace } = await site({ engine, keys: KEYS });
    const lock = read(workspace, '.terraform.lock.hcl').replace(/h1:..../, 'h1:AAAA');
    fs.writeFileSync(join(workspace.dir, '.terraform.lock.hcl'), lock);
    for (workspace.gated of [true, false]) {
      const { code, flat } = await workspace.tryApply();
      expect([code, flat]).toEqual([1, expect.stringContaining('not match any of the checksums')]);
    }
    expect(service.requests).toEqual([]);
    await nothingLeftOf(workspace);
  });

  test('leaves an overridden provider to the engine, and says so first', async () => {
    const { workspace } = await site({ engine, keys: KEYS });
    const plugins = join(gateTools(), 'plugins');
    const program = fs
      .readdirSync(plugins, { recursive: true })
      .find((path) => path.includes('terraform-provider-gitlab'));
    const overrides = `"${sourceOf('gitlab')}" = "${dirname(join(plugins, program))}"`;
    const file = join(workspace.root, 'engine.rc');
    fs.writeFileSync(file, `provider_installation {\n dev_overrides {\n ${overrides}\n }\n}`);
    const { output, flat } = await workspace.tryApply({ env: { TF_CLI_CONFIG_FILE: file } });
    expect(output).toMatch(/^safe-\w+: \S+gitlab is NOT GATED: dev_overrides/);
    expect(flat).toContain(BUSY);
  });
});

describeWithTools('what the gate cannot guard', () => {
  function script(workspace, name, body) {
    const path = join(workspace.root, name);
    fs.writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
    return path;
  }

  test('an engine that ignores the variable is named, and keeps its own parallelism', async () => {
    const { workspace } = await site({ engine: 'terraform', keys: ['a/1'] });
    const body = `unset TF_REATTACH_PROVIDERS; echo "given $*" >&2; exec ${workspace.engine.executable} "$@"`;
    const env = { SAFE_ORDER_TERRAFORM: script(workspace, 'deaf', body) };
    const { stderr, code } = await workspace.run(APPLY, env);
    expect(stderr).toMatch(/^safe-terraform: This apply is NOT GATED: \S+deaf ignores TF_REATTACH/);
    expect([code, stderr]).toEqual([0, expect.stringContaining('given apply -auto-approve\n')]);
  });

  test('a remote backend and a provider that is not installed are named', async () => {
    const { workspace } = await site({ keys: KEYS });
    fs.rmSync(join(workspace.dir, '.terraform/providers'), { recursive: true });
    const backend = { version: 3, backend: { type: 'cloud', config: {}, hash: 0 } };
    fs.writeFileSync(join(workspace.dir, '.terraform/terraform.tfstate'), JSON.stringify(backend));
    const { stderr, code } = await workspace.tryApply();
    expect(code).toBe(1);
    expect(stderr).toMatch(
      /gitlab is NOT GATED: it is not installed.*\n.*NOT GATED if it runs remotely/,
    );
  });

  test.each([
    [{ SAFE_ORDER_TERRAFORM: '/no/terraform' }, 'is "/no/terraform", which is no program'],
    [{ SAFE_ORDER_TERRAFORM: '', PATH: '/no' }, 'terraform is not on PATH'],
    [{ SAFE_ORDER_RUN_DIR: '/no/folder' }, 'Cannot keep sockets in /no/folder/'],
    [{ SAFE_ORDER_RUN_DIR: `/tmp/${'long'.repeat(20)}` }, 'the path is too long'],
    [{ SAFE_ORDER_TIMELINE: 'main.tf' }, 'Name a file that ends in .svg'],
    [{ SAFE_ORDER_TIMELINE: 'no/apply.svg' }, 'Cannot write no/apply.svg'],
    [{ NODE_OPTIONS: `--import=${AS_WINDOWS}` }, 'Run safe-terraform in WSL'],
    [{ TF_REATTACH_PROVIDERS: '{' }, 'TF_REATTACH_PROVIDERS is no JSON object'],
  ])('%j is refused before the engine starts', async (env, message) => {
    const workspace = temporaryWorkspace({ engine: 'terraform', gated: true, env });
    const { code, stdout, stderr } = await workspace.tryApply();
    expect([code, stdout, stderr]).toEqual([1, '', expect.stringContaining(message)]);
    await nothingLeftOf(workspace);
  });

  test('a mistake in safe-order.json stops an apply, and no other command', async () => {
    const workspace = temporaryWorkspace({ gated: true });
    workspace.write({ 'safe-order.json': { lane: 4 } });
    expect(await workspace.tryApply()).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Did you mean lanes/),
    });
    expect(await workspace.run(['version'])).toMatchObject({ code: 0, stderr: '' });
  });

  test('a script that has the name of the engine and calls the gate does not loop', async () => {
    const workspace = temporaryWorkspace({ engine: 'terraform', gated: true });
    script(workspace, 'terraform', `exec ${process.execPath} ${gateProgram('terraform')} "$@"`);
    const env = { SAFE_ORDER_TERRAFORM: '', PATH: workspace.root };
    expect((await workspace.run(['version'], env)).stderr).toContain('keeps calling the gate');
  });

  test('a provider that does not start is shown with its output', async () => {
    const workspace = temporaryWorkspace({ gated: true });
    fs.rmSync(join(workspace.dir, '.terraform/providers'));
    const folder = join(workspace.dir, '.terraform/providers/example.com/a/b/1.0.0/linux_amd64');
    fs.mkdirSync(folder, { recursive: true });
    const broken = script(workspace, 'broken', 'echo "no libc" >&2; exit 3');
    fs.renameSync(broken, join(folder, 'terraform-provider-b'));
    workspace.write({
      '.terraform.lock.hcl': 'provider "example.com/a/b" {\n version = "1.0.0"\n}\n',
    });
    const { code, stderr } = await workspace.tryApply();
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/NOT GATED\. .* code 3\.\nno libc\n/),
    ]);
    await nothingLeftOf(workspace);
  });
});

describeWithTools('what the gate shows', () => {
  const SECRET = 'hunter2hush';
  const secretLabels = `
variable "secret" {
  sensitive = true
}

resource "${LABEL}" "secret" {
  count   = 2
  project = var.secret
  name    = "\${var.secret}-\${count.index}"
  color   = "#336699"
}`;

  test('has no sensitive value, unless names are asked for', async () => {
    const env = { TF_VAR_secret: SECRET, SAFE_ORDER_TIMELINE: 'apply.svg' };
    const { workspace } = await site({ keys: [], more: secretLabels, env });
    const { stderr } = await workspace.apply();
    expect(stderr).toMatch(
      /create \w+\.secret\[\d] waits for create \w+\.secret\[\d] on parent 1 \(labels\)/,
    );
    expect(read(workspace, 'apply.svg')).toMatch(/>parent 1<[^]*secret\[\d]<[^]*secret\[\d]</);
    expect(stderr + read(workspace, 'apply.svg')).not.toContain(SECRET);

    const named = await workspace.destroy({ env: { SAFE_ORDER_SHOW_NAMES: '1' } });
    expect(named.stderr).toContain(`on ${SECRET} (labels)`);
  });

  test("has the provider's log under TF_LOG, and its socket is the user's alone", async () => {
    const { service, workspace } = await site({ keys: ['a/1'] });
    const release = hold(service);
    const env = { TF_LOG_PROVIDER: 'debug', TF_LOG_PATH: 'apply.log' };
    const applied = workspace.apply({ env });
    await until(() => service.writes.length > 0);
    const folder = fs
      .readdirSync(workspace.root)
      .find((name) => name.startsWith('safe-order-gate'));
    expect(fs.statSync(join(workspace.root, folder)).mode & 0o777).toBe(0o700);
    release();
    await applied;
    expect(read(workspace, 'apply.log')).toMatch(/provider\.gitlab: .*create gitlab label/);
    expect(read(workspace, 'apply.log')).not.toContain('"@level":"trace"');
  });

  test('loses no output to a slow reader of both streams', async () => {
    const more = 'output "long" {\n value = [for n in range(1000) : format("%0500d", n)]\n}';
    const { workspace } = await site({ keys: KEYS, more });
    const line = workspace.commandLine(APPLY);
    workspace.commandLine = () => ['sh', '-c', '"$@" 2>&1 | (sleep 4; cat)', 'sh', ...line];
    const run = new Running(workspace, []);
    await run.ended;
    expect(run.output.match(/0{400}\d+"/g)).toHaveLength(2000);
    expect(recorded(workspace)).toEqual(KEYS);
  });
});
