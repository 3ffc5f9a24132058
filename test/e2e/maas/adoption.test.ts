import type { TerraformStack } from 'cdktf';
import { MaasInstanceSet, MaasMachineInstance } from 'cdktf-safe-order';
import { dell, handWritten } from '../../constructs/maas/stacks';
import { describeE2e } from '../../support/e2e';
import { removeLifecycles } from '../../support/unguarded';
import { type Site, startSite } from './site';

function byHand(stack: TerraformStack): void {
  handWritten(stack, 'maas_machine.old', { hostname: 'dell1', power_parameters: '{}' });
  handWritten(stack, 'maas_instance.old', {
    allocate_params: { hostname: '${maas_machine.old.hostname}' },
    deploy_params: { distro_series: 'jammy' },
  });
  handWritten(stack, 'maas_instance.worker', { allocate_params: { pool: 'batch' } });
}

const ADOPTION = {
  moved: { movedFrom: { machine: 'maas_machine.old', instance: 'maas_instance.old' } },
  imported: { importId: '8xk2mw' },
  set: { movedFrom: ['maas_instance.worker'] },
};

describeE2e('adopting MAAS servers', () => {
  let site: Site;
  let logBefore: string[];

  /** Each differs from what was deployed, in its allocation and in its image. */
  function declareConstructs(adoption: Partial<typeof ADOPTION>, keepDeployment?: boolean) {
    const shared = { deploy: { distroSeries: 'noble' }, keepDeployment };
    site.declare((stack) => {
      new MaasMachineInstance(stack, 'moved', { ...dell(1), ...shared, ...adoption.moved });
      new MaasMachineInstance(stack, 'imported', { ...dell(2), ...shared, ...adoption.imported });
      new MaasInstanceSet(stack, 'set', { count: 1, pool: 'batch', ...shared, ...adoption.set });
    });
  }

  const replaced = async (...args: string[]) =>
    Object.entries(await site.changes(...args)).flatMap(([name, action]) =>
      action === 'replace' ? [name] : [],
    );
  const INSTANCES = ['instance_imported_instance', 'instance_moved_instance', 'instance_set_0'];

  beforeAll(async () => {
    site = await startSite();
    site.maas.seed('8xk2mw', 'dell2').status = 'Deployed';
    site.maas.seed('4y3h7n', 'dell3', 'batch');
    site.declare(byHand);
    await site.workspace.apply({ parallelism: 1 });
    logBefore = [...site.maas.log];
  });

  test('control: with the changes not ignored, adoption redeploys every server', async () => {
    declareConstructs(ADOPTION);
    removeLifecycles(site.workspace);
    expect(await replaced()).toEqual(INSTANCES);
  });

  test('MAAS enrols, deploys, releases and deletes nothing', async () => {
    declareConstructs(ADOPTION);
    await site.workspace.apply();
    expect(site.maas.log).toEqual(logBefore);
    const names = site.workspace.state().resources.map(({ name }) => name);
    expect(names.filter((name) => /^(machine|instance)_/.test(name))).toHaveLength(5);
  });

  test('movedFrom and importId can then be removed', async () => {
    declareConstructs({});
    expect(await site.changes()).toEqual({});
  });

  test('an adopted server is still redeployed when its machine is enrolled anew', async () => {
    declareConstructs({}, true);
    expect(await replaced('-replace=terraform_data.machine_moved_machine')).toEqual([
      'instance_moved_instance',
      'machine_moved_machine',
      'moved_instance_deployed',
    ]);
  });

  test('the way out is a moved block for each resource', async () => {
    site.declare((stack) => {
      byHand(stack);
      handWritten(stack, 'maas_machine.other', { hostname: 'dell2' });
      handWritten(stack, 'maas_instance.other', {
        allocate_params: { hostname: 'dell2' },
        lifecycle: { ignore_changes: ['allocate_params', 'deploy_params', 'network_interfaces'] },
      });
      stack.addOverride('moved', [
        { from: 'maas_machine.moved_machine', to: 'maas_machine.old' },
        { from: 'maas_instance.moved_instance', to: 'maas_instance.old' },
        { from: 'maas_machine.imported_machine', to: 'maas_machine.other' },
        { from: 'maas_instance.imported_instance', to: 'maas_instance.other' },
        { from: 'maas_instance.set_0', to: 'maas_instance.worker' },
      ]);
    });
    await site.workspace.apply();
    expect(site.maas.log).toEqual(logBefore);
  });
});
