import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { temporaryWorkspace } from '../../support/e2e';
import { keysOf, recorded } from '../../support/gate/labels';
import { nothingLeftOf, processesOf, Running, until } from '../../support/gate/running';
import { APPLY, describeEachWithTools, describeWithTools, hold, site } from './site';

const KEYS = keysOf(['a'], 5);

/** An apply in which two labels are done, the third is being written, and two wait. */
async function midway(engine, options = {}) {
  const { service, workspace } = await site({ engine, keys: KEYS });
  const release = hold(service, () => service.writes.length === 3);
  const run = new Running(workspace, APPLY, options);
  await until(() => service.writes.length === 3);
  await until(() => run.output.match(/Creation complete/g)?.length === 2);
  const finished = [...service.labels.keys()].sort();
  return { service, workspace, run, release, finished };
}

/** The service drops the write that was open, so that the next apply has all the rest to do. */
async function expectRecovery({ service, workspace, release }) {
  await nothingLeftOf(workspace);
  expect(service.writes).toHaveLength(3);
  release();
  await until(() => service.labels.size === 3);
  service.labels.delete(`a/${service.writes[2].name}`);
  await workspace.apply();
  expect(recorded(workspace)).toEqual(KEYS);
}

describeEachWithTools('an apply that is cut short', (engine) => {
  test.each([
    ['SIGINT to the gate', (run) => run.signal('gate', 'SIGINT')],
    ['SIGTERM to the process group', (run) => run.signal('group', 'SIGTERM')],
    ['SIGINT to the engine', (run) => run.signal('engine', 'SIGINT')],
    ['Ctrl-C', (run) => run.child.stdin.write('\x03')],
  ])('on %s starts nothing more, and records what has finished', async (how, interrupt) => {
    const apply = await midway(engine, { onTerminal: how === 'Ctrl-C' });
    interrupt(apply.run);
    expect(await apply.run.ended).toEqual({ code: 1, signal: null });
    expect(apply.run.output).toContain('Interrupt received');
    expect(apply.run.output).not.toContain('Two interrupts');
    expect(apply.run.output).toContain('2 not started');
    expect(recorded(apply.workspace)).toEqual(apply.finished);
    await expectRecovery(apply);
  });

  test.each(['gate', 'group', 'provider'])(
    'loses nothing when the %s is killed',
    async (target) => {
      const apply = await midway(engine);
      apply.run.signal(target, 'SIGKILL');
      await apply.run.ended;
      if (target === 'provider')
        expect(apply.run.output).toContain('The provider gitlab was killed by SIGKILL.');
      expect(recorded(apply.workspace)).toEqual(apply.finished);
      await expectRecovery(apply);
    },
  );

  test('keeps in the state the resources whose update or delete was turned away', async () => {
    const { service, workspace } = await site({ engine, keys: KEYS });
    await workspace.apply();
    const before = workspace.state().resources;
    const main = readFileSync(join(workspace.dir, 'main.tf'), 'utf8');
    writeFileSync(
      join(workspace.dir, 'main.tf'),
      main.replace('#336699', '#000000').replace(',"a/4","a/5"', ''),
    );

    const release = hold(service);
    const run = new Running(workspace, APPLY);
    await until(() => run.output.match(/ waits for /g)?.length === 4);
    run.signal('gate', 'SIGINT');
    await run.ended;
    release();
    const untouched = ([{ instances }]) =>
      instances.filter(({ attributes }) => attributes.name !== service.writes[5].name);
    expect(untouched(workspace.state().resources)).toEqual(untouched(before));
    expect(untouched(before)).toHaveLength(4);
  });
});

describeWithTools('faults', () => {
  test('a killed engine leaves no provider behind; the plain engine does', async () => {
    const { workspace, run, service, release } = await midway(undefined);
    run.signal('engine', 'SIGKILL');
    expect(await run.ended).toEqual({ code: null, signal: 'SIGKILL' });
    await nothingLeftOf(workspace);
    release();

    workspace.gated = false;
    service.requests.length = 0;
    hold(service);
    const plain = new Running(workspace, APPLY);
    await until(() => service.writes.length > 0);
    plain.signal('provider', 'SIGSTOP');
    plain.signal('engine', 'SIGKILL');
    await plain.ended;
    expect(processesOf(workspace).map(({ role }) => role)).toEqual(['provider']);
  });

  test("a provider's crash shows its output", async () => {
    const { workspace, run } = await midway(undefined);
    run.signal('provider', 'SIGABRT');
    expect((await run.ended).code).toBe(1);
    expect(run.output).toMatch(
      /The provider gitlab exited with code 2\.\nSIGABRT: abort\n[^]*goroutine/,
    );
    expect(run.output).toContain('The provider did not answer');
    await nothingLeftOf(workspace);
  });

  test('when the gate itself fails, the running call ends and is recorded', async () => {
    const { service, workspace, run, release } = await midway(undefined);
    const [folder] = readdirSync(workspace.root).filter((name) =>
      name.startsWith('safe-order-gate'),
    );
    // The gate can no longer write down what it holds.
    mkdirSync(join(workspace.root, folder, 'turns.json.new'));
    release();
    expect((await run.ended).code).toBe(1);
    expect(run.output).toContain('The gate has failed with EISDIR');
    expect(recorded(workspace)).toEqual([...service.labels.keys()].sort());
    expect(service.writes).toHaveLength(3);
    await nothingLeftOf(workspace);
  });

  test('an apply outlives a hang-up, a killed janitor and a reader that leaves', async () => {
    const { workspace, run, release } = await midway(undefined);
    run.signal('group', 'SIGHUP');
    run.signal('janitor', 'SIGKILL');
    run.child.stderr.destroy();
    await sleep(300);
    release();
    expect((await run.ended).code).toBe(0);
    expect(recorded(workspace)).toEqual(KEYS);
    await nothingLeftOf(workspace);
  });

  test('a gate that is killed at the prompt takes the engine with it', async () => {
    const { workspace } = await site({ keys: KEYS });
    const run = new Running(workspace, ['apply'], { env: { TF_INPUT: '1' } });
    await run.printed('Enter a value');
    run.signal('gate', 'SIGKILL');
    await nothingLeftOf(workspace);
  });
});

describeWithTools('the signals that an engine gets', () => {
  /** Runs a program in the engine's place that prints each signal, until its input has a line. */
  async function counting(onTerminal) {
    const workspace = temporaryWorkspace({ engine: 'terraform', gated: true });
    const program = join(workspace.root, 'engine');
    const script = `#!${process.execPath}
      process.title = 'counter';
      for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => console.log('got', signal));
      process.stdin.once('data', () => process.exit(7));
      setTimeout(() => console.log('ready'), 200);`;
    writeFileSync(program, script, { mode: 0o755 });
    const env = { SAFE_ORDER_TERRAFORM: program };
    const run = new Running(workspace, ['plan'], { onTerminal, env });
    await run.printed('ready');
    return { run, pid: processesOf(workspace).find(({ role }) => role === 'gate').pid };
  }

  const ctrlC = ({ run }) => run.child.stdin.write('\x03');
  const toGate = ({ pid }) => process.kill(pid, 'SIGTERM');
  const toGroup = ({ pid }) => process.kill(-pid, 'SIGTERM');
  const toBoth = (gate) => toGate(gate) && toGroup(gate);
  const toAll = ({ pid }) => {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g);
    for (const each of [pid, ...children]) process.kill(Number(each), 'SIGTERM');
  };
  test.each([
    ['a signal to every process, as from systemd', false, [toAll]],
    ['Ctrl-C', true, [ctrlC]],
    ['a signal to the gate on a terminal', true, [toGate]],
    ['each of several', true, [ctrlC, toGate, ctrlC]],
    ['a signal to the gate and its group on a terminal, as under npm', true, [toBoth]],
    ['a signal to the group', false, [toGroup]],
    ['a signal to the gate and its group, as from timeout', false, [toBoth]],
  ])('is one for %s', async (_, onTerminal, events) => {
    const { run, pid } = await counting(onTerminal);
    const count = () => run.output.match(/got SIG/g)?.length ?? 0;
    for (const [index, send] of events.entries()) {
      send({ run, pid });
      await until(() => count() > index);
      await sleep(500);
    }
    run.child.stdin.write('\n');
    expect((await run.ended).code).toBe(7);
    expect(count()).toBe(events.length);
  });
});
