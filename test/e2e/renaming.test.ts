import {
  FluxExtension,
  KustoManagedEndpointSet,
  RetryingCommand,
  ZonalNodePoolSet,
} from 'cdktf-safe-order';
import { Construct } from 'constructs';
import {
  changesIn,
  describeE2e,
  inSyntax,
  PLATFORM,
  QUICK_RETRIES,
  seedAksCluster,
  seedKustoCluster,
  storageAccountId,
  testbed,
} from '../support/e2e';
import { removeLifecycles } from '../support/unguarded';

describeE2e('renamedFrom', () => {
  test('keeps every resource through a new ID and a new scope', async () => {
    const { arm, workspace } = await testbed({ duration: 50, env: QUICK_RETRIES });
    const [cluster, kusto] = [seedAksCluster(arm, 'aks'), seedKustoCluster(arm, 'logs')];
    const synth = (group: string, suffix: string, former?: (id: string) => string) =>
      workspace.synth((stack) => {
        const scope = group ? new Construct(stack, group) : stack;
        const pools = { cluster, zones: ['1', '2'], vmSize: 'Standard_D4s_v5' };
        new ZonalNodePoolSet(scope, `apps${suffix}`, {
          ...pools,
          name: 'apps',
          createBeforeDestroy: true,
          zoneOverrides: {
            2: {
              movedFrom: 'azurerm_kubernetes_cluster_node_pool.old',
              createBeforeDestroy: false,
            },
          },
          renamedFrom: former?.('apps'),
        });
        new FluxExtension(scope, `flux${suffix}`, {
          cluster,
          forceDeleteAfter: '1m',
          renamedFrom: former?.('flux'),
        }).addConfiguration('platform', PLATFORM);
        new KustoManagedEndpointSet(scope, `links${suffix}`, {
          cluster: kusto,
          renamedFrom: former?.('links'),
        }).addStorageAccount('raw', { id: storageAccountId('raw') });
      });

    synth('', '');
    await workspace.apply();
    arm.clearHistory();

    // The control.
    synth('', '-new');
    removeLifecycles(workspace);
    expect(changesIn(await workspace.plan())).toContain(
      'delete azurerm_kubernetes_cluster_node_pool.apps_zone-1',
    );

    synth('', '-new', (id) => id);
    await workspace.apply();
    inSyntax('hcl', () => synth('cluster', '', (id) => `/${id}-new`));
    await workspace.apply();
    expect(arm.history()).toEqual([]);

    synth('cluster', '');
    expect(changesIn(await workspace.plan())).toEqual([]);
  });

  test('stops the plan if it names the wrong place', async () => {
    const { workspace } = await testbed();
    const synth = (...ids: string[][]) =>
      workspace.synth((stack) => {
        for (const [index, [id, renamedFrom]] of ids.entries()) {
          const command = { program: 'echo', args: [`${index}`] };
          new RetryingCommand(stack, id, { ...command, destroy: command, renamedFrom });
        }
      });
    const refusal = async (...ids: string[][]) => {
      synth(...ids);
      return (await workspace.tryApply()).flat.match(/\S+ was \S+(?= in the last apply)/g);
    };
    expect(await refusal(['a', 'never'], ['x'])).toBeNull();

    // The control.
    synth(['b', 'typo'], ['x']);
    removeLifecycles(workspace);
    expect(changesIn(await workspace.plan())).toContain('delete null_resource.a');

    const aToB = ['null_resource.b was null_resource.a'];
    expect(await refusal(['b', 'typo'], ['y', 'x'])).toEqual(aToB);
    expect(await refusal(['b', 'x'], ['y', 'a'])).toHaveLength(2);
    expect(await refusal(['b', 'a'], ['x'])).toBeNull();
    // A statement that is left over, and a renaming that is simply reverted.
    expect(await refusal(['c', 'a'], ['x'])).toEqual(['null_resource.c was null_resource.b']);
    expect(await refusal(['a'], ['x'])).toEqual(['null_resource.a was null_resource.b']);
  });

  test('can be taken from one of two things that share a guard', async () => {
    const { workspace } = await testbed();
    const synth = (...ids: string[][]) =>
      inSyntax('hcl', () =>
        workspace.synth((stack) => {
          for (const [index, [id, renamedFrom]] of ids.entries()) {
            const command = { program: 'echo', args: [`${index}`] };
            new RetryingCommand(stack, id, { ...command, destroy: command, renamedFrom });
          }
        }),
      );
    synth(['a'], ['x']);
    await workspace.apply();
    synth(['b', 'a'], ['y', 'x']);
    await workspace.apply();
    synth(['b'], ['y', 'x']);
    expect(changesIn(await workspace.plan())).toEqual([]);

    synth(['c'], ['y', 'x']);
    const { flat } = await workspace.tryApply();
    expect(flat).toContain('null_resource.c was null_resource.b in the last apply');
    const [option] = /(?<=-replace=')[^']+/.exec(flat) ?? [];
    expect(changesIn(await workspace.plan({ args: [`-replace=${option}`] }))).toContain(
      'delete null_resource.b',
    );
  });
});
