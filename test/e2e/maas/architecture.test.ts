import type { TerraformStack } from 'cdktf';
import { MaasInstanceSet, MaasMachineInstance } from 'cdktf-safe-order';
import { dell } from '../../constructs/maas/stacks';
import { describeE2e } from '../../support/e2e';
import { removeLifecycles } from '../../support/unguarded';
import { type Site, startSite } from './site';

describeE2e('an architecture that only the state has', () => {
  let site: Site;
  const declare = (stack: TerraformStack, architecture?: string) => ({
    server: new MaasMachineInstance(stack, 'a', { ...dell(1), architecture }),
    set: new MaasInstanceSet(stack, 'set', { count: 1, pool: 'batch' }),
  });

  beforeAll(async () => {
    site = await startSite();
    site.maas.seed('4y3h7n', 'dell3', 'batch');
    site.declare((stack) => {
      const { server, set } = declare(stack, 'arm64/generic');
      // What releases 2.7.0 and 2.7.1 store unasked.
      for (const instance of [server.instance, ...set.instances]) {
        instance.addOverride('allocate_params.architecture', 'amd64/generic');
      }
    });
    await site.workspace.apply();
  });

  test('changes nothing', async () => {
    site.declare((stack) => declare(stack));
    expect(await site.changes()).toEqual({});
  });

  test('control: not ignored, it wipes the servers and rewrites the machine', async () => {
    site.declare((stack) => declare(stack));
    removeLifecycles(site.workspace);
    expect(await site.changes()).toMatchObject({
      machine_a_machine: 'update',
      instance_a_instance: 'replace',
      instance_set_0: 'replace',
    });
  });
});
