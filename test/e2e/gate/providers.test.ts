// Which provider processes the gate starts, and when it ends them.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeE2e, describeEachEngine } from '../../support/e2e';
import { itemsBlock } from '../../support/gate/items';
import { processesOf } from '../../support/gate/running';
import { APPLY, describeWithTools, itemSite, site } from './site';

describeEachEngine('a locked version that fails a constraint', (engine) => {
  test("stops the apply with the engine's own error", async () => {
    const { items, workspace } = await itemSite({ 'main.tf': itemsBlock('a', 1) }, { engine });
    appendFileSync(join(workspace.dir, 'main.tf'), 'provider "x" {\n version = ">= 2"\n}');
    const { code, flat } = await workspace.tryApply();
    expect([code, flat, items.calls]).toEqual([
      1,
      expect.stringContaining('Inconsistent dependency lock file'),
      [],
    ]);
  });
});

describeE2e('a chain of aliases', () => {
  test('keeps few processes, and ends none that the apply needs again', async () => {
    const link = (at) => `
      provider "x" {
        alias   = "a${at}"
        account = ${at === 0 ? '"first"' : `x_item.i${at - 1}-[0].id`}
      }
      ${itemsBlock(`i${at}-`, 1, `provider = x.a${at}`)}`;
    const last = itemsBlock('last', 1, 'provider = x.a0\n value = x_item.i11-[0].id');
    const main = Array.from({ length: 12 }, (_, at) => link(at)).join('') + last;
    const { items, workspace } = await itemSite({ 'main.tf': main });
    const counts = [];
    items.onCall = () =>
      counts.push(processesOf(workspace).filter(({ role }) => role === 'provider').length);
    await workspace.apply();
    expect(Math.max(...counts)).toBeLessThanOrEqual(6);
    expect(Math.min(...counts)).toBeGreaterThan(0);
    expect(items.writes.at(-1)).toMatchObject({ name: 'last0', account: 'first' });
    // Once to plan and once to apply, as with the plain engine.
    expect(items.signIns.filter((account) => account === 'first')).toHaveLength(2);

    // A refresh may end one too soon, which then comes back with its own settings.
    await workspace.apply();
    expect(items.calls.at(-1)).toEqual({ operation: 'read', name: 'last0', account: 'first' });
    expect(Math.max(...counts)).toBeLessThanOrEqual(6);
  });
});

describeWithTools('a log file that cannot be written', () => {
  test('is named, and the apply goes on', async () => {
    const { service, workspace } = await site({ keys: ['a/1'] });
    const { code, stderr } = await workspace.run(APPLY, {
      TF_LOG_PROVIDER: 'debug',
      TF_LOG_PATH: 'no/apply.log',
    });
    expect([code, service.labels.size]).toEqual([0, 1]);
    expect(
      stderr.match(/Cannot write no\/apply.log: no such file or folder.*TF_LOG_PATH/g),
    ).toHaveLength(1);
  });
});
