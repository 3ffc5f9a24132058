import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { safeOrder } from '../cli/harness';
// What 0.1.0 synthesized for the sites. It is never recorded again.
import released from '../repair/harm/released.json';
import { AFTER, BEFORE, declareSite, MODULES, SITES } from '../repair/harm/sites';
import {
  changesIn,
  describeE2e,
  describeEachEngine,
  seedKustoCluster,
  storageAccountId,
  succeeded,
  testbed,
  type Workspace,
} from '../support/e2e';

const NAMES = Object.keys(SITES);
const ENDPOINT = 'azurerm_kusto_cluster_managed_private_endpoint';
const MODULE_FILES = Object.fromEntries(
  ['network', 'successor'].map((name) => [
    `modules/${name}/main.tf`,
    readFileSync(join(MODULES, name, 'main.tf')),
  ]),
);

const changesToAzure = async (workspace: Workspace) =>
  changesIn(await workspace.plan()).filter((change) => change.includes('azurerm_'));

describeEachEngine('endpoints with an observer or a create-first reader downstream', (engine) => {
  test('are upgraded from 0.1.0 and then changed, and nothing else is touched', async () => {
    const { arm, workspace } = await testbed({ engine, duration: 50 });
    for (const name of NAMES) seedKustoCluster(arm, name);
    const synthReleased = (json: object) =>
      workspace.write({ ...MODULE_FILES, 'cdk.tf.json': json });
    const synth = (targets: Record<string, string>) =>
      workspace.synth((stack) => NAMES.map((name) => declareSite(stack, name, targets)));

    synthReleased(released.before);
    succeeded('get', await workspace.run(['get']));
    await workspace.apply();

    // The control: its edges replace both networks, and create an endpoint whose name is taken.
    synthReleased(released.after);
    const harm = (await workspace.planJson()).resource_changes;
    const actionsOn = (part: string) =>
      harm
        .filter(({ address }) => address.includes(part))
        .map(({ change }) => change.actions.join());
    expect(actionsOn('azurerm_virtual_network')).toEqual(['delete,create', 'delete,create']);
    expect(actionsOn('successor-links_early')).toEqual(['create,delete']);

    arm.clearHistory();
    synth(BEFORE);
    await workspace.apply();
    expect(arm.history()).toEqual([]);

    synth(AFTER);
    await workspace.apply();
    expect(arm.history().sort()).toEqual(
      ['create added', 'create early', 'delete early'].flatMap((write) => NAMES.map(() => write)),
    );
    expect(arm.overlaps()).toEqual([]);
  });
});

describeE2e('a lone endpoint that a module waits for', () => {
  test('loses the anchor of 0.1.0, and nothing else', async () => {
    const { arm, workspace } = await testbed({ duration: 50 });
    seedKustoCluster(arm, 'module');
    workspace.write({ ...MODULE_FILES, 'cdk.tf.json': released.alone });
    succeeded('get', await workspace.run(['get']));
    await workspace.apply();

    workspace.synth((stack) => declareSite(stack, 'module', { live: 'live' }));
    expect((await workspace.apply()).flat).toMatch(
      /safe_order_anchor\S+ will be destroyed.*address_guard\S+: Creation complete.*2 added, 0 changed, 1 destroyed/,
    );
  });
});

describeE2e('safe-order fix', () => {
  const endpoint = (name: string, more = '') => `
    resource "${ENDPOINT}" "${name}" {
      name                     = "${name}"
      cluster_name             = "module"
      resource_group_name      = "rg"
      private_link_resource_id = "${storageAccountId(name)}"
      group_id                 = "blob"
      ${more}
    }`;
  const source = (...endpoints: string[]) => ({
    ...MODULE_FILES,
    'main.tf': `
      provider "azurerm" {
        features {}
      }
      module "app" {
        source     = "./modules/network"
        name       = "module"
        depends_on = [${ENDPOINT}.live]
      }
      ${endpoints.join('\n')}\n`,
  });

  test('leaves the network of a module that waits for an endpoint', async () => {
    const { arm, workspace } = await testbed({ duration: 50 });
    seedKustoCluster(arm, 'module');
    const fix = () => safeOrder('fix', workspace.dir, '--anchors', '--write');
    workspace.write(source(endpoint('live')));
    succeeded('get', await workspace.run(['get']));
    await workspace.apply();

    fix();
    expect(changesIn(await workspace.plan())).toEqual([]);

    // The control is the edge that sorting by name would give.
    const sorted = endpoint('live', `depends_on = [${ENDPOINT}.added]`);
    workspace.write(source(sorted, endpoint('added')));
    expect(await changesToAzure(workspace)).toContain(
      'replace module.app.azurerm_virtual_network.this',
    );

    workspace.write(source(endpoint('live'), endpoint('added')));
    fix();
    expect(readFileSync(join(workspace.dir, 'main.tf'), 'utf8')).toMatch(/"added" \{[^}]*\.live,/);
    expect(await changesToAzure(workspace)).toEqual([`create ${ENDPOINT}.added`]);
  });
});
