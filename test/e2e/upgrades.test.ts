// Plans against the states that earlier releases left. `npm run soak -- upgrade` applies as well.
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, TerraformResource } from 'cdktf';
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
    synth('out');
  });
  afterAll(() => site.close());

  /** @param renamed the construct paths of resources that get a new address, and no `moved` block */
  function synth(folder: string, ...renamed: string[]) {
    const app = new App({ outdir: join(site.workspace.root, folder), stackTraces: false });
    build(app, GROUP);
    for (const each of app.node.findAll()) {
      if (TerraformResource.isTerraformResource(each) && renamed.includes(each.node.path))
        each.overrideLogicalId(`${each.node.id}_new`);
    }
    app.synth();
    return app.outdir;
  }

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

  test.each(RELEASES.slice(0, 2))(
    'from %s stops where a member has a new address',
    async (release) => {
      const { workspace, load } = site;
      const renamed = ['web/zone-2', 'shared-links/raw', 'shared-flux/extension'];
      load(synth('renamed', ...renamed.map((path) => `platform/${path}`)), 'platform');
      copyFileSync(recordedState(release, 'platform'), workspace.stateFile);
      const { flat } = await workspace.run(['plan', '-refresh=false']);
      expect(flat.match(/(?<=This plan removes \S+ and adds \w+\.)[\w-]+/g)?.sort()).toEqual([
        'extension_new',
        'raw_new',
        'zone-2_new',
      ]);

      // The way on that the errors name is also the control.
      const args = [...new Set(flat.match(/-replace=null_resource\.\w+/g))];
      const changes = changesIn(await workspace.plan({ args: ['-refresh=false', ...args] }));
      expect(changes.filter((change) => change.startsWith('delete azurerm'))).toHaveLength(3);
    },
  );

  test('control: a plan that deletes the servers is seen', async () => {
    expect(await harmIn(RELEASES[0], 'rack', '-destroy')).toContain(
      'delete terraform_data.instance_head_instance',
    );
  });
});
