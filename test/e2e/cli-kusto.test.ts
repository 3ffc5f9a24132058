import { join } from 'node:path';
import { check, ENDPOINT, file, KUSTO, safeOrder } from '../cli/harness';
import { describeEachEngine, testbed } from '../support/e2e';

const SECRET = 'hunter2hush';

describeEachEngine('safe-order on the Kusto case in HCL', (engine) => {
  let workspace;
  let [twoEach, oneEach] = ['', ''];

  beforeAll(async () => {
    ({ workspace } = await testbed({ engine, env: { TF_VAR_secret_cluster: SECRET } }));
    workspace.load(join(__dirname, '../cli/fixtures/kusto'));
    expect((await workspace.run(['get'])).code).toBe(0);
    const planFor = async (...accounts) => {
      const env = { TF_VAR_accounts: JSON.stringify(accounts) };
      return file(await workspace.planJson({ env }), 'plan.json');
    };
    twoEach = await planFor('logs', 'raw');
    oneEach = await planFor('raw');
  });

  const queuesIn = (module) =>
    check(twoEach).findings.filter(({ resources }) =>
      new RegExp(`^module\\.${module}\\b`).test(resources[0]),
    );
  const perCluster = (addressOf) =>
    ['east', 'west'].map((cluster) => ({
      rule: KUSTO,
      severity: 'error',
      resources: ['logs', 'raw'].map((account) => addressOf(cluster, account)),
      remedy: expect.stringContaining('Apply with `safe-terraform`'),
    }));

  test.each(['pair', 'unnamed_pair'])('finds a module for each pair (%s)', (module) => {
    expect(queuesIn(module)).toMatchObject(
      perCluster(
        (cluster, account) => `module.${module}["${cluster}-${account}"].${ENDPOINT}.this`,
      ),
    );
  });

  test.each(['cluster', 'unnamed_cluster'])('finds a module for each cluster (%s)', (module) => {
    expect(queuesIn(module)).toMatchObject(
      perCluster(
        (cluster, account) => `module.${module}["${cluster}"].${ENDPOINT}.this["${account}"]`,
      ),
    );
  });

  test('is quiet where modules are chained, and when each cluster has one endpoint', () => {
    expect(queuesIn('first')).toEqual([]);
    expect(check(twoEach).code).toBe(1);
    expect(check(oneEach)).toMatchObject({ code: 0, findings: [] });
  });

  test('reports the cluster with the secret name, and prints the name in no format', () => {
    expect(queuesIn('secret')).toHaveLength(1);
    for (const [command, formats] of Object.entries({
      check: ['text', 'json', 'sarif'],
      graph: ['svg', 'mermaid', 'dot'],
    })) {
      for (const format of formats) {
        const { stdout, stderr } = safeOrder(command, twoEach, '--format', format);
        expect(stdout).toContain('on (sensitive)');
        expect(stdout + stderr).not.toContain(SECRET);
      }
    }
  });

  test('refuses the binary plan', () => {
    expect(safeOrder('check', join(workspace.dir, 'saved.plan'))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('binary plan'),
    });
  });
});
