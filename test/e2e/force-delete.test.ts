import {
  appendFileSync,
  copyFileSync,
  cpSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { FluxExtension, type FluxExtensionProps } from 'cdktf-safe-order';
import {
  describeE2e,
  PLATFORM,
  EXTENSION,
  temporaryWorkspace,
  type Workspace,
} from '../support/e2e';
import { fluxSite } from './flux-site';

type Options = Partial<FluxExtensionProps>;

async function site() {
  const started = await fluxSite();
  const { arm, cluster, workspace } = started;
  const synth = (options: Options, into = workspace) =>
    into.synth((stack) =>
      new FluxExtension(stack, 'flux', { cluster, ...options }).addConfiguration(
        'platform',
        PLATFORM,
      ),
    );
  const applied = async (options: Options) => {
    arm.clearHistory();
    synth(options);
    await workspace.apply();
    return arm.history();
  };
  const neverEndDeletes = () => arm.setDuration({ kind: 'delete', type: EXTENSION }, Infinity);
  const forced = () => arm.requests.filter(({ query }) => query.get('forceDelete') === 'true');
  return { ...started, synth, applied, neverEndDeletes, forced };
}

/** What a release with another runner, in another place, would have synthesized. */
function upgradeRunner({ dir }: Workspace): void {
  const file = join(dir, 'cdk.tf.json');
  const text = readFileSync(file, 'utf8');
  const [, folder] = /\/(assets\/[^"]+)\/main\.mjs/.exec(text) ?? [];
  cpSync(join(dir, folder), join(dir, `${folder}-next`), { recursive: true });
  renameSync(join(dir, folder), join(dir, `${folder}-${performance.now()}`));
  appendFileSync(join(dir, `${folder}-next`, 'main.mjs'), '\n// next release\n');
  writeFileSync(file, text.replaceAll(folder, `${folder}-next`));
}

describeE2e('forceDeleteAfter', () => {
  const guarded = { forceDeleteAfter: '2s' };

  test('control: without it, a delete that never ends runs into the timeout', async () => {
    const { workspace, applied, neverEndDeletes } = await site();
    await applied({ timeouts: { delete: '5s' } });
    neverEndDeletes();
    expect((await workspace.tryDestroy()).flat).toContain('context deadline exceeded');
  });

  test('never deletes a live extension, and then destroys it from a fresh checkout', async () => {
    const { arm, workspace, fluxId, synth, applied, neverEndDeletes, forced } = await site();
    const changed = {
      forceDeleteAfter: '1s',
      timeouts: { delete: '2m' },
      configurationSettings: { 'helm-controller.enabled': 'false' },
    };
    await applied({});
    expect(await applied(guarded)).toEqual([]);
    expect(await applied(changed)).toEqual(['update flux']);
    expect(await applied({ ...changed, forceDeleteAfter: undefined })).toEqual([]);
    expect(await applied(changed)).toEqual([]);

    const checkout = temporaryWorkspace({ env: workspace.env });
    synth(changed, checkout);
    upgradeRunner(checkout);
    copyFileSync(workspace.stateFile, checkout.stateFile);
    await workspace.dispose();
    expect((await checkout.plan()).changes).toEqual([]);

    neverEndDeletes();
    expect((await checkout.destroy()).flat).toContain('Forcing it');
    expect(arm.history()).toEqual(['delete platform', 'delete flux', 'delete flux']);
    expect([forced().length, arm.get(fluxId)]).toEqual([1, undefined]);
  });

  test('guards a replacement, and a removal in two steps', async () => {
    const { arm, workspace, fluxId, synth, applied, neverEndDeletes, forced } = await site();
    await applied(guarded);

    // A delete that ends in time is never forced.
    const pinned = { forceDeleteAfter: '30s', version: '1.17.0' };
    synth(pinned);
    const [replace] = /-replace=[\w.]+\w/.exec((await workspace.tryApply()).flat) ?? [];
    arm.clearHistory();
    await workspace.apply({ args: [String(replace)] });
    expect(arm.history()).toEqual(['delete flux', 'create flux']);
    expect(forced()).toEqual([]);

    neverEndDeletes();
    expect((await applied({ ...pinned, ...guarded, uninstall: true }))[0]).toBe('delete platform');
    expect([forced().length, arm.get(fluxId)]).toEqual([1, undefined]);

    arm.clearHistory();
    workspace.synth(() => undefined);
    await workspace.apply();
    expect([arm.history(), workspace.state().resources]).toEqual([[], []]);
  });
});
