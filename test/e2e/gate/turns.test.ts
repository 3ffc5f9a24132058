import { readdirSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { peakConcurrency } from '../../support/e2e';
import { BUSY, keysOf, LABEL, recorded, TAKE_TURNS } from '../../support/gate/labels';
import { nothingLeftOf, Running, until } from '../../support/gate/running';
import { APPLY, describeEachWithTools, describeWithTools, hold, site } from './site';

describeEachWithTools('slots', (engine) => {
  test('a long queue starves no other parent, and -parallelism bounds writes and reads', async () => {
    const keys = [...keysOf(['a'], 30), ...keysOf([...'bcdefgh'], 1)];
    const env = { TF_CLI_ARGS_apply: '-parallelism=3' };
    const { service, workspace } = await site({ engine, keys, env });
    service.handle = () => sleep(30);
    const release = hold(service, ({ project }) => project === 'a');
    const applied = workspace.run(APPLY);
    await until(() => service.labels.size === 7);
    release();
    expect((await applied).code).toBe(0);
    expect(peakConcurrency(service.requests)).toBeLessThanOrEqual(3);

    service.requests.length = 0;
    service.handle = () => sleep(100);
    await workspace.run(APPLY);
    expect([service.requests.length, peakConcurrency(service.requests)]).toEqual([37, 3]);
  });
});

describeWithTools('turns', () => {
  test('a rule with a mistyped type is reported', async () => {
    const { workspace } = await site({ keys: ['a/1'] });
    const rules = [{ id: 'ours', takesTurns: { [`${LABEL}s`]: ['project'] } }];
    writeFileSync(join(workspace.dir, 'safe-order.json'), JSON.stringify({ rules }));
    expect((await workspace.run(APPLY)).flat).toContain(`Did you mean ${LABEL}?`);
  });

  async function twoApplies() {
    const first = await site({ keys: ['a/1', 'a/2', 'a/3'] });
    const env = { SAFE_ORDER_RUN_DIR: first.workspace.root };
    const second = await site({ keys: ['a/4', 'a/5', 'b/1'], env }, first.service);
    const release = hold(first.service, ({ project }) => project === 'a');
    const run = new Running(first.workspace, APPLY);
    await until(() => first.service.writes.length === 1);
    return { ...first, run, release, other: second.workspace };
  }

  test('two applies share a queue; with separate run folders they collide', async () => {
    const { service, workspace, run, release, other } = await twoApplies();
    const apart = await other.tryApply({ env: { SAFE_ORDER_RUN_DIR: other.root } });
    expect(apart.flat).toContain(BUSY);

    const refusedApart = service.refused.length;
    const second = new Running(other, APPLY);
    await second.printed(
      `another apply (${workspace.dir} on ${hostname()}, process ${run.child.pid})`,
    );
    release();
    expect([(await run.ended).code, (await second.ended).code]).toEqual([0, 0]);
    expect([service.labels.size, service.refused.length]).toEqual([6, refusedApart]);
    await nothingLeftOf(workspace);
  });

  test('a suspended apply keeps its turn, and one that is killed with its janitor frees it', async () => {
    const { service, workspace, run, release, other } = await twoApplies();
    run.signal('gate', 'SIGSTOP');
    const second = new Running(other, APPLY);
    await second.printed('waits for another apply');
    release();
    await sleep(1_000);
    expect([...service.labels.keys()].filter((key) => /a\/[45]/.test(key))).toEqual([]);

    second.signal('gate', 'SIGSTOP');
    for (const role of ['provider', 'janitor', 'gate']) run.signal(role, 'SIGKILL');
    second.signal('gate', 'SIGCONT');
    expect((await second.ended).code).toBe(0);
    expect(readdirSync(workspace.root).filter((name) => name.startsWith('safe-'))).toEqual([]);
  });
});

describeWithTools('retries', () => {
  const RETRY = { rules: [{ retryOn: [BUSY] }], repeatableUpdates: [LABEL] };
  /** Refuses the writes with these errors, in turn. */
  function refuse(service, ...errors) {
    service.handle = ({ method }) => method !== 'GET' && errors.shift();
  }

  test('a create, an update and a delete are sent again; without the rule they fail', async () => {
    const { service, workspace } = await site({ keys: [], settings: RETRY });
    const write = (text) => writeFileSync(join(workspace.dir, 'one.tf'), text);
    const label = (color) =>
      `resource "${LABEL}" "one" {\nproject = "a"\nname = "1"\ncolor = "${color}"\n}`;
    for (const text of [label('#000000'), label('#ffffff'), '']) {
      write(text);
      refuse(service, BUSY);
      expect((await workspace.apply()).stderr).toMatch(
        /met "ProjectIsBusy". Retrying in 1s\.\n {2}.*409 .*ProjectIsBusy.*\n.*1 retry/,
      );
    }
    expect(service.writes.map(({ method }) => method).join()).toBe(
      'POST,POST,PUT,PUT,DELETE,DELETE',
    );

    write(label('#000000'));
    writeFileSync(join(workspace.dir, 'safe-order.json'), '{}');
    refuse(service, BUSY);
    expect((await workspace.tryApply()).flat).toContain(BUSY);
  });

  test('end with retryFor, and show the first error beside a later one', async () => {
    const settings = { ...RETRY, retryFor: '1s' };
    const { service, workspace } = await site({ keys: ['a/1'], settings });
    refuse(service, ...Array(9).fill(BUSY));
    const lasting = await workspace.tryApply();
    expect(lasting.stderr).toContain('met "ProjectIsBusy". retryFor has ended.');
    expect(lasting.stderr.match(/^Error: /gm)).toHaveLength(1);

    refuse(service, BUSY, 'QuotaExceeded');
    const { flat } = await workspace.tryApply();
    expect(flat).toMatch(/Error: POST \S+ 409 {message: QuotaExceeded}/);
    expect(flat).toMatch(/Error: At the first try: POST \S+ 409 {message: ProjectIsBusy}/);
  });

  test('never repeat a create that returned state', async () => {
    const { service, workspace } = await site({ keys: ['a/1'], settings: RETRY });
    // The provider reads the label back, once it has saved its ID.
    service.handle = ({ method }) => method === 'GET' && BUSY;
    expect((await workspace.tryApply()).flat).toContain(BUSY);
    expect([service.writes.length, recorded(workspace)]).toEqual([1, ['a/1']]);
  });

  test('stop at an interrupt', async () => {
    const settings = { rules: [{ ...TAKE_TURNS, retryOn: [BUSY] }] };
    const { service, workspace } = await site({ keys: ['a/1'], settings });
    refuse(service, ...Array(99).fill(BUSY));
    const run = new Running(workspace, APPLY);
    await until(() => run.output.match(/Retrying/g)?.length === 2);
    run.signal('gate', 'SIGINT');
    expect((await run.ended).code).toBe(1);
    expect([service.writes.length, run.output]).toEqual([2, expect.stringContaining('409')]);
  });
});
