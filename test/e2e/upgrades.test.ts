// Plans against the states that earlier releases left. `npm run soak -- upgrade` applies as well.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { App } from 'cdktf';
import { build } from '../promises/released-programs';
import { GROUP, recordedState, RELEASES, STACKS, startUpgradeSite } from '../promises/upgrade-site';
import { changesIn, describeE2e } from '../support/e2e';

/** Helpers that run nothing. In the rack, `terraform_data` also stands for MAAS's own resources. */
const HARMLESS = [
  /^\w+ terraform_data\.(?!(machine|instance|tag)_)/,
  /^\w+ null_resource\.safe_order_anchor_/,
  /^(create|replace) null_resource\.\w+_capacity_size$/,
  // The cluster now has its ranges from the start.
  /^delete null_resource\.api-access_/,
];

describeE2e('an upgrade', () => {
  let site;
  beforeAll(async () => {
    site = await startUpgradeSite();
    const app = new App({ outdir: join(site.workspace.root, 'out'), stackTraces: false });
    build(app, GROUP);
    app.synth();
  });
  afterAll(() => site.close());

  async function harmIn(release: string, stack: string, ...args: string[]) {
    const { workspace, load } = site;
    load(join(workspace.root, 'out'), stack);
    copyFileSync(recordedState(release, stack), workspace.stateFile);
    const changes = changesIn(await workspace.plan({ args: ['-refresh=false', ...args] }));
    return changes.filter((change) => !HARMLESS.some((pattern) => pattern.test(change)));
  }

  test.each(RELEASES.flatMap((release) => STACKS.map((stack) => [release, stack])))(
    'from %s changes nothing in the %s',
    async (release, stack) => expect(await harmIn(release, stack)).toEqual([]),
  );

  test('control: a plan that deletes the servers is seen', async () => {
    expect(await harmIn(RELEASES[0], 'rack', '-destroy')).toContain(
      'delete terraform_data.instance_head_instance',
    );
  });
});
