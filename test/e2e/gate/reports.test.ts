// The founding reports in HCL, as their authors wrote them. Kusto's has a file of its own.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { seedAksCluster, seedSubnet } from '../../support';
import { describeE2e, describeEachEngine, testbed } from '../../support/e2e';
import { Maas } from '../../support/gate/own-provider/maas';
import { ownSite } from './own-site';

const AZURERM = 'provider "azurerm" {\n  features {}\n}\n';

/** The report's configuration, without the versions that it pins. */
function report(name) {
  const text = readFileSync(
    join(__dirname, '../../providers/fixtures/founding', name, 'main.tf'),
    'utf8',
  );
  return text.replace(/^terraform \{.*?^\}/ms, '');
}

describeE2e('real azurerm against the stand-in', () => {
  test('the four pools of the report all come; without the gate the last ones time out', async () => {
    const { arm, workspace } = await testbed({ gated: true, duration: 2_000 });
    arm.seed(seedSubnet(arm, 'platform', 'nodes'), {
      properties: { privateLinkServiceNetworkPolicies: 'Enabled' },
    });
    // The provider's hour, and the quarter of it that a pool takes, are scaled down alike.
    const main = report('node-pools')
      .replace('"network"', '"rg"')
      .replaceAll('  lifecycle {', '  timeouts { create = "7s" }\n  lifecycle {');
    const declare = (cluster) =>
      workspace.write({
        'main.tf': AZURERM + main,
        'terraform.tfvars': `cluster_id = "${seedAksCluster(arm, cluster).id}"`,
      });
    declare('gated');
    await workspace.apply();
    expect([arm.operations({ outcome: 'succeeded' }).length, arm.overlaps()]).toEqual([4, []]);

    workspace.gated = false;
    declare('plain');
    expect((await workspace.tryApply()).flat).toContain('context deadline exceeded');
  });

  test('Flux comes after the pools, and goes with a timeout that only the source has', async () => {
    const { arm, workspace } = await testbed({ gated: true });
    const pool = `
resource "azurerm_kubernetes_cluster_node_pool" "apps" {
  name                  = "apps"
  kubernetes_cluster_id = azurerm_kubernetes_cluster.main.id
  vm_size               = "Standard_DS2_v2"
}`;
    // Two seconds stand for the provider's half hour.
    const declare = (timeout) =>
      workspace.write({
        'main.tf':
          AZURERM +
          report('flux').replace('"microsoft.flux"', `$&\n  timeouts { delete = "${timeout}" }`) +
          pool,
      });
    declare('2s');
    await workspace.apply();
    expect(arm.history()).toEqual(['create apps', 'create apps', 'create flux']);
    expect(arm.overlaps()).toEqual([]);

    // The provider plans nothing for a new timeout, so the state keeps the old one.
    declare('1h');
    const flux = arm.operations().at(-1);
    const stored = structuredClone(arm.store.get(flux.resourceId));
    const args = ['-target=azurerm_kubernetes_cluster_extension.flux'];
    arm.setDuration({ kind: 'delete' }, Infinity);
    workspace.gated = false;
    expect((await workspace.tryDestroy({ args })).flat).toMatch(
      /deleting Scoped Extension.*context deadline exceeded/,
    );
    arm.finish(arm.operations().at(-1));
    arm.store.set(stored);

    arm.setDuration({ kind: 'delete' }, 4_000);
    workspace.gated = true;
    await workspace.destroy({ args });
    expect(arm.get(flux.resourceId)).toBeUndefined();
  });
});

describeEachEngine("the MAAS report, on a provider of our own with MAAS's types", (engine) => {
  test('instances follow their machines and go before them; without the gate they find none', async () => {
    const maas = new Maas();
    // The report has two instances, and `power_parameters` has been JSON since version 2.
    const main = report('maas').replace(/(power_parameters = )(\{.*?\})/s, '$1jsonencode($2)');
    const second = /^resource "maas_machine".*?^\}/ms.exec(main)[0].replaceAll('rack1', 'rack2');
    const workspace = await ownSite(maas.provider, `${main}\n${second}`, { engine, gated: true });

    const { stderr } = await workspace.apply();
    expect(stderr).toContain(
      'create maas_instance.named waits for maas_machine.rack1, which must come first',
    );
    expect([maas.refusals, maas.log.slice(2)]).toEqual([[], ['deploy rack1', 'deploy rack2']]);

    // Each call had the hour that the rule asks for, and the state has the provider's half.
    expect(maas.timeouts).toEqual([60, 60, 60, 60]);
    for (const { instances } of workspace.state().resources)
      expect(atob(instances[0].private)).toContain('"create":1800000000000');

    await workspace.destroy();
    expect([maas.refusals, maas.machines.size]).toEqual([[], 0]);

    workspace.gated = false;
    expect((await workspace.tryApply()).flat).toContain('409 Conflict (No machine available.)');
  });
});
