import { FluxExtension } from 'cdktf-safe-order';
import { changesIn, describeE2e, inSyntax, PLATFORM } from '../support/e2e';
import { removeLifecycles } from '../support/unguarded';
import { fluxSite } from './flux-site';

describeE2e('later edits to Flux', () => {
  let site: Awaited<ReturnType<typeof fluxSite>>;
  const declare = (key: string, version: string, props = {}) =>
    site.workspace.synth((stack) =>
      new FluxExtension(stack, 'flux', { cluster: site.cluster, version }).addConfiguration(key, {
        ...PLATFORM,
        name: 'apps',
        ...props,
      }),
    );
  const applied = async () => {
    site.arm.clearHistory();
    const { code, flat } = await site.workspace.tryApply();
    return { code, flat, writes: site.arm.history() };
  };
  const stopped = (text: string) => ({ code: 1, flat: expect.stringContaining(text), writes: [] });
  const unguardedPlan = async () => {
    removeLifecycles(site.workspace);
    return changesIn(await site.workspace.plan());
  };

  beforeAll(async () => {
    site = await fluxSite();
    declare('old', '1.16.0');
    await site.workspace.apply();
  });

  test('a new key for the same name stops the plan, until renamedFrom moves it', async () => {
    declare('new', '1.16.0');
    expect(await applied()).toEqual(stopped('give renamedFrom the former ID or key'));
    expect(await unguardedPlan()).toContain(
      'delete azurerm_kubernetes_flux_configuration.flux_configuration-old',
    );

    declare('new', '1.16.0', { renamedFrom: 'old' });
    expect(await applied()).toMatchObject({ code: 0, writes: [] });
    // A renamedFrom that was left in the code covers no later change of key.
    declare('newer', '1.16.0', { renamedFrom: 'old' });
    expect(await applied()).toEqual(stopped('prunes its workloads'));
  });

  test('a new version stops the plan, until Flux is upgraded in place', async () => {
    inSyntax('hcl', () => declare('new', '1.17.0'));
    expect(await applied()).toEqual(stopped('version is 1.16.0, and the code asks for 1.17.0'));
    declare('new', '1.17.0');
    expect(await unguardedPlan()).toContain(
      'replace azurerm_kubernetes_cluster_extension.flux_extension',
    );

    declare('new', '1.17.0');
    site.arm.store.get(site.fluxId).properties.version = '1.17.0';
    expect((await site.workspace.plan()).changes).toEqual([]);
  });

  test('a plan that would stop does not prevent a destroy', async () => {
    declare('new', '1.18.0');
    site.arm.clearHistory();
    await site.workspace.destroy();
    expect(site.arm.history()).toEqual(['delete apps', 'delete flux']);
  });
});
