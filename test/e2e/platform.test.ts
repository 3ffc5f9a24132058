import { busyParents, PRIVATE_LINK_SCOPE } from '../support/arm/services/busy-parents';
import { servePrivateLinks, stateOfConnection } from '../support/arm/services/private-links';
import { CdktfProject } from '../support/cdktf-cli';
import {
  AKS_CLUSTER,
  AKS_POOL,
  describeEachEngine,
  peakConcurrency,
  QUICK_RETRIES,
  resourceId,
  storageAccountId,
  testbed,
} from '../support/e2e';

describeEachEngine('the platform example', (engine) => {
  test('synthesizes, deploys, plans empty and is destroyed through the cdktf command line', async () => {
    const { arm } = await testbed({ engine, duration: 300 });
    arm.addBehaviours(...busyParents);
    arm.setDuration({ type: AKS_POOL, kind: 'create' }, 2_000);
    servePrivateLinks(arm);
    const scope = arm.seed(resourceId(PRIVATE_LINK_SCOPE, 'platform', 'platform'));
    const lake = storageAccountId('lake');
    const project = new CdktfProject('platform', engine, {
      ...arm.env,
      ...QUICK_RETRIES,
      TF_VAR_lake_account_id: lake,
      TF_VAR_workspace_id: resourceId('Microsoft.OperationalInsights/workspaces', 'logs'),
      TF_VAR_insights_id: resourceId('Microsoft.Insights/components', 'shop'),
    });
    // Without the second, it asks the public registry for checksums.
    const flags = ['--skip-synth', '--skip-provider-lock'];

    try {
      await project.run('synth');
      await project.run('deploy', '--auto-approve', ...flags);
      expect(peakConcurrency(arm.operations({ type: AKS_POOL }))).toBe(2);
      expect(
        arm.store
          .list(`${lake}/privateEndpointConnections`)
          .map(({ id }) => stateOfConnection(arm, id).status),
      ).toEqual(Array(4).fill('Approved'));
      expect(arm.get(resourceId(AKS_CLUSTER, 'platform', 'platform'))?.properties).toMatchObject({
        apiServerAccessProfile: { authorizedIPRanges: ['20.50.0.0/24'] },
      });
      expect((await project.run('diff', ...flags)).flat).toContain('No changes.');

      await project.run('destroy', '--auto-approve', ...flags);
      expect(arm.operations(({ outcome }) => outcome !== 'succeeded')).toEqual([]);
      const left = arm.store.all().filter(({ id }) => !id.startsWith(lake));
      expect(left.map(({ id }) => id)).toEqual([scope]);
    } finally {
      project.dispose();
    }
  });
});
