import { TerraformHclModule, TerraformIterator, TerraformVariable, Token } from 'cdktf';
import { MaasInstanceSet, MaasMachineInstance, MaasTag } from 'cdktf-safe-order';
import { dell } from '../../constructs/maas/stacks';
import { describeE2e } from '../../support/e2e';
import { removeLifecycles } from '../../support/unguarded';
import { type Site, startSite } from './site';

const NICS = [{ name: 'eno1', subnetCidr: '10.20.0.0/24' }, { name: 'eno2' }];
const deploy = { distroSeries: 'noble', userData: '#cloud-config\n${x} "y"' };

describeE2e('later edits to MAAS servers', () => {
  let site: Site;
  let logBefore: string[];

  function declare({ suffix = '', former = false, server = undefined, set = {} } = {}) {
    const renamed = (id: string) => (former ? { renamedFrom: id } : {});
    site.declare((stack) => {
      const shared = { deploy, networkInterfaces: NICS };
      const { machineId } = new MaasMachineInstance(stack, `a${suffix}`, {
        ...dell(1),
        ...shared,
        ...renamed('a'),
        ...server?.(stack),
      });
      new MaasMachineInstance(stack, `b${suffix}`, { machine: { id: '8xk2mw' }, ...renamed('b') });
      new MaasTag(stack, `t${suffix}`, { name: 'gpu', machines: [machineId], ...renamed('t') });
      new MaasInstanceSet(stack, `s${suffix}`, {
        count: 1,
        pool: 'batch',
        ...renamed('s'),
        ...set,
      });
    });
  }

  beforeAll(async () => {
    site = await startSite();
    site.maas.seed('8xk2mw', 'dell2');
    site.maas.seed('4y3h7n', 'dell3', 'batch');
    declare();
    await site.workspace.apply();
    logBefore = [...site.maas.log];
  });

  test('another spelling of the same deployment changes nothing', async () => {
    declare({
      server: (stack) => {
        const value = (id, given) => new TerraformVariable(stack, id, { default: given });
        const nics = TerraformIterator.fromList(
          value('nics', [
            { name: 'eno2', cidr: '' },
            { name: 'eno1', cidr: '10.20.0.0/24' },
          ]).value,
        );
        return {
          deploy: {
            ...deploy,
            distroSeries: value('series', 'noble').stringValue,
            hweKernel: value('kernel', Token.nullValue()).stringValue,
            enableHwSync: false,
            ephemeral: value('ephemeral', false).booleanValue,
          },
          networkInterfaces: nics.dynamic({
            name: nics.getString('name'),
            subnet_cidr: nics.getString('cidr'),
          }),
        };
      },
    });
    expect(await site.changes()).toEqual({});
  });

  test("a set's constraints choose only its new servers", async () => {
    declare({ set: { minMemory: 1024 } });
    expect(await site.changes()).toEqual({});
    removeLifecycles(site.workspace);
    expect(await site.changes()).toMatchObject({ instance_s_0: 'replace' });
  });

  test('a new ID stops the plan, where it would wipe the servers', async () => {
    declare({ suffix: '2' });
    const { code, flat } = await site.workspace.tryApply();
    expect([code, site.maas.log]).toEqual([1, logBefore]);
    for (const loss of [
      'delete the machine',
      'release and wipe the',
      'release and wipe every',
      'delete the tag',
    ])
      expect(flat).toContain(`this plan would ${loss}`);
    removeLifecycles(site.workspace);
    expect(await site.changes()).toMatchObject({ instance_a_instance: 'delete' });
  });

  test('renamedFrom keeps them all, and can then be removed', async () => {
    declare({ suffix: '2', former: true });
    await site.workspace.apply();
    expect(site.maas.log).toEqual(logBefore);
    declare({ suffix: '2' });
    expect(await site.changes()).toEqual({});
  });

  test('a new image redeploys that server alone, with the new image', async () => {
    declare({ suffix: '2', server: () => ({ deploy: { distroSeries: 'plucky' } }) });
    expect(await site.changes()).toEqual({
      a2_instance_deploy: 'update',
      a2_instance_deployed: 'replace',
      instance_a2_instance: 'replace',
    });
    await site.workspace.apply();
    const { resources } = site.workspace.state();
    const [{ attributes }] = resources.find(
      ({ name }) => name === 'instance_a2_instance',
    ).instances;
    expect(attributes.triggers_replace.value.deploy_params).toEqual({ distro_series: 'plucky' });
  });
});

describeE2e('a MAAS server that a data source observes', () => {
  test('gains no new prerequisite, so a new image stops the plan and names -replace', async () => {
    const site = await startSite();
    site.maas.seed('8xk2mw', 'dell2');
    const declare = (distroSeries: string) =>
      site.declare((stack) => {
        const server = new MaasMachineInstance(stack, 'a', {
          machine: { id: '8xk2mw' },
          deploy: { distroSeries },
        });
        new TerraformHclModule(stack, 'kubernetes', {
          source: 'example/unread/module',
          dependsOn: [server],
        });
      });
    declare('noble');
    await site.workspace.apply();
    const { resources } = site.workspace.state();
    expect(
      resources.find(({ name }) => name === 'instance_a_instance').instances[0].dependencies,
    ).toBeUndefined();

    declare('plucky');
    const replace = (await site.workspace.tryApply()).flat.match(/-replace=[\w.]+\w/g) ?? [];
    expect(await site.changes(...replace)).toEqual({
      a_instance_deploy: 'update',
      a_instance_deployed: 'replace',
      instance_a_instance: 'replace',
    });
  });
});
