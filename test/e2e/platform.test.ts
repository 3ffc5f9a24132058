import { busyParents, PRIVATE_LINK_SCOPE } from '../support/arm/services/busy-parents';
import { servePrivateLinks, stateOfConnection } from '../support/arm/services/private-links';
import { CdktfProject } from '../support/cdktf-cli';
import {
  AKS_CLUSTER,
  AKS_POOL,
  describeE2e,
  EXTENSION,
  KUSTO_ENDPOINT,
  peakConcurrency,
  QUICK_RETRIES,
  resourceId,
  sameId,
  storageAccountId,
  testbed,
} from '../support/e2e';

const ACCOUNTS = ['raw', 'curated', 'reports', 'archive'];
// Without the last, it asks the public registry for checksums.
const FLAGS = ['*', '--auto-approve', '--skip-provider-lock'];

const projects: CdktfProject[] = [];
afterAll(() => projects.forEach((project) => project.dispose()));

describeE2e('the platform example', () => {
  test('is deployed, changed and destroyed through the cdktf command line', async () => {
    const { arm, workspace } = await testbed({ duration: 200 });
    arm.addBehaviours(...busyParents);
    arm.setDuration({ type: AKS_POOL, kind: 'create' }, 2_000);
    servePrivateLinks(arm);
    const scope = arm.seed(resourceId(PRIVATE_LINK_SCOPE, 'platform', 'platform'));
    const project = new CdktfProject('platform', workspace.engine.name, {
      ...arm.env,
      ...QUICK_RETRIES,
      ...Object.fromEntries(ACCOUNTS.map((name) => [`TF_VAR_${name}_id`, storageAccountId(name)])),
      TF_VAR_workspace_id: resourceId('Microsoft.OperationalInsights/workspaces', 'logs'),
      TF_VAR_insights_id: resourceId('Microsoft.Insights/components', 'shop'),
    });
    projects.push(project);

    async function run(command: string) {
      arm.clearHistory();
      await project.run(command, ...FLAGS);
      expect(arm.operations(({ outcome }) => outcome !== 'succeeded')).toEqual([]);
    }
    const approvals = (account: string) =>
      arm.store
        .list(`${storageAccountId(account)}/privateEndpointConnections`)
        .map(({ id }) => stateOfConnection(arm, id).status);
    const ranges = () =>
      arm.get(resourceId(AKS_CLUSTER, 'platform', 'platform'))?.properties.apiServerAccessProfile;
    const onNodes = () =>
      arm.history(({ type }) => sameId(type, AKS_POOL) || sameId(type, EXTENSION));

    await run('deploy');
    expect(peakConcurrency(arm.operations({ type: AKS_POOL }))).toBe(2);
    expect([onNodes().length, onNodes().at(-1)]).toEqual([5, 'create flux']);
    expect(approvals('raw')).toEqual(['Approved', 'Approved']);
    expect(ranges()).toMatchObject({ authorizedIPRanges: ['20.50.0.0/24'] });

    // Every stack changes, and two of them swap endpoints on one cluster.
    project.configure({
      platform: {
        ranges: ['20.70.0.0/24'],
        zones: ['1', '2'],
        repositories: ['infrastructure', 'billing'],
        lakes: ['curated'],
        exports: 'archive',
      },
    });
    await run('deploy');
    expect(arm.history({ type: KUSTO_ENDPOINT })).toEqual([
      ...['delete raw', 'delete raw-blob', 'create curated-blob', 'create curated'],
      ...['delete reports', 'create archive'],
    ]);
    const others = arm.history(({ type }) => !/endpoint/i.test(type));
    expect(others.sort()).toEqual([
      'create billing',
      'delete apps3',
      'delete shop',
      'update platform',
    ]);
    expect(approvals('curated')).toEqual(['Approved', 'Approved']);
    expect(ranges()).toMatchObject({ authorizedIPRanges: ['20.70.0.0/24'] });

    await run('destroy');
    expect(onNodes()[0]).toBe('delete flux');
    const left = arm.store.all().filter(({ id }) => !id.includes('/storageAccounts/'));
    expect(left.map(({ id }) => id)).toEqual([scope]);
  });
});
