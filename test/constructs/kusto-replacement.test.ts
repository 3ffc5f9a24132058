// What makes endpoints follow their cluster, and what the synthesis says where nothing can.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DataAzurermKustoCluster } from '@cdktf/provider-azurerm/lib/data-azurerm-kusto-cluster';
import { type App, TerraformHclModule, TerraformLocal, type TerraformStack } from 'cdktf';
import { KustoManagedEndpointSet } from '../../lib';
import { declareKustoCluster, kustoClusterId, storageAccountId } from '../support';
import { annotationsIn, newStack, synthesize } from '../support/stacks';

const cluster = (more = '') => `
  resource "azurerm_kusto_cluster" "this" {
    name                = "east"
    resource_group_name = "rg"
    ${more}
  }`;
const output = (name: string, value: string) => `\noutput "${name}" { value = ${value} }`;
const THIS = 'azurerm_kusto_cluster.this';

function local(stack: TerraformStack, source: string) {
  const folder = join((stack.node.root as App).outdir, 'stacks', stack.node.id, 'inner');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'main.tf'), source);
  return new TerraformHclModule(stack, 'inner', {
    source: './inner',
    skipAssetCreationFromLocalModules: true,
  });
}

const remote = (stack: TerraformStack, variables = {}) =>
  new TerraformHclModule(stack, 'remote', { source: 'example/kusto/azurerm', variables });

/** What replaces the endpoint of a cluster, and all that the synthesis says. */
function outcomeFor(stack: TerraformStack, given: object = {}) {
  const set = new KustoManagedEndpointSet(stack, 'set', {
    cluster:
      'node' in given ? (given as never) : { name: 'east', resourceGroupName: 'rg', ...given },
  });
  const endpoint = set.addStorageAccount('raw', { id: storageAccountId('raw') });
  (stack.node.root as App).synth();
  const { body } = synthesize(stack);
  const [trigger] = body(endpoint).lifecycle.replace_triggered_by ?? [];
  return {
    follows: /substr\(([^,]+)/.exec(body(trigger ?? '')?.triggers_replace ?? '')?.[1] ?? trigger,
    warnings: annotationsIn(stack, 'warn'),
    notes: annotationsIn(stack, 'info'),
  };
}

const silent = { warnings: [], notes: [] };
const saying = (...words: string[]) => [expect.stringMatching(new RegExp(words.join('.*')))];

describe('endpoints follow', () => {
  test.each([
    ['its ID', cluster() + output('it', `${THIS}.id`), 'module.inner.it'],
    ['its URI', cluster() + output('it', `${THIS}.uri`), 'module.inner.it'],
    ['all of it', cluster() + output('it', THIS), 'module.inner.it.id'],
    [
      'the ID of an instance',
      cluster('count = 1') + output('it', `try(${THIS}[0].id, null)`),
      'module.inner.it',
    ],
  ])('a cluster of their name in a module that puts out %s', (_, source, follows) => {
    const { stack } = newStack();
    local(stack, source);
    expect(outcomeFor(stack)).toEqual({ follows, ...silent });
  });

  test('the right instance of a repeated module', () => {
    const { stack } = newStack();
    const source = `variable "name" {}${cluster().replace('"east"', 'var.name')}`;
    const inner = local(stack, source + output('id', `${THIS}.id`));
    inner.addOverride('for_each', { a: 'west', b: 'east' });
    inner.addOverride('name', '${each.value}');
    expect(outcomeFor(stack)).toEqual({ follows: 'module.inner["b"].id', ...silent });
  });

  test('a cluster of the stack behind a local or a data source', () => {
    const names = [
      (stack: TerraformStack) => new TerraformLocal(stack, 'name', 'east').asString,
      (stack: TerraformStack) =>
        new DataAzurermKustoCluster(stack, 'found', { name: 'east', resourceGroupName: 'rg' }).name,
    ];
    for (const nameIn of names) {
      const { stack } = newStack();
      declareKustoCluster(stack, 'east');
      expect(outcomeFor(stack, { name: nameIn(stack) })).toEqual({
        follows: 'azurerm_kusto_cluster.east.id',
        ...silent,
      });
    }
  });

  test('the ID that they are given', () => {
    const { stack } = newStack();
    const module = remote(stack);
    const given = { name: module.getString('name'), id: module.getString('id') };
    expect(outcomeFor(stack, given)).toEqual({ follows: 'module.remote.id', ...silent });
  });
});

describe('the synthesis names the remedy for a cluster', () => {
  test.each([
    ['no ID', output('name', `${THIS}.name`)],
    ['an ID that it spells itself', output('id', `"/clusters/\${${THIS}.name}"`)],
    [
      'an ID that may be unknown for another reason',
      `\nvariable "id" {}${output('id', `coalesce(var.id, ${THIS}.id)`)}`,
    ],
  ])('in a module that puts out %s', (_, outputs) => {
    const { stack } = newStack();
    local(stack, cluster() + outputs);
    expect(outcomeFor(stack)).toEqual({
      warnings: saying(`module.inner.${THIS}`, 'Give module.inner an output'),
      notes: [],
    });
  });

  test('whose name comes from a module that cannot be read', () => {
    const { stack } = newStack();
    const { warnings } = outcomeFor(stack, { name: remote(stack).getString('name') });
    expect(warnings).toEqual(saying('comes from module.remote', 'cluster.id'));
  });

  test('whose name goes into such a module', () => {
    const { stack } = newStack();
    remote(stack, { name: 'east' });
    expect(outcomeFor(stack)).toEqual({
      warnings: [],
      notes: saying('goes into module.remote', 'cluster.id'),
    });
  });

  test('of a stack that is deployed first', () => {
    const { app, stack: base } = newStack(undefined, 'base');
    const east = declareKustoCluster(base, 'east');
    expect(outcomeFor(newStack(app).stack, east)).toEqual({
      warnings: [],
      notes: saying('deploy test after base'),
    });
  });

  test('of a stack that nothing waits for', () => {
    const { app, stack: base } = newStack(undefined, 'base');
    declareKustoCluster(base, 'east');
    expect(outcomeFor(newStack(app).stack).warnings).toEqual(
      saying('does not wait', 'pass its resource'),
    );
  });
});

describe('nothing is said of a cluster', () => {
  test('that exists outside Terraform, whatever else the app declares', () => {
    const { app, stack } = newStack();
    declareKustoCluster(stack, 'west');
    declareKustoCluster(newStack(app, 'other').stack, 'east', { resourceGroupName: 'other' });
    remote(stack, { name: 'north' });
    local(
      stack,
      'data "azurerm_kusto_cluster" "this" {\n name = "east"\n resource_group_name = "rg"\n}' +
        output('id', `data.${THIS}.id`),
    );
    expect(outcomeFor(stack)).toEqual(silent);
  });

  test('that is only named by a module, once its ID is given', () => {
    const { stack } = newStack();
    const given = { name: remote(stack).getString('name'), id: kustoClusterId('east') };
    expect(outcomeFor(stack, given)).toEqual(silent);
  });

  test('whose namesake is in another subscription', () => {
    const prod = newStack(undefined, 'prod');
    const staging = newStack(prod.app, 'staging');
    [prod.azurerm.subscriptionId, staging.azurerm.subscriptionId] = ['1', '2'];
    declareKustoCluster(prod.stack, 'east');
    expect(outcomeFor(staging.stack)).toEqual(silent);
  });
});
