// A Kusto cluster or a MAAS machine that is replaced inside a module.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type App, TerraformHclModule, type TerraformStack, Testing } from 'cdktf';
import { KustoManagedEndpointSet, MaasMachineInstance } from 'cdktf-safe-order';
import { maasStack, withoutHashes } from '../constructs/maas/stacks';
import { changesIn, describeE2e, inSyntax, storageAccountId, testbed } from '../support/e2e';
import { Maas } from '../support/gate/own-provider/maas';
import { removeLifecycles } from '../support/unguarded';
import { ownSite } from './gate/own-site';

/** Calls a module, whose source the synthesis can read if it is given. */
function callModule(stack: TerraformStack, source?: string) {
  const folder = join((stack.node.root as App).outdir, 'stacks', stack.node.id, 'inner');
  if (source) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'main.tf'), source);
  }
  const props = { source: './inner', skipAssetCreationFromLocalModules: true };
  return new TerraformHclModule(stack, 'inner', props);
}

const kustoModule = (location: string, owner: string) => `
  resource "azurerm_kusto_cluster" "this" {
    name                = "east"
    resource_group_name = "rg"
    location            = "${location}"
    tags                = { owner = "${owner}" }
    sku {
      name     = "Standard_E2ads_v5"
      capacity = 2
    }
  }
  output "name" { value = azurerm_kusto_cluster.this.name }
  output "resource_id" { value = azurerm_kusto_cluster.this.id }`;

describeE2e('a parent that is replaced inside a module', () => {
  test('takes its endpoints along, and an update does not', async () => {
    const { arm, workspace } = await testbed({ duration: 20 });
    const declare = (source: string, isReadable = true, name?: string) => {
      workspace.synth((stack) => {
        const inner = callModule(stack, isReadable ? source : undefined);
        const id = isReadable ? undefined : inner.getString('resource_id');
        const cluster = { name: name ?? inner.getString('name'), resourceGroupName: 'rg', id };
        const set = new KustoManagedEndpointSet(stack, 'set', { cluster });
        set.addStorageAccount('raw', { id: storageAccountId('raw') });
      });
      mkdirSync(join(workspace.dir, 'inner'), { recursive: true });
      writeFileSync(join(workspace.dir, 'inner/main.tf'), source);
    };
    const writes = async () => {
      arm.clearHistory();
      await workspace.apply();
      return arm.history();
    };
    const replacement = ['delete raw', 'delete east', 'create east', 'create raw'];
    declare(kustoModule('westeurope', 'a'));
    await workspace.run(['get']);
    await workspace.apply();
    declare(kustoModule('westeurope', 'b'));
    expect(await writes()).toEqual(['update east']);

    declare(kustoModule('northeurope', 'b'));
    removeLifecycles(workspace);
    expect(changesIn(await workspace.plan()).join()).not.toContain('private_endpoint');
    inSyntax('hcl', () => declare(kustoModule('northeurope', 'b')));
    expect(await writes()).toEqual(replacement);

    declare(kustoModule('westeurope', 'b'), true, 'east');
    expect(await writes()).toEqual(replacement);

    declare(kustoModule('westeurope', 'b'), false);
    expect(await writes()).toEqual([]);
    declare(kustoModule('northeurope', 'b'), false);
    expect(await writes()).toEqual(replacement);
  });

  test('takes its server along, and another machine in its place does not', async () => {
    const maas = new Maas();
    maas.work = async () => undefined;
    const workspace = await ownSite(maas.provider, '', { gated: false });
    const requirement = readFileSync(join(workspace.dir, 'main.tf'), 'utf8');
    const declare = (name: string) => {
      const source = `${requirement}
        resource "maas_machine" "${name}" {
          hostname        = "${name}"
          pxe_mac_address = "52:54:00:00:00:01"
          power_type      = "manual"
          power_parameters = "{}"
        }
        output "id" { value = maas_machine.${name}.id }`;
      const stack = maasStack();
      const machine = { id: callModule(stack, source).getString('id') };
      new MaasMachineInstance(stack, 'server', { machine });
      const { resource, module } = JSON.parse(withoutHashes(Testing.synth(stack, true)));
      const json = { resource, module };
      workspace.write({ 'main.tf': requirement, 'main.tf.json': json, 'inner/main.tf': source });
    };
    const serverChanges = async (...args: string[]) =>
      changesIn(await workspace.plan({ args })).filter((each) => each.includes(' maas_instance'));
    const replaceMachine = '-replace=module.inner.maas_machine.dell1';
    declare('dell1');
    await workspace.run(['get']);
    await workspace.apply();

    expect(await serverChanges(replaceMachine)).toEqual(['replace maas_instance.server_instance']);
    await workspace.apply({ args: [replaceMachine] });
    expect(changesIn(await workspace.plan())).toEqual([]);
    declare('dell2');
    expect(await serverChanges()).toEqual([]);
  });
});
