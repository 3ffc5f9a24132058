import { MaasInstanceSet, MaasMachine, MaasMachineInstance, MaasTag } from 'cdktf-safe-order';
import { dell, handWritten } from '../../constructs/maas/stacks';
import { describeE2e } from '../../support/e2e';
import { removeLifecycles } from '../../support/unguarded';
import { AWKWARD, awkwardPower, POWER_RECEIVED, type Site, startSite } from './site';

describeE2e('MAAS by hand', () => {
  test('every instance is refused while its machine commissions, and a second apply works', async () => {
    const { maas, workspace, declare } = await startSite();
    declare((stack) => {
      for (const hostname of ['dell1', 'dell2']) {
        maas.holds.set(hostname, () => maas.refusals.length === 2);
        const machine = { hostname, pool: hostname, power_parameters: '{}' };
        handWritten(stack, `maas_machine.${hostname}`, machine);
      }
      handWritten(stack, 'maas_instance.by_name', { allocate_params: { hostname: 'dell1' } });
      handWritten(stack, 'maas_instance.by_pool', { allocate_params: { pool: 'dell2' } });
    });

    const first = await workspace.tryApply();
    expect(first.code).toBe(1);
    expect(maas.refusals).toEqual(Array(2).fill('409 Conflict (No machine available.)'));
    await workspace.apply();
    expect(maas.machines.map(({ status }) => status)).toEqual(['Deployed', 'Deployed']);
  });
});

describeE2e('MAAS through the constructs', () => {
  let site: Site;

  function declareRack(firstName: string) {
    site.declare((stack) => {
      const first = new MaasMachineInstance(stack, 'first', {
        ...dell(1),
        hostname: firstName,
        powerParameters: awkwardPower(stack),
        deploy: { userData: AWKWARD },
      });
      handWritten(stack, 'maas_block_device.data', { machine: first.machineId });
      new MaasTag(stack, 'edge', { name: 'edge', machines: [first.machineId] });

      const powerParameters = { power_pass: AWKWARD };
      new MaasMachineInstance(stack, 'slow', { ...dell(2), powerParameters, pool: 'batch' });
      new MaasMachineInstance(stack, 'known', { machine: { id: '4y3h7n' } });

      new MaasInstanceSet(stack, 'batch', { count: 2, pool: 'batch' });
      for (const n of [3, 4]) new MaasMachine(stack, `m${n}`, { ...dell(n), pool: 'batch' });

      new MaasInstanceSet(stack, 'gpu', { count: 1, tags: ['gpu'] });
      new MaasTag(stack, 'tag', { name: 'gpu', machines: ['dell5'] });
      new MaasMachine(stack, 'm5', dell(5));
    });
  }

  beforeAll(async () => {
    site = await startSite();
    site.maas.seed('4y3h7n', 'dell9');
    // If one server waited for another's machine, this would never end.
    site.maas.holds.set('dell2', () => site.maas.log.includes('deploy dell1'));
    declareRack('dell1');
    await site.workspace.apply();
  });

  test('one apply deploys every server, and the next plan is empty', async () => {
    expect(site.maas.refusals).toEqual([]);
    expect(site.maas.machines.map(({ status }) => status)).toEqual(Array(6).fill('Deployed'));
    expect(await site.changes()).toEqual({});
  });

  test('a disk and a tag come between commissioning and deployment', () => {
    const [ready, ...rest] = site.maas.log.filter((entry) => entry.endsWith(' dell1'));
    expect([ready, rest.pop()]).toEqual(['ready dell1', 'deploy dell1']);
    expect(rest.sort()).toEqual(['maas_block_device dell1', 'maas_tag dell1']);
  });

  test('cloud-init text and power parameters arrive unchanged', () => {
    expect(site.maas.machine('dell1').userData).toBe(AWKWARD);
    expect(site.maas.machine('dell1').powerParameters).toEqual(POWER_RECEIVED);
    expect(site.maas.machine('dell2').powerParameters).toEqual({ power_pass: AWKWARD });
  });

  test('a rename updates the machine and nothing else', async () => {
    declareRack('web1');
    expect(await site.changes()).toEqual({ machine_first_machine: 'update' });
  });

  test('control: without ignore_changes a rename redeploys', async () => {
    declareRack('web1');
    removeLifecycles(site.workspace);
    expect(await site.changes()).toMatchObject({ instance_first_instance: 'replace' });
  });

  test('a later redeployment asks for the new name', async () => {
    declareRack('web1');
    const address = 'terraform_data.instance_first_instance';
    const plan = await site.workspace.planJson({ args: [`-replace=${address}`] });
    const { change } = plan.resource_changes.find((each) => each.address === address);
    expect(change.after.triggers_replace.allocate_params[0].hostname).toBe('web1');
  });

  test('destroy releases each server before it deletes the machine', async () => {
    await site.workspace.destroy();
    expect(site.maas.refusals).toEqual([]);
    expect(site.maas.machines).toMatchObject([{ hostname: 'dell9', status: 'Ready' }]);
  });
});
