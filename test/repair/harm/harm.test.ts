import { DataAzurermKustoCluster } from '@cdktf/provider-azurerm/lib/data-azurerm-kusto-cluster';
import { Aspects, TerraformHclModule, TerraformLocal } from 'cdktf';
import { builtInRules, FluxExtension, SafeOrdering, ZonalNodePoolSet } from 'cdktf-safe-order';
import { relative } from 'node:path';
import { check, ENDPOINT, folder } from '../../cli/harness';
import { aksClusterId, PLATFORM, RESOURCE_GROUP as resourceGroupName } from '../../support';
import { annotationsIn, newApp, newStack, step, synthesize } from '../../support/stacks';
import { AFTER, callModule, declareSite, MODULES, SITES } from './sites';

const UNREAD = { source: 'example/app/azurerm' };

function synthesizeSite(downstream, props = {}, app = newApp()) {
  const { stack } = newStack(app);
  const set = declareSite(stack, 'logs', AFTER, downstream, props);
  const output = synthesize(stack);
  const { live } = set.endpoints;
  return {
    output,
    set,
    warnings: annotationsIn(stack, 'warn'),
    /** All that the library has made `live` wait for. */
    // The guard of an upgrade counts as part of its anchor, which alone waits for it.
    upstream: output.addresses.filter(
      (address) => !address.includes('.upgrade_guard_') && output.waits(live, address),
    ),
  };
}

const lookUp = (stack, more: object) =>
  new DataAzurermKustoCluster(stack, 'found', { name: 'logs', resourceGroupName, ...more });
const PRECONDITION = { precondition: [{ condition: '${path.root != ""}', errorMessage: 'No.' }] };

describe('an endpoint that a late read would observe', () => {
  const OBSERVERS = {
    'a module with depends_on and a data source': SITES.module,
    'an unread module with depends_on': (stack, _, live) =>
      new TerraformHclModule(stack, 'app', { ...UNREAD, dependsOn: [live] }),
    'a module that waits for it by way of a resource': (stack, name, live) =>
      SITES.module(stack, name, step(stack, 'between', { dependsOn: [live] }) as never),
    'a data source with a postcondition': SITES.condition,
    'a data source with a precondition, by way of a local': (stack, _, live) =>
      lookUp(stack, {
        name: new TerraformLocal(stack, 'name', live.clusterName).asString,
        lifecycle: PRECONDITION,
      }),
    'a data source with depends_on on a module that reads it': (stack, _, live) =>
      lookUp(stack, {
        dependsOn: [callModule(stack, 'app', 'plain', { variables: { name: live.id } })],
      }),
  };

  describe.each(Object.entries(OBSERVERS))('%s', (_, observer) => {
    test.each([{}, { waitUntilIdle: true, approve: true }])('waits for nothing (%j)', (props) => {
      const { output, set, upstream, warnings } = synthesizeSite(observer, props);
      expect(upstream).toEqual([]);
      expect(output.takeTurns(Object.values(set.endpoints))).toBe(true);
      expect(warnings.join()).toMatch(/No anchor leads \S+live/);
    });
  });

  test('is seen in a local module that CDKTF copies', () => {
    const source = relative(process.cwd(), MODULES).replace(/^(?!\.)/, './');
    const upstreamWith = (name: string) => {
      const app = newApp();
      app.node.setContext('cdktfJsonPath', `${process.cwd()}/cdktf.json`);
      app.node.setContext('cdktfRelativeModules', [`${source}/network`, `${source}/plain`]);
      const call = (stack, _, live) =>
        new TerraformHclModule(stack, 'app', { source: `${source}/${name}`, dependsOn: [live] });
      return synthesizeSite(call, {}, app).upstream;
    };
    expect([upstreamWith('network').length, upstreamWith('plain').length]).toEqual([0, 3]);
  });

  test.each<[string, (...args) => unknown]>([
    ['nothing', () => undefined],
    [
      'a plain data source that refers to it',
      (stack, _, live) => lookUp(stack, { name: live.name }),
    ],
    [
      'a data source with depends_on on it',
      (stack, _, live) => lookUp(stack, { dependsOn: [live] }),
    ],
    [
      'a module with depends_on and no data source',
      (stack, _, live) => callModule(stack, 'app', 'plain', { dependsOn: [live] }),
    ],
    [
      'a module that only reads it',
      (stack, _, live) => callModule(stack, 'app', 'network', { variables: { name: live.name } }),
    ],
  ])('control: with %s downstream, it keeps its sorted place', (_, downstream) => {
    const { upstream, warnings } = synthesizeSite(downstream);
    expect([upstream.length, warnings]).toEqual([3, []]);
  });

  test('is left unordered against one that another observes, with a word on why', () => {
    const { stack } = newStack();
    const { early, live } = declareSite(stack, 'module', AFTER).endpoints;
    SITES.condition(stack, 'module', early);
    expect(synthesize(stack).areIndependent(early, live)).toBe(true);
    expect(annotationsIn(stack, 'warn').join()).toMatch(
      /No edge joins .* can replace live resources/,
    );
  });
});

describe('Flux with an observer downstream', () => {
  function observing(pick: (flux: FluxExtension) => unknown) {
    const { stack } = newStack();
    const cluster = { id: aksClusterId('aks') };
    const [pool] = new ZonalNodePoolSet(stack, 'apps', { cluster, name: 'apps', zones: ['1'] })
      .pools;
    const flux = new FluxExtension(stack, 'flux', { cluster });
    const configuration = flux.addConfiguration('base', PLATFORM);
    new TerraformHclModule(stack, 'app', { ...UNREAD, dependsOn: [pick(flux) as never] });
    const { waits } = synthesize(stack);
    return { pool, flux, configuration, waits, warnings: annotationsIn(stack, 'warn').join() };
  }

  test('goes before the pools, which it would otherwise follow', () => {
    const { pool, flux, configuration, waits } = observing((flux) => flux);
    expect([waits(pool, flux.extension), waits(configuration, flux.extension)]).toEqual([
      true,
      true,
    ]);
  });

  test('says so when a configuration cannot wait for the extension', () => {
    const { flux, configuration, waits, warnings } = observing((flux) => flux.configurations.base);
    expect(waits(configuration, flux.extension)).toBe(false);
    expect(warnings).toContain('but that edge would have module.app read late');
  });
});

describe('an endpoint that a create_before_destroy resource reads', () => {
  test('waits for no other endpoint when the module can be read', () => {
    const { output, set, upstream, warnings } = synthesizeSite(SITES.successor);
    expect([upstream, warnings]).toEqual([[expect.stringContaining('safe_order_anchor')], []]);
    expect(output.takeTurns(Object.values(set.endpoints))).toBe(true);
  });

  const unread = (stack, _, live) =>
    new TerraformHclModule(stack, 'app', { ...UNREAD, variables: { name: live.id } });

  test('is warned of when it cannot', () => {
    expect(synthesizeSite(unread).warnings).toEqual([
      expect.stringMatching(
        /^\[edge-reaches-unread-module\].*module\.app, which could not be read/,
      ),
    ]);
  });

  test.each<[string, (stack, endpoints) => void]>([
    [
      'the edge that it advises',
      (_, { added, early, live }) => {
        for (const other of [added, early]) other.dependsOn = [live.fqn];
      },
    ],
    [
      'a suppression',
      (stack) => {
        const suppress = [{ rule: 'edge-reaches-unread-module', reason: 'It has none.' }];
        Aspects.of(stack).add(new SafeOrdering({ suppress }));
      },
    ],
  ])('and %s ends the warning', (_, cure) => {
    const { stack } = newStack();
    cure(stack, declareSite(stack, 'logs', AFTER, unread).endpoints);
    synthesize(stack);
    expect(annotationsIn(stack, 'warn')).toEqual([]);
  });
});

describe('no remedy puts depends_on on a module', () => {
  const ADVISES_IT =
    /(chain|split)[^.]*\b(calls|modules?)\b|depends_on[^.]* (on|to|between) (the |a |each )?(module|call)/i;

  test('control: the remedy of 0.1.0 did', () => {
    expect('Split the module call, and chain the calls with depends_on.').toMatch(ADVISES_IT);
  });

  test.each([
    [
      'for_each',
      'module "links" {\nsource = "./link"\nfor_each = toset(["a", "b"])\nname = each.key\n}',
    ],
    [
      'two calls',
      ['a', 'b'].map((n) => `module "${n}" {\nsource = "./link"\nname = "${n}"\n}`).join('\n'),
    ],
  ])('for a module with %s', (_, calls) => {
    const link = `variable "name" {}
      resource "${ENDPOINT}" "this" {
        name                = var.name
        cluster_name        = "logs"
        resource_group_name = "rg"
      }`;
    const { findings } = check(folder({ 'main.tf': calls, 'link/main.tf': link }));
    expect(findings).toMatchObject([{ remedy: expect.stringContaining('safe-terraform') }]);
    expect(findings[0].remedy).not.toMatch(ADVISES_IT);
  });

  test('in any rule', () => {
    expect(builtInRules.filter(({ remedy }) => ADVISES_IT.test(remedy))).toEqual([]);
  });
});
